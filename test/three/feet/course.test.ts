import { Animator, humanoid, plantFeet } from 'framechart/three';
import { describe, expect, it } from 'vitest';
import { modelsFolder } from '../../support/models.js';
import { person } from '../humanoid/rigs.js';
import { gaitClips } from '../stages/walker.js';
import { watchFeet } from './judge.js';
import { BODIES, load, verdictOn, walker, walkerOf } from './walkers.js';

const pairs = Object.keys(BODIES).flatMap((body) => ['Knight', 'Mannequin', 'Mixamo'].map((owner) => [body, owner]));
/** These jerk their knees more than 1.5 times as hard as under a plain tree, at a run and beyond. */
const JERKY = ['Barbarian:Knight', 'Woman:Knight', 'Woman:Mixamo'];

function expectGoodFeet(cast, mostJerk = 1.5) {
  const [planted, plain] = ['gait', '1d'].map((type) => verdictOn(cast, type));
  expect(plain.slide).toBeGreaterThan(0.1);
  expect(planted.slide).toBeLessThan(0.05);
  expect(planted.sink).toBeLessThan(0.02);
  expect(planted.down / plain.down).toBeGreaterThan(0.75);
  expect(planted.jerk / plain.jerk).toBeLessThan(mostJerk);
  // No shuffle on bent knees.
  expect(planted.bend - plain.bend).toBeLessThan(0.05);
}

describe('through starts, stops, turns and speeds between and beyond the clips, a gait tree plants the feet', () => {
  it('of our own rig', () => {
    expectGoodFeet(walkerOf(person, gaitClips, [1, 3]));
  });

  describe.skipIf(!modelsFolder)('of a real body', () => {
    it.each([...pairs, ['Robot', 'Robot'], ['Woman', 'Woman']])('%s, with the clips of %s', async (body, owner) => {
      expectGoodFeet(await walker(body, owner), JERKY.includes(`${body}:${owner}`) ? 1.7 : 1.5);
    });
  });
});

describe.skipIf(!modelsFolder)('the Knight strafes on the clips of its four directions', () => {
  const names = ['Idle', 'Running_A', 'Walking_Backwards', 'Running_Strafe_Left', 'Running_Strafe_Right'];
  const blend = { type: 'gait', parameters: ['x', 'z'], children: names.map((clip) => ({ clip })) };
  const parameters = { x: { type: 'float' }, z: { type: 'float' } };
  const controller = { version: 1, parameters, layers: [{ name: 'Base', states: [{ name: 'Move', blend }] }] };

  it.each([0, 45, 90, 135, 180, 225, 270, 315])('at %d° from its facing', async (degrees) => {
    const knight = await load('Knight');
    for (const speed of [0.8, 2, 3]) {
      const model = knight.clone();
      const feet = watchFeet(humanoid(model));
      const animator = new Animator(model, knight.clips, controller);
      animator.addConstraint(plantFeet());
      const [x, z] = [Math.sin, Math.cos].map((part) => speed * part((degrees * Math.PI) / 180));
      animator.setFloat('x', x);
      animator.setFloat('z', z);
      for (let frame = 0; frame < 240; frame++) {
        model.translateX(x / 60).translateZ(z / 60);
        animator.update(1 / 60);
        feet.note();
      }
      const { slide, sink, down } = feet.verdict(30);
      // Its clips to the side are runs that go only 60° off its facing.
      expect(slide).toBeLessThan(degrees % 180 === 90 ? 0.1 : 0.075);
      expect(sink).toBeLessThan(0.02);
      expect(down).toBeGreaterThan(0.1);
    }
  });
});
