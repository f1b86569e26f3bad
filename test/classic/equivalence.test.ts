import fc from 'fast-check';
import * as adapter from 'framechart';
import * as handrolled from 'framechart/handrolled';
import { expect, test } from 'vitest';
import { fsmProgram, stateMachineProgram } from '../support/random-program.js';

test.each([
  ['FSM', fsmProgram],
  ['StateMachine', stateMachineProgram],
])('random programs behave alike on both %s classes, errors and all', (_, program) => {
  let entries = 0;
  const run = (classes, seed) => {
    const seen = [];
    const { machine, frame } = program(classes, seed, (text) => seen.push(text));
    for (let count = 0; count < 60; count++) frame();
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
      expect(run(adapter, seed)).toEqual(expected);
    }),
    { seed: 3, numRuns: Number(process.env.RUNS ?? 150) },
  );
  expect(entries).toBeGreaterThan(1000);
});
