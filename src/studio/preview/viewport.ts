import { Box3, CircleGeometry, Color, Fog, Group, Mesh, MeshLambertMaterial, PolarGridHelper, Vector3 } from 'three';
import { OrbitControls } from 'three/examples/jsm/controls/OrbitControls.js';
import { createStage } from '../../demo/scene/index.js';
import { type Character, meshesOf, release } from '../work/character.js';

/** The character on a floor, under a camera that the user turns. */
export interface Viewport {
  show(character: Character): void;
  render(): void;
  dispose(): void;
}

const BACKDROP = 0x2b3547;
const HEIGHT = 1.9;

/** Each model's place on the floor, measured once, since it is in another pose when the Studio is opened again. */
const placings = new WeakMap<object, { scale: number; position: Vector3 }>();

/** Null where there is no WebGL, which `container` then says. */
export function createViewport(container: HTMLElement): Viewport | null {
  const stage = createStage(container, {
    shadowReach: 4,
    haze: false,
    label: 'The character. Drag to turn the camera.',
  });
  if (!stage) return null;
  const { scene, camera, renderer } = stage;
  scene.background = new Color(BACKDROP);
  scene.fog = new Fog(BACKDROP, 7, 16);
  const floor = new Mesh(new CircleGeometry(30).rotateX(-Math.PI / 2), new MeshLambertMaterial({ color: 0x3c485e }));
  floor.receiveShadow = true;
  const grid = new PolarGridHelper(2, 8, 4, 64, 0x596882, 0x4b5870);
  grid.position.y = 0.003;
  const stand = new Group();
  scene.add(floor, grid, stand);

  camera.position.set(2, 1.9, 4.4);
  const controls = new OrbitControls(camera, renderer.domElement);
  Object.assign(controls, { minDistance: 1, maxDistance: 10, maxPolarAngle: Math.PI / 2 });
  controls.target.set(0, 1.05, 0);
  controls.update();

  let shown: Character | undefined;
  const clear = (): void => {
    stand.clear();
    if (shown) release(shown);
  };
  return {
    show(character: Character): void {
      if (character === shown) return;
      clear();
      shown = character;
      const placing = placings.get(character) ?? place(character);
      placings.set(character, placing);
      stand.scale.setScalar(placing.scale);
      stand.position.copy(placing.position);
      stand.add(character.model);
    },
    render(): void {
      // The field of view is vertical, so a narrow view would cut off the arms.
      const zoom = Math.min(1, container.clientWidth / container.clientHeight / 0.75) || 1;
      if (zoom !== camera.zoom) Object.assign(camera, { zoom }).updateProjectionMatrix();
      stage.render();
    },
    dispose(): void {
      clear();
      grid.dispose();
      controls.dispose();
      stage.dispose();
    },
  };
}

/** Models come in metres, centimetres and anything else, so each is scaled to fill the view. */
function place({ model }: Character): { scale: number; position: Vector3 } {
  for (const mesh of meshesOf(model)) Object.assign(mesh, { castShadow: true, frustumCulled: false });
  model.updateMatrixWorld(true);
  const box = new Box3().setFromObject(model, true);
  const size = box.getSize(new Vector3());
  const scale = HEIGHT / Math.max(size.y, size.x / 1.5, size.z / 1.5);
  if (!Number.isFinite(scale)) return { scale: 1, position: new Vector3() };
  // A sword held out must not push its owner off the centre: the model's own origin counts while it is under him.
  const under = box.min.x <= 0 && box.max.x >= 0 && box.min.z <= 0 && box.max.z >= 0;
  const centre = under ? new Vector3() : box.getCenter(new Vector3());
  return { scale, position: centre.setY(box.min.y).multiplyScalar(-scale) };
}
