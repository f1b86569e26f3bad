import fc from 'fast-check';
import { Runner } from 'framechart';
import { expect, test } from 'vitest';
import { createActor } from 'xstate';
import { seeded } from '../support/calls.js';
import { ACTOR_TIMES, randomChart, Witness } from '../support/random-chart.js';

/** Notes all that an actor's observers and inspectors hear among the owner's calls. */
function watch(actor, { calls }) {
  actor.subscribe({ next: ({ value }) => calls.push(JSON.stringify(value)), complete: () => calls.push('complete') });
  actor.on('*', ({ type }) => calls.push(`emitted ${type}`));
  actor.system.inspect(({ type, event, action, snapshot }) => {
    // A frame's event is announced only once a guard has passed, and so later than a plain actor's.
    if (type === '@xstate.event' && event.type === 'frame') return;
    calls.push(`${type} ${event?.type ?? action?.type} ${JSON.stringify(snapshot?.value)}`);
  });
}

const cases = ACTOR_TIMES.flatMap(([name, from]) => [
  ['plain actions', name, from, false],
  ['children', name, from, true],
]);

test.each(cases)(
  'on random charts with %s, a Runner with %s does as a plain actor that is sent frame',
  (_, __, from, actors) => {
    let switches = 0;
    fc.assert(
      fc.property(fc.noShrink(fc.integer({ min: 0, max: 1e6 })), (seed) => {
        const { machine } = randomChart(seed, false, actors);
        const random = seeded(seed);
        const [ours, theirs] = [new Witness(seed), new Witness(seed)];
        const runner = new Runner(machine, { owner: ours });
        const actor = createActor(machine, { input: { owner: theirs } }).start();
        for (let frame = 0; frame < 40 && actor.getSnapshot().status === 'active'; frame++) {
          if (frame === from) {
            watch(runner.actor, ours);
            watch(actor, theirs);
          }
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
          const { value, context, status, output } = actor.getSnapshot();
          expect(ours.calls.splice(0)).toEqual(theirs.calls.splice(0));
          expect([runner.value, runner.context.n]).toEqual([value, context.n]);
          const seen = frame < from ? runner.getSnapshot() : runner.actor.getSnapshot();
          expect([seen.value, seen.status, seen.output]).toEqual([value, status, output]);
        }
      }),
      { seed: 2, numRuns: Number(process.env.RUNS ?? 80) },
    );
    expect(switches).toBeGreaterThan(300);
  },
);
