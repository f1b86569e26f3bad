import fc from 'fast-check';
import { Crowd, Runner } from 'framechart';
import { expect, test } from 'vitest';
import { seeded } from '../support/calls.js';
import { observe, prepare, randomChart, randomFrame, startWith } from '../support/random-chart.js';

const errorOf = (run) => {
  try {
    run();
  } catch (error) {
    return error.message;
  }
};

test.each([
  ['generated', 'stay-first'],
  ['generated', 'switch-first'],
  ['plain', 'stay-first'],
] as const)('on random charts, members in the %s loop, %s, make the calls that Runners make', (loop, order) => {
  let calls = 0;
  fc.assert(
    fc.property(fc.noShrink(fc.integer({ min: 0, max: 1e6 })), (seed) => {
      const { machine, keys } = randomChart(seed, true);
      const random = seeded(seed);
      const crowd = new Crowd(machine, { order, generateCode: loop === 'generated' });
      const pairs = [];
      // An inspected Runner has an actor from the start, on which XState itself carries out `raise` and `cancel`.
      const join = (number) =>
        pairs.push([
          startWith((owner) => crowd.add(owner), seed + number),
          startWith(
            (owner) => new Runner(machine, { owner, order, inspect: number === 12 ? undefined : () => {} }),
            seed + number,
          ),
        ]);
      for (let frame = 0; frame < 50; frame++) {
        if (frame % 12 === 0) join(frame);
        const { deltaTime } = randomFrame(random, keys);
        for (const pair of pairs) {
          const input = randomFrame(random, keys);
          for (const each of pair) prepare(each, input);
        }
        const errors = pairs.map(([, runner]) => errorOf(() => runner.FSMRun(deltaTime)));
        expect(errorOf(() => crowd.FSMRun(deltaTime))).toBe(errors.find(Boolean));
        const [first] = pairs;
        if (frame === 30) expect(errorOf(() => crowd.remove(first[0]))).toBe(errorOf(() => first[1].stop()));
        for (const [member, runner] of pairs) {
          const seen = observe(runner);
          calls += seen.calls.length;
          expect(observe(member)).toEqual(seen);
        }
      }
      for (const [member, runner] of pairs) expect(member.save()).toEqual(runner.save());
    }),
    { seed: 5, numRuns: Number(process.env.RUNS ?? 80) },
  );
  expect(calls).toBeGreaterThan(20_000);
});
