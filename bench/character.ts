// 200 Characters against 200 of Rapier's own controllers with bare AnimationMixers, on the same level and the same paths.
// Run: npx tsx bench/character.ts [model [clip-files...]]
import rapier, { type World } from '@dimforge/rapier3d-compat';
import { Character } from 'framechart/character';
import { loadCharacter } from 'framechart/load';
import { type AnimationClip, AnimationMixer, type Object3D, Vector3 } from 'three';
import { clipPartsOf } from '../src/character/animation/clip-parts.js';
import { createKnight, knightClips } from '../src/demo/knight/index.js';
import { bytesAFrame, millisecondsAFrame } from './frame-cost.js';
import { median } from './median.js';

const CHARACTERS = 200;
const ROUNDS = 21;
const STEP = 1 / 60;
const TARGET = 1;
/** Each goes round a circle of its own, at a speed between a walk and a run. */
const [SPEED, CIRCLE, SPACING] = [2.5, 2, 6];
const [HEIGHT, RADIUS] = [1.8, 0.3];

interface Cast {
  clone(): Object3D;
  clips: readonly AnimationClip[];
}

/** Moves one character for a step, at the velocity given. */
type Step = (x: number, z: number) => void;
type Spawn = (world: World, model: Object3D, clips: Cast['clips']) => Step;

const spawnCharacter: Spawn = (world, model, clips) => {
  const character = new Character(model, clips, { rapier, world, height: HEIGHT, radius: RADIUS });
  return (x, z) => {
    character.move(x, z);
    character.FSMRun(STEP);
  };
};

/** As Rapier's manual sets one up, with two clips blended. It has no chart, and does nothing about its feet. */
const spawnBare: Spawn = (world, model, clips) => {
  const { idle, walk = idle, run = idle } = clipPartsOf(clips);
  const mixer = new AnimationMixer(model);
  for (const clip of [walk, run]) mixer.clipAction(clip).setEffectiveWeight(0.5).play();
  const center = model.position.clone().setY(HEIGHT / 2 + 0.02);
  const body = world.createRigidBody(
    rapier.RigidBodyDesc.kinematicPositionBased().setTranslation(center.x, center.y, center.z),
  );
  const collider = world.createCollider(rapier.ColliderDesc.capsule(HEIGHT / 2 - RADIUS, RADIUS), body);
  const controller = world.createCharacterController(0.01);
  controller.enableAutostep(HEIGHT / 5, RADIUS / 2, false);
  controller.enableSnapToGround(HEIGHT / 5);
  const wanted = new Vector3();
  let verticalSpeed = 0;
  return (x, z) => {
    verticalSpeed = (controller.computedGrounded() ? 0 : verticalSpeed) + world.gravity.y * STEP;
    controller.computeColliderMovement(collider, wanted.set(x, verticalSpeed, z).multiplyScalar(STEP));
    body.setNextKinematicTranslation(center.add(controller.computedMovement()));
    model.position.copy(center).y -= HEIGHT / 2;
    model.rotation.y = Math.atan2(x, z);
    mixer.update(STEP);
  };
};

/** `steps` is how many stairs each circle goes up, and then down again. */
function troupe(spawn: Spawn, { clone, clips }: Cast, steps: number): () => void {
  const world = new rapier.World({ x: 0, y: -9.81, z: 0 });
  const columns = Math.ceil(Math.sqrt(CHARACTERS));
  const half = (columns * SPACING) / 2;
  world.createCollider(rapier.ColliderDesc.cuboid(half + SPACING, 0.5, half + SPACING).setTranslation(0, -0.5, 0));
  const all = Array.from({ length: CHARACTERS }, (_, i) => {
    const [x, z] = [(i % columns) * SPACING - half, Math.floor(i / columns) * SPACING - half];
    for (let step = 0; step < steps; step++) {
      const shape = rapier.ColliderDesc.cuboid(1, 0.09, 0.3 * (steps - step));
      world.createCollider(shape.setTranslation(x + CIRCLE, 0.18 * step + 0.09, z));
    }
    const model = clone();
    model.position.set(x - CIRCLE, 0, z);
    return spawn(world, model, clips);
  });
  let frames = 0;
  return () => {
    frames++;
    for (let i = 0; i < CHARACTERS; i++) {
      // They set off one after another, so that every frame has some of them on the stairs.
      const angle = ((frames - 1.5 * i) * STEP * SPEED) / CIRCLE;
      if (angle < 0) all[i](0, 0);
      else all[i](SPEED * Math.sin(angle), SPEED * Math.cos(angle));
    }
    world.step();
  };
}

await rapier.init();
const [path, ...clipFiles] = process.argv.slice(2);
const cast: Cast = path
  ? await loadCharacter(path, clipFiles)
  : { clone: () => createKnight('hero'), clips: knightClips };

console.log(
  `${CHARACTERS} characters and world.step(), on Rapier ${rapier.version()}. Processor time; medians of ${ROUNDS} alternating rounds\n`,
);
console.log('| Level | Character, ms a frame | Bare, ms a frame | Ratio | Character, KB a frame | Bare, KB a frame |');
console.log('|---|---|---|---|---|---|');
for (const [name, steps] of [
  ['Flat', 0],
  ['Stairs', 4],
] as const) {
  const sides = [spawnCharacter, spawnBare].map((spawn) => troupe(spawn, cast, steps));
  for (let i = 0; i < 12; i++) sides.forEach(millisecondsAFrame);
  const rounds = Array.from({ length: ROUNDS }, () => sides.map(millisecondsAFrame));
  const times = sides.map((_, side) => median(rounds.map((round) => round[side])).toFixed(1));
  const ratio = median(rounds.map(([ours, theirs]) => ours / theirs));
  const kilobytes = sides.map((frame) => Math.round(bytesAFrame(frame) / 1000));
  console.log(`| ${[name, ...times, ratio.toFixed(2), ...kilobytes].join(' | ')} |`);
  if (ratio > TARGET) {
    console.error(`${name}: the ratio is above the target of ${TARGET}.`);
    process.exitCode = 1;
  }
}
