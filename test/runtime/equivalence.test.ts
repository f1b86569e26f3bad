import fc from 'fast-check';
import { Runner } from 'framechart';
import { expect, test } from 'vitest';
import { createActor } from 'xstate';
import { seeded } from '../support/calls.js';
import { randomChart, Witness } from '../support/random-chart.js';

test('on random charts, a Runner asks, acts and moves as a plain actor that is sent frame', () => {
  let switches = 0;
  fc.assert(
    fc.property(fc.noShrink(fc.integer({ min: 0, max: 1e6 })), (seed) => {
      const { machine } = randomChart(seed, false);
      const random = seeded(seed);
      const [ours, theirs] = [new Witness(seed), new Witness(seed)];
      const runner = new Runner(machine, { owner: ours });
      const actor = createActor(machine, { input: { owner: theirs } }).start();
      for (let frame = 0; frame < 40 && actor.getSnapshot().status === 'active'; frame++) {
        if (random.chance(0.15)) {
          runner.send({ type: 'ping' });
          actor.send({ type: 'ping' });
        } else {
          runner.FSMRun(1 / 60);
          // The contract's one exception here: a frame in which no guard passes sends nothing, so it asks no
          // `always` guard. Asking XState which transitions the event enables makes just the calls that remain.
          const { count, calls } = theirs;
          const { length } = calls;
          if (machine.getTransitionData(actor.getSnapshot(), { type: 'frame' }).length > 0) {
            theirs.count = count;
            calls.length = length;
            actor.send({ type: 'frame' });
            switches++;
          }
        }
        const { value, context, status } = actor.getSnapshot();
        expect(ours.calls.splice(0)).toEqual(theirs.calls.splice(0));
        expect([runner.value, runner.context.n, runner.getSnapshot().status]).toEqual([value, context.n, status]);
      }
    }),
    { seed: 2, numRuns: Number(process.env.RUNS ?? 300) },
  );
  expect(switches).toBeGreaterThan(1000);
});
