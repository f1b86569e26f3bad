import { FSM, FunctionState, Runner, StateBase, StateMachine } from 'framechart';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { requestableIn } from '../../src/inspect/panel/requestable.js';
import { probesOf } from '../../src/inspect/probe.js';

const below = (node) => Object.values(node.states).flatMap((child) => [child, ...below(child)]);

function marked(target) {
  const [probe] = probesOf(target);
  return below(probe.machine.root)
    .filter(requestableIn(probe))
    .map(({ path }) => path.join('.'));
}

test('a state can be requested while an active state has a transition for that', () => {
  const idle = { on: { 'next.swing': 'attack', 'next.jump': 'jump', 'next.die': {}, hit: 'die' } };
  const states = { idle, attack: { initial: 'jump', states: { jump: {} } }, jump: {}, die: {} };
  const runner = new Runner(createMachine({ initial: 'idle', states }));
  expect(marked(runner)).toEqual(['attack', 'jump']);
  runner.send({ type: 'hit' });
  expect(marked(runner)).toEqual([]);
});

test("a forbidden transition hides its parent's, unless another region lets the request through", () => {
  const on = { 'next.b': '.b', 'next.c': '.c' };
  const markedIn = (a) => marked(new Runner(createMachine({ initial: 'a', on, states: { a, b: {}, c: {} } })));
  expect(markedIn({ on: { 'next.b': {} } })).toEqual(['c']);
  expect(markedIn({ on: { 'next.*': {}, 'next.c': 'c' } })).toEqual(['c']);
  expect(markedIn({ on: { 'next.b': { guard: () => true } } })).toEqual(['b', 'c']);
  expect(markedIn({ type: 'parallel', states: { x: { on: { 'next.b': {} } }, y: {} } })).toEqual(['b', 'c']);
});

test('a wildcard hears every request, until the machine stops', () => {
  const runner = new Runner(createMachine({ initial: 'a', on: { 'next.*': '.b' }, states: { a: {}, b: {} } }));
  expect(marked(runner)).toEqual(['a', 'b']);
  runner.stop();
  expect(marked(runner)).toEqual([]);
});

test("the classic machines' states can all be requested, in the levels that are active", () => {
  const fsm = new FSM('a');
  for (const id of ['a', 'b']) fsm.AddState(id, new StateBase(id));
  fsm.FSMRun();
  expect(marked(fsm)).toEqual(['a', 'b']);

  const [outer, inner] = [new StateMachine(), new StateMachine()];
  inner.AddState('strike', new FunctionState());
  inner.SetStartState('strike');
  outer.AddState('patrol', new FunctionState());
  outer.AddState('fight', inner);
  expect(marked(outer)).toEqual(['patrol', 'fight']);
  outer.SetState('patrol');
  expect(marked(outer)).toEqual(['patrol', 'fight']);
  outer.SetState('fight');
  expect(marked(outer)).toEqual(['patrol', 'fight', 'fight.strike']);
});
