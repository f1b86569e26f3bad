// Each test pins one thing that src/runtime/xstate-internals.ts relies on, so that an upgrade fails here first.
import { expect, test } from 'vitest';
import {
  and,
  assign,
  cancel,
  createActor,
  createMachine,
  enqueueActions,
  not,
  or,
  raise,
  sendTo,
  stateIn,
} from 'xstate';
import {
  announce,
  builtIn,
  chooseTransitions,
  combinatorOf,
  discard,
  inertScope,
  intercept,
  marker,
  moveSnapshot,
  nodesOf,
  relay,
} from '../../src/runtime/xstate/internals.js';
import { recorder } from '../support/calls.js';

const toggle = (a = {}) => createMachine({ initial: 'a', states: { a: { on: { go: 'b' }, ...a }, b: {} } });

test('built-in actions and guards keep their parts in known fields', () => {
  const event = { type: 'x' };
  const resolve = expect.any(Function);
  expect({ ...assign({ n: 1 }) }).toEqual({ type: 'xstate.assign', assignment: { n: 1 }, resolve });
  expect({ ...raise(event, { id: 'i', delay: 5 }) }).toEqual({
    type: 'xstate.raise',
    event,
    id: 'i',
    delay: 5,
    resolve,
    execute: resolve,
  });
  expect({ ...cancel('i') }).toEqual({ type: 'xstate.cancel', sendId: 'i', resolve, execute: resolve });
  expect(sendTo('x', event).retryResolve).toEqual(resolve);
  expect(
    enqueueActions(({ enqueue }) => enqueue('a')).resolve(
      {},
      'snapshot',
      {},
      0,
      enqueueActions(({ enqueue }) => enqueue('a')),
    ),
  ).toEqual(['snapshot', undefined, ['a']]);
  expect([and(['a']), or(['a']), not('a'), stateIn('a')].map((guard) => [combinatorOf(guard), guard.guards])).toEqual([
    ['and', ['a']],
    ['or', ['a']],
    ['not', ['a']],
    [undefined, undefined],
  ]);
});

test('an after is a delayed raise among the entry actions, named as its event', () => {
  const { a } = toggle({ after: { 5: 'b' } }).states;
  expect(a.entry.map(({ id, delay }) => [id, delay])).toEqual([['xstate.after.5.(machine).a', 5]]);
  expect(a.transitions.has('xstate.after.5.(machine).a')).toBe(true);
});

test('a marker runs in its place before the actor starts, and can raise', () => {
  const machine = toggle({ entry: marker((raised) => raised.push({ type: 'go' })) });
  expect(machine.getInitialSnapshot(inertScope).value).toBe('b');
});

test('a guard with a check is given the snapshot', () => {
  const machine = toggle({
    on: { go: { guard: builtIn({ check: (snapshot) => snapshot.value === 'a' }), target: 'b' } },
  });
  expect(createActor(machine).getSnapshot().can({ type: 'go' })).toBe(true);
});

test('a step takes the transitions that getTransitionData gives', () => {
  const machine = toggle();
  chooseTransitions(machine, () => machine.states.a.transitions.get('go'));
  const actor = createActor(machine).start();
  actor.send({ type: 'other' });
  expect(actor.getSnapshot().value).toBe('b');
});

test("a snapshot's nodes can be moved to a copy of its machine", () => {
  const machine = toggle();
  const copy = machine.provide({});
  const nodes = nodesOf(moveSnapshot(createActor(machine).getSnapshot(), copy));
  expect(nodes[0]).toBe(copy.root);
  expect(nodes[1]).toBe(copy.states.a);
});

test("an actor's timers and events can be intercepted, announced and ended", () => {
  const { log, push, take } = recorder();
  const actor = createActor(toggle({ after: { 5: 'b' } }), {
    inspect: ({ type, event }) => type === '@xstate.event' && push(`seen ${event.type}`),
  });
  const deliver = intercept(
    actor,
    { schedule: log('schedule'), cancel: log('cancel'), cancelAll: log('cancelAll') },
    log('receive'),
  );
  actor.start();
  relay(actor, actor, { type: 'go' });
  announce(actor, { type: 'hello' });
  deliver({ type: 'go' });
  discard(actor);
  expect(take()).toEqual(['seen xstate.init', 'schedule', 'seen go', 'receive', 'seen hello', 'cancel', 'cancelAll']);
  expect(actor.getSnapshot()).toMatchObject({ value: 'b', status: 'stopped' });
});
