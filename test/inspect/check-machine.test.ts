import fc from 'fast-check';
import { FSM, Runner, StateBase } from 'framechart';
import { check } from 'framechart/inspect';
import { expect, test } from 'vitest';
import { and, assign, createMachine, not, raise } from 'xstate';
import { checkHidden } from '../../src/inspect/check/hidden.js';
import { treeOf } from '../../src/runtime/chart/tree.js';
import { chart, guardMachine } from './export-charts.js';

const never = () => {
  throw new Error('The checker ran this.');
};
const provided = { guards: { yes: never, no: never }, actions: { work: never, count: assign({ n: 1 }) } };
const findings = (states, rest) => check(chart(states, rest, provided));
const found = (states, rest) => findings(states, rest).map(({ code, path }) => `${code} ${path.join('.')}`.trim());
const back = { on: { back: '#m.a' } };
const when = (target, guard = 'yes') => ({ guard, target });
const group = (states, rest) => ({ initial: Object.keys(states)[0], states, ...rest });

// biome-ignore format: one case a line
test.each([
  ['a state that nothing enters', { a: { on: { go: 'b' } }, b: back, c: back }, ['UNREACHABLE_STATE c']],
  ['an island, by its outermost states', { a: { on: { go: 'b' } }, b: back, c: group({ x: {} }, { on: { go: 'd' } }), d: { on: { go: 'c' } } }, ['UNREACHABLE_STATE c', 'UNREACHABLE_STATE d']],
  ['an initial state that is always bypassed', { a: { on: { go: 'b.y' } }, b: group({ x: {}, y: {} }, back) }, ['UNREACHABLE_STATE b.x']],
  ['a dead end', { a: { on: { go: 'b' } }, b: {} }, ['DEAD_END b']],
  ['a dead end that only loops', { a: { on: { go: 'b' } }, b: { on: { go: 'b', poke: { actions: 'work' } } } }, ['DEAD_END b']],
  ['a dead end whose parent is overridden', { a: { on: { go: 'b' } }, b: group({ x: { on: { go: 'y' } }, y: { on: { back: {} } } }, back) }, ['DEAD_END b.y']],
  ['a transition after an unguarded one', { a: { on: { frame: ['b', when('c')] } }, b: back, c: back }, ['HIDDEN_TRANSITION a', 'UNREACHABLE_STATE c']],
  ['a transition after a targetless one', { a: { on: { frame: [{ actions: 'work' }, when('b')], go: 'b' } }, b: back }, ['HIDDEN_TRANSITION a']],
  ['a transition after one with its guard', { a: { on: { go: [when('b'), when('b')] } }, b: back }, ['HIDDEN_TRANSITION a']],
  ["a parent's event that every child takes", { a: group({ x: { on: { go: 'y' } }, y: { on: { '*': 'x' } } }, { on: { go: 'b', frame: when('b') } }), b: back }, ['HIDDEN_TRANSITION a']],
  ["a parent's frame behind one child's work", { a: group({ x: { on: { go: 'y' } }, y: { on: { frame: { actions: 'work' } } } }, { on: { frame: when('b') } }), b: back }, ['HIDDEN_TRANSITION a.y', 'DEAD_END a.y']],
  ['a frame behind an unguarded interrupt', { a: group({ x: { on: { frame: when('#m.b') } } }, { on: { interrupt: 'b' } }), b: back }, ['HIDDEN_TRANSITION a.x']],
  ['a delay behind an unguarded always', { a: { always: 'b', after: { 10: 'b' } }, b: back }, ['HIDDEN_TRANSITION a']],
  ['a guarded after', { a: { after: { 500: when('b') } }, b: back }, ['LOST_AFTER a']],
  ['an always cycle', { a: { on: { go: 'b' } }, b: { always: 'c' }, c: group({ x: { always: '#m.b' } }) }, ['ALWAYS_CYCLE b']],
  ['a cycle through onDone and no delay', { a: group({ x: { after: { 0: 'y' } }, y: { type: 'final' } }, { onDone: 'b' }), b: { always: 'a' } }, ['ALWAYS_CYCLE a.x']],
  ['an always that assigns for ever', { a: { always: { actions: 'count' } } }, ['ALWAYS_CYCLE a']],
  ['an always to itself', { a: { always: 'a' } }, ['ALWAYS_CYCLE a']],
  ['onDone with no final child', { a: group({ x: {} }, { onDone: 'b', on: { go: 'b' } }), b: back }, ['IMPOSSIBLE_TRANSITION a']],
  ['an assign as a stay action', { a: { meta: { onStay: 'count' } } }, ['BAD_STAY_ACTION a']],
])('it finds %s', (_, states, expected) => {
  expect(found(states)).toEqual(expected);
});

