import { Condition, ParallelStates, State, StateMachine } from 'framechart';
import { expect, test } from 'vitest';
import { bytesAFrame } from '../../support/allocation.js';

function childWith(canExit) {
  const child = new StateMachine();
  child.AddState('x', new State(null), { canExit });
  child.SetStartState('x');
  return child;
}

function waitingIn(state, condition = new Condition(() => true)) {
  const root = new StateMachine();
  root.AddState('a', state, { needsExitTime: true });
  root.AddState('b', new State(null));
  root.AddTransition('a', 'b', condition);
  root.SetState('a');
  root.Update(0);
  return root;
}

test.each([
  ['a child whose state holds too', () => childWith(() => false)],
  ['a child whose state would let go', () => childWith(() => true)],
  [
    'parallel states',
    () =>
      new ParallelStates().AddState(
        'p',
        childWith(() => false),
        { canExit: () => false },
      ),
  ],
])('frames in which %s holds a transition back are quiet', async (_, make) => {
  const root = waitingIn(make());
  let heard = 0;
  root.actor.subscribe(() => heard++);
  expect(await bytesAFrame(() => root.Update(1))).toBeLessThan(1);
  expect([heard, root.PendingStateName]).toEqual([0, 'b']);
});

test('asking again for the state that is waited for changes nothing', () => {
  const root = waitingIn(new State(null), new Condition(() => false));
  const snapshots = new Set();
  for (let frame = 0; frame < 3; frame++) {
    root.nextState = 'b';
    root.Update(1);
    snapshots.add(root.getSnapshot());
  }
  expect([snapshots.size, root.PendingStateName]).toEqual([1, 'b']);
});

test("a snapshot's JSON does not follow a waiting transition into the game", () => {
  const hero = {};
  const root = waitingIn(new State(null), Object.assign(new Condition(() => true), { hero }));
  hero.self = hero;
  const { context } = JSON.parse(JSON.stringify(root.actor.getPersistedSnapshot()));
  expect(context.waiting).toEqual({ '': { type: 'next.b' } });
});

test('a trigger that leads from any state to each of many is in the chart once for each', () => {
  const root = new StateMachine();
  const wanted = 7;
  for (let key = 0; key < 50; key++) {
    root.AddState(key, new State(null));
    root.AddAnyTransition(key, new Condition(() => key >= wanted), { trigger: 'hit' });
  }
  root.SetState(0);
  root.Trigger('hit');
  root.Trigger('hit');
  expect(root.curState).toBe(8);
  const lists = [root.machine.root, ...Object.values(root.machine.states)].map(({ on }) => on.hit ?? []);
  expect(lists.flat()).toHaveLength(50);
});
