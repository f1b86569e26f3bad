import { describe, expect, it } from 'vitest';
import { modelsFolder } from '../../support/models.js';
import { poseOf } from '../characters.js';
import { person, placeOf } from '../humanoid/rigs.js';
import { gaitClips } from '../stages/walker.js';
import { drive } from './judge.js';
import { walker, walkerOf } from './walkers.js';

const ours = () => walkerOf(person, gaitClips, [1, 3]);
const real = (...pairs) =>
  modelsFolder ? pairs.map((pair) => [pair.join(' with the clips of '), () => walker(...pair)]) : [];
const walkers = [
  ['our own rig', ours],
  ...real(['Knight'], ['Mannequin'], ['Mixamo'], ['Male', 'Mannequin'], ['Godette', 'Mannequin']),
];

describe.each(walkers)('%s', (_, cast) => {
  it.each([
    ['up', 1],
    ['down', -1],
  ])('walks %s stairs of 18 by 35 cm with its hips steady and its feet on the treads', async (_, sign) => {
    const stairs = (_x, z) => sign * 0.18 * Math.max(0, Math.floor((z - 1) / 0.35));
    const { walk, start } = await cast();
    const { model, bones, frame } = start('gait', stairs);
    const ankles = [bones.leftFoot, bones.rightFoot];
    const standing = Math.min(...ankles.map((ankle) => placeOf(ankle).y));
    const [hips, clearances] = [[], []];
    drive(model, [[6, walk, 0]], (speed) => {
      // A game's capsule glides over the steps' edges.
      model.position.y = sign * 0.18 * Math.max(0, (model.position.z - 1) / 0.35 - 0.5);
      frame(speed);
      hips.push(placeOf(bones.hips).y - model.position.y);
      clearances.push(Math.min(...ankles.map(placeOf).map(({ x, y, z }) => y - stairs(x, z) - standing)));
    });
    expect(Math.max(...hips.slice(1).map((height, i) => Math.abs(height - hips[i])))).toBeLessThan(0.02);
    // A swinging foot may brush the edge of a step.
    expect(clearances.filter((clearance) => clearance < -0.02).length).toBeLessThan(0.03 * clearances.length);
  });

  it('leaves no foot behind after a teleport', async () => {
    const ledge = (x) => (x > 50 ? 3 : 0) + 0.2 * Math.sin(x);
    const { walk, start } = await cast();
    const [walked, fresh] = [start('gait', ledge), start('gait', ledge)];
    drive(walked.model, [[1.3, walk, 1]], walked.frame);
    const { constraints, ...clock } = walked.animator.save();
    fresh.animator.restore(clock);
    for (const { model, frame } of [walked, fresh]) {
      model.position.set(100, ledge(100), 0);
      model.rotation.set(0, 1, 0);
      frame(walk);
    }
    expect(constraints).toHaveLength(1);
    expect(poseOf(walked.model)).toEqual(poseOf(fresh.model).map((value) => expect.closeTo(value, 9)));
  });
});

describe.skipIf(!modelsFolder)('the Robot, whose feet are no children of its legs', () => {
  it('raises a foot onto a step, and its leg with it', async () => {
    const { start } = await walker('Robot');
    const [flat, stepped] = [() => 0, (x) => (x > 0 ? 0.3 : 0)].map((height) => {
      const { bones, frame } = start('gait', height);
      frame(0);
      const [knee, left, right] = [bones.leftLowerLeg, bones.leftFoot, bones.rightFoot].map(placeOf);
      return { left, right, shin: knee.distanceTo(left) };
    });
    expect(stepped.left.y - flat.left.y).toBeCloseTo(0.3, 2);
    expect(stepped.right.y).toBeCloseTo(flat.right.y, 2);
    expect(stepped.shin).toBeCloseTo(flat.shin, 2);
  });
});
