import fc from 'fast-check';
import { Crowd, Runner } from 'framechart';
import { expect, test } from 'vitest';
import { seeded } from '../support/calls.js';
import {
  hasIllegalStates,
  noting,
  observe,
  prepare,
  randomChart,
  randomFrame,
  startWith,
} from '../support/random-chart.js';

/** Each kind gives a machine, and what runs its frames. */
const kinds = {
  Runner: (machine, seed) => {
    const runner = startWith((owner) => new Runner(machine, { owner }), seed);
    return [runner, runner];
  },
  member: (machine, seed) => {
    const crowd = new Crowd(machine);
    return [startWith((owner) => crowd.add(owner), seed), crowd];
  },
};

function play([machine, driver], frames) {
  return frames.map((frame) => {
    prepare(machine, frame);
    noting(machine.context.owner, () => driver.FSMRun(frame.deltaTime));
    return observe(machine);
  });
}

test.each([
  ['Runner', 'Runner'],
  ['Runner', 'member'],
  ['member', 'Runner'],
  ['Runner', 'itself'],
  ['member', 'itself'],
])("a %s's save, through JSON into %s, gives the same next 300 frames to the last bit", (from, to) => {
  fc.assert(
    fc.property(fc.noShrink(fc.integer({ min: 0, max: 1e6 })), (seed) => {
      const { machine, keys } = randomChart(seed, true);
      const random = seeded(seed);
      const frames = (length) => Array.from({ length }, () => randomFrame(random, keys));
      const original = kinds[from](machine, seed);
      play(original, frames(random.below(60)));
      prepare(original[0], randomFrame(random, keys));
      observe(original[0]);
      const text = JSON.stringify(original[0].save());
      const isIllegal = hasIllegalStates(original[0].getSnapshot());
      const { seed: ownerSeed, count } = original[0].context.owner;
      const future = frames(300);
      const expected = play(original, future);

      const restored = to === 'itself' ? original : kinds[to](machine, seed + 1);
      Object.assign(restored[0].context.owner, { seed: ownerSeed, count, calls: [] });
      restored[0].restore(JSON.parse(text));
      expect(restored[0].context.owner.calls).toEqual([]);
      if (isIllegal) return;
      expect(JSON.stringify(restored[0].save())).toBe(text);
      expect(play(restored, future)).toEqual(expected);
    }),
    { seed: 6, numRuns: Number(process.env.RUNS ?? 20) },
  );
});
