import { Animator, type Controller } from 'framechart/three';
import { type BufferGeometry, Mesh, MeshLambertMaterial, PlaneGeometry, Vector3 } from 'three';
import { createKnight, knightClips, strideSpeeds } from '../knight/index.js';
import { createStage } from '../scene/index.js';
import { mix } from '../scene/props.js';
import { box, merge, paint } from '../scene/shapes.js';
import type { Body } from './body.js';

const TILE = 2;
/** The lawn's pattern repeats after this many tiles, so it can jump by as many unseen, and never ends. */
const PERIOD = 6;
const LAWN = { columns: 48, rows: 18 };

// The original walks at 10 m/s. Only the run, played fast, keeps up with the ground at that speed.
const CONTROLLER: Controller = {
  version: 1,
  layers: [
    {
      name: 'Base',
      initial: 'Idle',
      states: [
        { name: 'Idle', clip: 'Idle' },
        { name: 'Walk', clip: 'Run', speed: 10 / strideSpeeds.Run },
        { name: 'Scream', clip: 'Scream' },
        { name: 'Attack', clip: 'Attack1', loop: false },
        { name: 'Defend', clip: 'Defend' },
        { name: 'Skill', clip: 'Skill', loop: false },
        { name: 'Die', clip: 'Die', loop: false },
      ],
    },
  ],
};

/** The three knights on an endless lawn. */
export interface Field {
  /** Poses each knight as his body says, follows them with the camera, and draws. */
  draw(bodies: readonly Body[], deltaTime: number): void;
  dispose(): void;
}

/** Builds the field in `container`, or says there that WebGL is missing and returns null. */
export function createField(container: HTMLElement): Field | null {
  const stage = createStage(container, { shadowReach: 12, haze: false, label: 'Three knights, side by side' });
  if (!stage) return null;
  const lawn = new Mesh(lawnGeometry(), new MeshLambertMaterial({ vertexColors: true }));
  lawn.receiveShadow = true;
  const knights = [createKnight(), createKnight(), createKnight()];
  const animators = knights.map((knight) => new Animator(knight, knightClips, CONTROLLER));
  stage.scene.add(lawn, ...knights);
  stage.camera.near = 20;
  const centre = new Vector3();

  return {
    draw(bodies: readonly Body[], deltaTime: number): void {
      // A long lens, so that all are seen from the same side and look as alike as they are.
      stage.camera.fov = Math.max(3.8, 7.6 / stage.camera.aspect);
      stage.camera.updateProjectionMatrix();
      // Each stands over the middle of his own third of the picture.
      const lane = Math.min(0.34 * stage.camera.fov * stage.camera.aspect, 8);
      bodies.forEach(({ position, moveDir, clip }, side) => {
        const knight = knights[side];
        knight.position.set(position.right + (side - 1) * lane, 0, -position.forward);
        // The original never turns. Only the model does here, and `right` and `forward` stay put.
        if (clip === 'Walk') {
          const turn = Math.atan2(moveDir.right, -moveDir.forward) - knight.rotation.y;
          knight.rotation.y += Math.atan2(Math.sin(turn), Math.cos(turn)) * (1 - Math.exp(-18 * deltaTime));
        }
        if (clip) animators[side].crossFade(clip, 0.1);
        animators[side].update(deltaTime);
      });
      centre.copy(knights[1].position);
      lawn.position
        .copy(centre)
        .divideScalar(TILE * PERIOD)
        .round()
        .multiplyScalar(TILE * PERIOD);
      stage.camera.position.set(centre.x, 25, centre.z + 55);
      stage.camera.lookAt(centre.x, 1.1, centre.z);
      stage.focus(centre);
      stage.render();
    },
    dispose(): void {
      for (const animator of animators) animator.dispose();
      stage.dispose();
    },
  };
}

function lawnGeometry(): BufferGeometry {
  const shapes: BufferGeometry[] = [];
  for (let column = 0; column < LAWN.columns; column++) {
    for (let row = 0; row < LAWN.rows; row++) {
      const noise = Math.abs(Math.sin((column % PERIOD) * 12.9 + (row % PERIOD) * 78.2) * 437.5) % 1;
      const x = (column - LAWN.columns / 2) * TILE;
      const z = (row - LAWN.rows / 2 - 1) * TILE;
      const green = mix(0x5f9a48, 0x7fb256, ((column + row) % 2) * 0.6 + noise * 0.4);
      shapes.push(paint(new PlaneGeometry(TILE, TILE).rotateX(-Math.PI / 2), green).translate(x, 0, z));
      if (noise > 0.25) continue;
      const petals = noise < 0.12 ? 0xffffff : 0xffd84d;
      shapes.push(paint(box(0.1, 0.06, 0.1), petals).translate(x + noise * 3, 0.03, z - noise * 2));
    }
  }
  return merge(shapes);
}
