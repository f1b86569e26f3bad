import { Box3, Color, Fog, Group, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { type Character, meshesOf, release } from '../work/character.js';
import { BoneMarks } from './bone-marks.js';
import { Floor } from './floor.js';
import { HeldProp } from './held-prop.js';
import type { Player } from './player.js';
import { createStage } from './stage.js';

/** The character on a floor, under a camera that the user turns. */
export interface Viewport {
  render(character: Character, isDark: boolean): void;
  dispose(): void;
}

const DARK = { backdrop: 0x2b3547, floor: 0x3c485e };
const LIGHT = { backdrop: 0xdde4ee, floor: 0xc2cbd9 };
const HEIGHT = 1.9;

/** Each model's place on the floor, measured once, since it is in another pose when the Studio is opened again. */
const placings = new WeakMap<object, { scale: number; position: Vector3 }>();

/** Null where there is no WebGL, which `container` then says. */
export function createViewport(container: HTMLElement, player: Player): Viewport | null {
  const stage = createStage(container, {
    shadowReach: 4,
    haze: false,
    label: 'The character. Drag to turn the camera.',
  });
  if (!stage) return null;
  const { scene, camera, renderer } = stage;
  const backdrop = new Color();
  const fog = new Fog(0, 7, 16);
  Object.assign(scene, { background: backdrop, fog });
  const floor = new Floor();
  // The model's own `visible` is left alone, since the Arena and the exporter copy it.
  const [live, auditioning] = [new Group(), new Group()];
  const stand = new Group().add(live, auditioning);
  const marks = new BoneMarks();
  const prop = new HeldProp();
  scene.add(floor.mesh, stand, marks.object, prop.object);

  camera.position.set(1.8, 1.8, 3.8);
  const controls = new OrbitControls(camera, renderer.domElement);
  Object.assign(controls, { minDistance: 1, maxDistance: 10, maxPolarAngle: Math.PI / 2 });
  controls.target.set(0, 0.85, 0);
  controls.update();
  const canvas = renderer.domElement;
  const jointAt = (at: number[] | undefined): string | undefined =>
    at && player.picking?.pick && marks.nearest(camera, at, container, player.picking.joint);
  let pressed = [0, 0];
  let hovered: number[] | undefined;
  canvas.addEventListener('pointerdown', ({ offsetX, offsetY }) => {
    pressed = [offsetX, offsetY];
  });
  for (const type of ['pointermove', 'pointerleave'] as const) {
    canvas.addEventListener(type, ({ offsetX, offsetY, buttons }) => {
      hovered = type === 'pointermove' && !buttons ? [offsetX, offsetY] : undefined;
    });
  }
  // A `click` has its place rounded, and could pick another joint than the one that is named.
  canvas.addEventListener('pointerup', ({ offsetX: x, offsetY: y, button }) => {
    const joint = button === 0 && Math.hypot(x - pressed[0], y - pressed[1]) < 4 && jointAt([x, y]);
    if (joint && joint !== player.picking?.joint) player.picking?.pick?.(joint);
  });

  let shown: Character | undefined;
  const clear = (): void => {
    live.clear();
    auditioning.clear();
    if (shown) release(shown);
  };
  const show = (character: Character): void => {
    clear();
    shown = character;
    const placing = placings.get(character) ?? place(character);
    placings.set(character, placing);
    stand.scale.setScalar(placing.scale);
    stand.position.copy(placing.position);
    live.add(character.model);
    if (character.double) auditioning.add(character.double);
  };
  return {
    render(character: Character, isDark: boolean): void {
      if (character !== shown) show(character);
      const colours = isDark ? DARK : LIGHT;
      fog.color.copy(backdrop.set(colours.backdrop));
      floor.mesh.material.color.set(colours.floor);
      auditioning.visible = !!player.audition;
      live.visible = !auditioning.visible;
      player.pointed = jointAt(hovered);
      container.classList.toggle('pointing', !!player.pointed);
      const model = (player.audition && character.double) || character.model;
      marks.update(model, player);
      prop.update(model, player.isHumanoid ? player.prop : undefined, player.openWindows.length > 0);
      if (!player.audition) floor.moveUnder(player.treadmill.position, stand.scale.x);
      // The field of view is vertical, so a narrow view would cut off the arms.
      const zoom = Math.min(1, container.clientWidth / container.clientHeight / 0.75) || 1;
      if (zoom !== camera.zoom) Object.assign(camera, { zoom }).updateProjectionMatrix();
      stage.render();
    },
    dispose(): void {
      clear();
      floor.dispose();
      marks.dispose();
      prop.dispose();
      controls.dispose();
      stage.dispose();
    },
  };
}

/** Models come in metres, centimetres and anything else, so each is scaled to fill the view. */
function place({ model: posed, double }: Character): { scale: number; position: Vector3 } {
  // The double is at rest.
  const model = double ?? posed;
  for (const mesh of [posed, model].flatMap(meshesOf)) Object.assign(mesh, { castShadow: true, frustumCulled: false });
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
