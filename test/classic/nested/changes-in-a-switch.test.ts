import { ParallelStates } from 'framechart';
import { expect, test } from 'vitest';
import { thrown } from '../../support/calls.js';
import { kit, when } from './kit.js';

test.each([
  ['a frame', undefined, (root) => root.Update(1)],
  ['a trigger', 'go', (root) => root.Trigger('go')],
])("a condition that is asked by %s may give its target's machine a new start state", (_, trigger, act) => {
  const { machine, state } = kit();
  const child = machine('x');
  const root = machine('a b', { b: { child } });
  const prepare = () => {
    child.AddState('y', state('y'));
    child.SetStartState('y');
    return true;
  };
  root.AddTransition('a', 'b', when(prepare), { trigger });
  root.Init();
  act(root);
  expect([root.value, child.curState]).toEqual([{ b: 'y' }, 'y']);
});

test('a child may be reset as it is left by its own exit transition', () => {
  const { machine } = kit();
  const child = machine('x y');
  child.AddExitTransition('x');
  const root = machine('a b', { a: { child, needsExitTime: true, does: { onExit: () => child.SetStartState('y') } } });
  root.Init();
  root.RequestStateChange('b');
  root.Update(1);
  root.SetState('a');
  expect(root.value).toEqual({ a: 'y' });
});

test.each([
  ['the state that is left', (add) => ({ a: { does: { onExit: add } } })],
  ['the state around them', (add) => ({ b: { does: { onEnter: add } } })],
])('a region that a hook of %s adds, on the way into parallel states, is refused', (_, hooksFor) => {
  const { machine, state, calls } = kit();
  const both = new ParallelStates().AddState('p', state('p'));
  const hooks = hooksFor(() => both.AddState('q', state('q')));
  const root = machine('a b', { a: hooks.a, b: { ...hooks.b, child: machine('both', { both: { child: both } }) } });
  root.Init();
  calls();
  expect(thrown(() => root.SetState('b')).code).toBe('STATE_IN_USE');
  root.Update(1);
  expect(calls()).toBe('-a +b +both +p =b =both =p');
  root.stop();
  both.AddState('q', state('q'));
  expect(root.value).toEqual({ b: { both: { p: {}, q: {} } } });
});

test('an actor that a machine had before it became a child no longer drives it', () => {
  const { machine, calls } = kit();
  const child = machine('x y');
  const { actor } = child;
  const root = machine('a', { a: { child } });
  root.Init();
  actor.send({ type: 'next.y' });
  expect([calls(), child.curState]).toEqual(['+a +x', 'x']);
});

test("a listener finds the actor in the new state, and the game's own fields on an event are left alone", () => {
  const { machine } = kit();
  const root = machine('a b', { b: { child: machine('x') } });
  root.AddTransition('a', 'b', null, { trigger: 'seen' });
  root.Init();
  const { actor } = root;
  const seen = [];
  root.StateChanged(() => seen.push(actor.getSnapshot().value));
  root.send({ type: 'seen', within: 'range', later: true, via: 'door' });
  expect(seen).toEqual([{ b: 'x' }]);
});

test('next.<key> goes to the first region that has the key', () => {
  const { machine } = kit();
  const both = new ParallelStates().AddState('left', machine('x y')).AddState('right', machine('x y'));
  const root = machine('both', { both: { child: both } });
  root.Init();
  root.send({ type: 'next.y' });
  expect(root.value).toEqual({ both: { left: 'y', right: 'x' } });
});
