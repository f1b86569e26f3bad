import { Animator, plantFeet } from 'framechart/three';
import { describe, expect, it } from 'vitest';
import { modelsFolder, realModel } from '../../support/models.js';
import { person, placeOf } from '../humanoid/rigs.js';
import { gaitClips } from '../stages/walker.js';

const FEET = ['leftFoot', 'rightFoot'];
const ours = async () => ({ model: person(), clips: gaitClips });

/** For each frame of a clip, how far a constraint puts a foot from where the clip has it. `move` moves the model. */
async function strayOf(cast, clip, seconds, constraintFor, move = (_model, _frame) => {}) {
  const both = [await cast(), await cast()].map(({ model, clips }) => ({
    model,
    animator: new Animator(model, clips),
  }));
  both[1].animator.addConstraint(constraintFor(both[1].model));
  for (const { animator } of both) animator.play(clip);
  return Array.from({ length: seconds * 60 }, (_, frame) => {
    const [plain, planted] = both.map(({ model, animator }) => {
      move(model, frame);
      animator.update(1 / 60);
      return FEET.map((foot) => placeOf(animator.bone(foot)));
    });
    return Math.max(...plain.map((place, side) => place.distanceTo(planted[side])));
  });
}

describe('plantFeet leaves the feet to the clip', () => {
  const real = [
    ['rigs/Mannequin.glb', 'Sword_Attack'],
    ['Knight.glb', 'Throw'],
    ['Knight.glb', '2H_Melee_Attack_Slice'],
  ].map(([file, clip]) => [clip, () => realModel(file)]);

  it.each([['Walk', ours], ...(modelsFolder ? real : [])])('when %s plays on the spot', async (clip, cast) => {
    expect(Math.max(...(await strayOf(cast, clip, 2, () => plantFeet())))).toBeLessThan(0.06);
  });

  it.each([
    ['on a deck', {}, (model) => model.translateZ(2 / 60)],
    ['on a lift', {}, (model) => model.translateY(-3 / 60)],
    ['on a turntable, with pin off', { pin: false }, (model) => model.rotateY(1 / 60)],
  ])('when it stands %s', async (_, options, move) => {
    const stray = await strayOf(ours, 'Idle', 2, (model) => plantFeet(() => model.position.y, options), move);
    expect(Math.max(...stray)).toBeLessThan(0.005);
  });
});

describe('plantFeet holds standing feet', () => {
  it('through a slow nudge, and then steps back under the body', async () => {
    const nudge = (model, frame) => model.translateX(frame < 50 ? 0.2 / 60 : 0);
    const stray = await strayOf(ours, 'Idle', 3, () => plantFeet(), nudge);
    expect(stray[20]).toBeCloseTo((20 * 0.2) / 60, 2);
    expect(stray.at(-1)).toBeLessThan(0.1);
  });

  it('until reset() lets go of them, on every animator that shares it', () => {
    const constraint = plantFeet();
    const models = [person(), person()];
    const animators = models.map((model) => new Animator(model, gaitClips));
    for (const animator of animators) animator.addConstraint(constraint);
    const step = () => animators.map((animator) => animator.update(0.25) ?? placeOf(animator.bone('leftFoot')).z);
    const before = step();
    for (const model of models) model.position.z = 0.05;
    expect(step()).toEqual(before.map((z) => expect.closeTo(z, 2)));
    constraint.reset();
    expect(step()).toEqual(before.map((z) => expect.closeTo(z + 0.05, 2)));
  });

  it('again after the model has been at NaN', async () => {
    const lose = (model, frame) => model.position.setX(frame === 5 ? Number.NaN : 0);
    const stray = await strayOf(ours, 'Idle', 1, () => plantFeet(() => 0), lose);
    expect(stray.at(-1)).toBeLessThan(0.001);
  });
});
