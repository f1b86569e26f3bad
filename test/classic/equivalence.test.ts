import fc from 'fast-check';
import * as adapter from 'framechart';
import * as handrolled from 'framechart/handrolled';
import { expect, test, vi } from 'vitest';
import { ACTOR_TIMES } from '../support/random-chart.js';
import { fsmProgram, stateMachineProgram } from '../support/random-program.js';

vi.spyOn(console, 'warn').mockImplementation(() => {});

/** A listener gives a machine's chart a context and eventless transitions. */
class Heard extends adapter.StateMachine {
  constructor(options) {
    super(options);
    this.StateChanged(() => {});
  }
}

test.each([
  ...ACTOR_TIMES.flatMap(([name, from]) => [
    ['FSM', name, fsmProgram, from, adapter],
    ['StateMachine', name, stateMachineProgram, from, adapter],
  ]),
  ['StateMachine', 'a listener', stateMachineProgram, 30, { ...adapter, StateMachine: Heard }],
])('random programs behave alike on both %s classes, with %s, errors and all', (_, __, program, from, ours) => {
  let entries = 0;
  const run = (classes, seed) => {
    const seen = [];
    const { machine, frame } = program(classes, seed, (text) => seen.push(text));
    for (let count = 0; count < 60; count++) {
      const actor = count >= from && machine.actor;
      if (actor) expect(actor.getSnapshot().value).toEqual(machine.value);
      frame();
    }
    try {
      machine.stop();
    } catch (error) {
      seen.push(error.message);
    }
    frame();
    return seen;
  };
  fc.assert(
    fc.property(fc.noShrink(fc.integer({ min: 0, max: 1e6 })), (seed) => {
      const expected = run(handrolled, seed);
      entries += expected.filter((text) => text.startsWith('OnEnter')).length;
      expect(run(ours, seed)).toEqual(expected);
    }),
    { seed: 3, numRuns: Number(process.env.RUNS ?? 50) },
  );
  expect(entries).toBeGreaterThan(300);
});