// biome-ignore format: one case a line
test.each([
  ['death by an interrupt', { a: group({ idle: { on: { 'next.attack': when('attack') } }, attack: { after: { 600: 'idle' } } }, { on: { interrupt: when('die') } }), die: {} }],
  ['an ending that follows an interrupt', { a: { on: { interrupt: when('dying') } }, dying: { after: { 900: 'dead' } }, dead: {} }],
  ['a final state and a tagged ending', { a: { on: { win: 'b', lose: 'c' } }, b: { type: 'final' }, c: { tags: 'terminal' } }],
  ['a machine of one state', { a: { meta: { onStay: 'work' } } }],
  ["a way out through an ancestor", { a: { on: { go: 'b' } }, b: group({ x: { on: { go: 'y' } }, y: {} }, back) }],
  ['a way out through another region', { a: { on: { go: 'b' } }, b: { type: 'parallel', states: { l: group({ x: { on: { go: 'y' } }, y: {} }), r: group({ z: back }) } } }],
  ["a history state's default", { a: { on: { go: 'b.h', run: 'b' } }, b: group({ x: {}, y: {}, h: { type: 'history', target: 'y' } }, back) }],
  ['an initial state that only shallow history enters', { a: { on: { go: 'b.y.q', run: 'b.h' } }, b: group({ x: {}, y: group({ p: {}, q: {} }), h: { type: 'history' } }, back) }],
  ["one child overriding its parent's event", { a: group({ x: { on: { go: 'y', frame: {} } }, y: {} }, { on: { go: 'b', frame: when('b') } }), b: back }],
  ["a parent's interrupt over a child's work", { a: group({ x: { on: { frame: { actions: 'work' } } } }, { on: { interrupt: when('b') } }), b: back }],
  ["a wildcard under a parent's polled events", { a: group({ x: { on: { '*': {} } } }, { on: { frame: when('b'), 'next.b': 'b' } }), b: back }],
  ['a guarded after with a fallback', { a: { after: { 500: [when('b'), 'b'] } }, b: { after: { 5: [when('a'), when('a', not('yes'))] } } }],
  ['a guarded after before a sure one', { a: { after: { 500: when('b'), 900: 'b' } }, b: back }],
  ['an always loop that a guard ends', { a: { always: [when('c'), { target: 'b', actions: 'count' }] }, b: { always: 'a' }, c: { type: 'final' } }],
  ['an always that only runs an action', { a: { always: { actions: 'work' } } }],
])('it passes %s', (_, states) => {
  expect(found(states)).toEqual([]);
});

test('it passes a nested, parallel chart with history, and a running FSM', () => {
  const fsm = new FSM(1);
  for (const id of [1, 2, 3]) fsm.AddState(id, new StateBase(id));
  expect([...check(guardMachine), ...check(fsm)]).toEqual([]);
});

test('it lists every missing name, errors first, each with its fix', () => {
  const a = {
    entry: ['wrok', raise({ type: 'x' }, { delay: 'soon' })],
    meta: { onStay: 'toString' },
    invoke: { src: 'load' },
    on: { go: when('b', and(['yes', not('tired')])) },
  };
  const all = findings({ a, b: {} });
  expect(all.map(({ severity }) => severity)).toEqual([...Array(5).fill('error'), 'warning']);
  expect(all.map(({ message }) => /the (\w+ "\w+")/.exec(message)?.[1]).slice(0, 5)).toEqual([
    'action "wrok"',
    'delay "soon"',
    'guard "tired"',
    'actor "load"',
    'action "toString"',
  ]);
  expect(all[0]).toEqual({
    code: 'MISSING_IMPLEMENTATION',
    severity: 'error',
    chart: 'm',
    path: ['a'],
    message:
      'Machine "m", state "a": the action "wrok" is not provided. Did you mean "work"? Otherwise add it to setup({ actions }).',
  });
});

test('a cycle is reported with its states', () => {
  expect(findings({ a: { always: 'b' }, b: { always: 'a' } })[0].message).toContain('"a" → "b" → "a"');
});

test('on random charts, no state that a run enters is called unreachable, and no transition that it takes hidden', () => {
  const ids = ['a', 'a1', 'a2', 'b', 'l1', 'l2', 'r1', 'r2', 'c'];
  const transition = fc.record({ guarded: fc.boolean(), to: fc.option(fc.constantFrom(...ids, 'h')) });
  const handlers = fc.dictionary(
    fc.constantFrom('go', 'frame', 'interrupt', 'next.x', '*'),
    fc.array(transition, { minLength: 1, maxLength: 2 }),
    { maxKeys: 2 },
  );
  let findingsSeen = 0;
  const property = fc.property(
    fc.array(handlers, { minLength: 9, maxLength: 9 }),
    fc.infiniteStream(fc.noBias(fc.nat(99))),
    (all, dice) => {
      const entered = new Set();
      const taken = new Set();
      let count = 0;
      const node = (id, rest) => {
        const on = Object.entries(all[ids.indexOf(id)]).map(([type, list]) => [
          type,
          list.map(({ guarded, to }) => {
            const name = `t${count++}`;
            const guard = guarded ? () => dice.next().value < 40 : undefined;
            return { guard, target: to ? `#${to}` : undefined, actions: () => taken.add(name), description: name };
          }),
        ]);
        return { id, entry: () => entered.add(id), on: Object.fromEntries(on), ...rest };
      };
      const pair = (x, y) => group({ [x]: node(x), [y]: node(y) });
      const a = pair('a1', 'a2');
      a.states.h = { id: 'h', type: 'history' };
      const states = {
        a: node('a', a),
        b: node('b', { type: 'parallel', states: { l: pair('l1', 'l2'), r: pair('r1', 'r2') } }),
        c: node('c'),
      };
      const machine = createMachine({ id: 'm', initial: 'a', on: { 'next.x': { guard: () => false } }, states });
      const runner = new Runner(machine);
      for (let step = 0; step < 60; step++) {
        const roll = dice.next().value;
        if (roll < 25) runner.nextState = 'x';
        if (roll < 60) runner.FSMRun();
        else runner.send({ type: roll < 85 ? 'go' : 'other' });
      }
      const unreachable = check(machine).filter(({ code }) => code === 'UNREACHABLE_STATE');
      const hidden = [...checkHidden(treeOf(machine.root), () => {})].map(({ description }) => description);
      findingsSeen += unreachable.length + hidden.length;
      expect(unreachable.filter(({ path }) => entered.has(path.at(-1)))).toEqual([]);
      expect(hidden.filter((name) => taken.has(name))).toEqual([]);
    },
  );
  fc.assert(property, { seed: 7, numRuns: Number(process.env.RUNS ?? 150) });
  expect(findingsSeen).toBeGreaterThan(150);
});
