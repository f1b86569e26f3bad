import fc from 'fast-check';
import { Runner } from 'framechart';
import { expect, test } from 'vitest';
import { and, createMachine, not, or, stateIn } from 'xstate';
import { probesOf } from '../../src/inspect/probe.js';

const NAMES = ['a', 'b', 'c', 'd'];

/** A chart with one guarded request, whose plain guards give `answers` and are listed in `asked`. */
function gate(guard, answers, { watched = true } = {}) {
  const asked = [];
  const plain = NAMES.map((name) => [
    name,
    () => {
      asked.push(name);
      if (answers[name] === 'throws') throw new Error(name);
      return answers[name];
    },
  ]);
  const runner = new Runner(
    createMachine(
      { initial: 'shut', states: { shut: { on: { 'next.open': { guard, target: 'open' } } }, open: {} } },
      { guards: { ...Object.fromEntries(plain), both: and(['a', 'b']), notA: not('a'), alias: 'both' } },
    ),
  );
  const [probe] = probesOf(runner);
  if (watched) probe.watch(() => {});
  return { runner, probe, asked };
}

test.each([
  ['b', and(['a', 'b', 'c']), { a: true }],
  ['c', and(['a', and(['b', 'c'])]), { a: true, b: true }],
  ['b or c', and(['a', or(['b', 'c'])]), { a: true }],
  ['not b', and(['a', not('b')]), { a: true, b: true }],
  ['not b', not(or(['a', 'b'])), { b: true }],
  ['not (a and b)', and([not(and(['a', 'b'])), 'c']), { a: true, b: true }],
  ['notA', and(['notA', 'b']), { a: true }],
  ['both › b', 'both', { a: true }],
  ['alias › a', and(['c', 'alias']), { c: true }],
  ['in open', and([stateIn('shut'), stateIn('open')]), {}],
  [undefined, or(['a', and(['b', 'c'])]), { b: true }],
  [undefined, 'notA', { a: true }],
  [undefined, 'a', {}],
])('a refusal blames the part %s', (part, guard, answers) => {
  const { runner, probe } = gate(guard, answers);
  runner.nextState = 'open';
  runner.FSMRun(0);
  expect([probe.refusal.parts, probe.verdict(probe.refusal.by[0]).part]).toEqual([[part], part]);
});

test('a watched guard asks the same parts in the same order as one that is not, and ends the same', () => {
  const { guard } = fc.letrec((tie) => ({
    guard: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...NAMES, 'both', 'notA', 'alias', stateIn('shut')),
      fc.array(tie('guard'), { maxLength: 3 }).map(and),
      fc.array(tie('guard'), { maxLength: 3 }).map(or),
      tie('guard').map(not),
    ),
  }));
  const answers = fc.record(Object.fromEntries(NAMES.map((name) => [name, fc.constantFrom(true, false, 1, 'throws')])));
  const outcome = (...given) => {
    const { runner, asked } = gate(...given);
    runner.nextState = 'open';
    try {
      runner.FSMRun(0);
    } catch (error) {
      asked.push(`threw ${error.message}`);
    }
    return [runner.curState, asked];
  };
  fc.assert(
    fc.property(guard, answers, (guard, answers) => {
      expect(outcome(guard, answers)).toEqual(outcome(guard, answers, { watched: false }));
    }),
    { seed: 16, numRuns: 300 },
  );
});

test('a buffered request is refused only once its time is up, and never if it is granted in time', () => {
  for (const isGranted of [false, true]) {
    const answers = { a: true };
    const { runner, probe } = gate(and(['a', 'b']), answers);
    runner.bufferRequest('open', 0.75);
    for (const remaining of [0.5, 0.25]) {
      runner.FSMRun(0.25);
      expect([probe.refusals, probe.buffered]).toMatchObject([[], { parts: ['b'], remaining }]);
    }
    answers.b = isGranted;
    runner.FSMRun(0.25);
    expect([probe.refusals.map(({ frame }) => frame), probe.buffered]).toEqual([isGranted ? [] : [3], undefined]);
  }
});
