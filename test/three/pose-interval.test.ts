import { expect, test } from 'vitest';
import { everything, meddle, randomFrom } from './everything.js';
import { animate, state, thrown } from './rig.js';

test.each([0.1, Infinity])(
  'with a pose interval of %d, states, events, root motion and saves stay exact',
  (interval) => {
    const [usual, cheap] = [everything(), everything()];
    const randoms = [randomFrom(3), randomFrom(3)];
    cheap.animator.poseInterval = interval;
    for (let frame = 0; frame < 600; frame++) {
      for (const [i, { animator }] of [usual, cheap].entries()) {
        meddle(animator, randoms[i]);
        animator.update(1 / 60);
      }
      expect({ ...cheap.seen(), pose: 0 }).toEqual({ ...usual.seen(), pose: 0 });
    }
    expect(cheap.animator.save()).toEqual(usual.animator.save());
    cheap.animator.poseInterval = 0;
    for (const { animator } of [usual, cheap]) animator.update(1 / 60);
    expect(cheap.pose()).toEqual(usual.pose());
  },
);

/** The frames of the next sixty in which a model moves. */
function posedFrames({ run, x }) {
  return Array.from({ length: 60 }, (_, frame) => frame).filter(() => {
    const before = x();
    run(1);
    return x() !== before;
  });
}

test('animators with one interval pose that often, and not all in the same frames', () => {
  const frames = Array.from({ length: 6 }, () => {
    const made = animate({ states: [state('Slow')] });
    made.animator.poseInterval = 0.1;
    return posedFrames(made);
  });
  expect(frames.map(({ length }) => length)).toEqual([10, 10, 10, 10, 10, 10]);
  expect(new Set(frames.map(([first]) => first)).size).toBeGreaterThan(1);
});

test('one that never poses does so when it is updated by no time', () => {
  const made = animate({ states: [state('Slow')] });
  made.animator.poseInterval = Infinity;
  expect(posedFrames(made)).toEqual([]);
  made.animator.update(0);
  expect(made.x()).toBeCloseTo(0.5);
});

test.each([-1, NaN, '1', undefined])('a pose interval of %s is refused', (interval) => {
  const { animator } = animate({ states: [state('Slow')] });
  expect(thrown(() => Object.assign(animator, { poseInterval: interval })).message).toContain('Pass seconds');
  expect(animator.poseInterval).toBe(0);
});
