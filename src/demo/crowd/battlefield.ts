import { Animator, type Controller } from 'framechart/three';
import {
  CircleGeometry,
  Color,
  ConeGeometry,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  Plane,
  Raycaster,
  Vector2,
  Vector3,
} from 'three';
import { MapControls } from 'three/addons/controls/MapControls.js';
import { createKnight, knightClips, strideSpeeds } from '../knight/index.js';
import type { Stage } from '../scene/index.js';
import type { Army } from './army.js';
import { fieldRadius, type Spot } from './recruit.js';

const GIANT_SCALE = 3.6;
/** A press that moves further than this many pixels is a drag of the camera, not a click. */
const CLICK_SLOP = 5;
/** The giant is led at the height of a soldier's chest, since that is what the pointer seems to be over. */
const CHEST_LEVEL = new Plane(new Vector3(0, 1, 0), -0.9);

const GIANT: Controller = {
  version: 1,
  parameters: { speed: { type: 'float' } },
  layers: [
    {
      name: 'Base',
      initial: 'Move',
      states: [
        {
          name: 'Move',
          blend: {
            type: '1d',
            parameter: 'speed',
            children: [
              { clip: 'Idle', at: 0 },
              { clip: 'Walk', at: strideSpeeds.Walk },
              { clip: 'Run', at: strideSpeeds.Run },
            ],
          },
        },
      ],
    },
  ],
};

/** The picture of an army and its giant, with a camera to drag and zoom. */
export class Battlefield {
  private readonly giant = createKnight('brute');
  private readonly animator = new Animator(this.giant, knightClips, GIANT);
  private readonly ground = new Mesh(
    new CircleGeometry(1, 64).rotateX(-Math.PI / 2),
    new MeshBasicMaterial({ color: 0x3a4a44 }),
  );
  private readonly marker = new Mesh(
    new ConeGeometry(0.5, 1.3, 4).rotateX(Math.PI).translate(0, 0.65, 0),
    new MeshBasicMaterial(),
  );
  private readonly controls: MapControls;
  private readonly raycaster = new Raycaster();
  private readonly aim = new Vector3();
  private pointer: Vector2 | undefined;
  private framed = 0;

  /** `onClick` is given a recruit's index. */
  constructor(
    private readonly stage: Stage,
    private readonly army: Army,
    onClick: (index: number) => void,
  ) {
    const canvas = stage.renderer.domElement;
    this.giant.scale.setScalar(GIANT_SCALE);
    // A dark figure on a dark field needs more light than the arena's.
    this.giant.mesh.material.color.setScalar(2.2);
    stage.scene.background = new Color(0x0e1219);
    stage.scene.add(this.ground, army.bodies.crowd.object, this.giant, this.marker);
    Object.assign(stage.camera, { near: 2, far: 1200 }).updateProjectionMatrix();
    this.controls = Object.assign(new MapControls(stage.camera, canvas), {
      minDistance: 14,
      maxDistance: 500,
      maxPolarAngle: 1.3,
    });

    const pressed = new Vector2();
    let touched: number | undefined;
    const point = ({ offsetX, offsetY }: PointerEvent): void => {
      this.pointer = new Vector2((offsetX / canvas.clientWidth) * 2 - 1, 1 - (offsetY / canvas.clientHeight) * 2);
    };
    canvas.addEventListener('pointermove', point);
    canvas.addEventListener('pointerdown', (event) => {
      point(event);
      pressed.set(event.clientX, event.clientY);
      // By the time that the button comes up, he may have run off.
      this.raycaster.setFromCamera(this.pointer as Vector2, stage.camera);
      touched = army.bodies.pick(this.raycaster);
    });
    // Not on pointerup: choosing may scroll the page, and a finger's click would then land on something else.
    canvas.addEventListener('click', (event) => {
      const moved = Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y);
      if (touched !== undefined && moved < CLICK_SLOP) onClick(touched);
      touched = undefined;
    });
    canvas.addEventListener('pointerleave', (event) => {
      // A finger leaves as soon as it lifts; the giant should still go where it tapped.
      if (event.pointerType !== 'touch') this.pointer = undefined;
    });
  }

  /** The spot under the pointer, if it is over the field. */
  pointedAt(): Spot | undefined {
    if (!this.pointer) return undefined;
    this.raycaster.setFromCamera(this.pointer, this.stage.camera);
    return this.raycaster.ray.intersectPlane(CHEST_LEVEL, this.aim) ?? undefined;
  }

  /** Moves the giant's animation on by some game time, in which he has reached `to`. */
  animate(to: Spot, deltaTime: number): void {
    if (deltaTime === 0) return;
    const { position, rotation, size } = this.giant;
    const x = to.x - position.x;
    const z = to.z - position.z;
    const speed = Math.hypot(x, z) / deltaTime / (GIANT_SCALE * size);
    const turn = speed > 0.05 ? Math.atan2(x, z) - rotation.y : 0;
    rotation.y += Math.atan2(Math.sin(turn), Math.cos(turn)) * (1 - Math.exp(-10 * deltaTime));
    position.set(to.x, 0, to.z);
    this.animator.setFloat('speed', MathUtils.damp(this.animator.getFloat('speed'), speed, 12, deltaTime));
    this.animator.update(deltaTime);
  }

  /** Draws the army, with an arrow over the chosen recruit. */
  draw(chosen: number): void {
    const { stage, marker, army } = this;
    const { recruits, size } = army;
    if (size !== this.framed) this.frame(size);
    const recruit = recruits[chosen];
    marker.visible = recruit !== undefined;
    if (recruit) marker.position.set(recruit.x, 2.1, recruit.z);
    marker.scale.setScalar(Math.max(0.6, stage.camera.position.distanceTo(marker.position) / 36));
    army.show(stage.camera);
    stage.render();
  }

  /** Frees the canvas and all that is drawn on it. */
  dispose(): void {
    this.controls.dispose();
    this.animator.dispose();
    this.army.bodies.crowd.dispose();
    this.stage.dispose();
  }

  private frame(size: number): void {
    const radius = fieldRadius(size) + 5;
    this.framed = size;
    this.ground.scale.setScalar(radius);
    this.controls.target.set(0, 0, 0);
    this.stage.camera.position.set(0, 0.7, 1).multiplyScalar(radius * 0.7 + 19);
    this.controls.update();
  }
}
