import { CoState, FunctionState, ParallelStates, State, StateMachine } from 'framechart';
import { describe, expect, test, vi } from 'vitest';
import { codeOf, thrown } from '../../support/calls.js';
import { kit, when } from './kit.js';

describe('errors give the cause and the fix', () => {
  test('for a cycle of ghost states, after which the machine works on', () => {
    const { machine, calls } = kit();
    let loops = true;
    const child = machine('p q', { p: { ghost: true }, q: { ghost: true } });
    const root = machine('a b', { b: { child } });
    child.AddTransition('p', 'q', null);
    child.AddTransition(
      'q',
      'p',
      when(() => loops),
    );
    root.Init();
    expect(thrown(() => root.SetState('b'))).toMatchObject({
      code: 'TRANSITION_CYCLE',
      message: expect.stringMatching(/ghost states "b\.[pq]", "b\.[pq]" lead to each other.*Give one/),
    });
    loops = false;
    root.Update();
    expect(calls()).toMatch(/=q$/);
  });

  test('for a machine that is added to itself, to its own child, or to two parents', () => {
    const { machine } = kit();
    const child = machine('x');
    const root = machine('a', { a: { child } }, { name: 'orc' });
    for (const parent of [root, child]) {
      expect(thrown(() => parent.AddState('b', root)).message).toMatch(/would hold itself\. Make a new machine/);
    }
    for (const parent of [root, machine('z'), new ParallelStates()]) {
      expect(thrown(() => parent.AddState('b', child)).message).toMatch(/already "orc\/a".*only one parent\. Make one/);
    }
    root.Init();
    expect([root.value, root.GetState('b')]).toEqual([{ a: 'x' }, null]);
  });

  test('for a child with no start state, or a wrong one, before anything is left', () => {
    const { machine, calls, state } = kit();
    const child = new StateMachine();
    const root = machine('a b', { b: { child: machine('mid', { mid: { child } }) } });
    child.AddState('x', state('x'));
    root.Init();
    expect(thrown(() => root.SetState('b')).message).toMatch(
      /"StateMachine\/b\/mid" has no start state.*SetStartState/,
    );
    child.SetStartState('ex');
    expect(thrown(() => root.SetState('b')).message).toMatch(/no state "ex". Use one of "x"/);
    expect([calls(), root.curState]).toEqual(['+a', 'a']);
  });

  test('for calls that a child, or a machine that has not started, cannot take', () => {
    const { machine } = kit();
    const child = machine('x');
    const root = machine('a b', { b: { child } });
    expect([() => root.Trigger('go'), () => new StateMachine().Init()].map(codeOf)).toEqual([
      'NOT_STARTED',
      'NOT_STARTED',
    ]);
    root.Init();
    for (const method of ['Update', 'FixedUpdate', 'Init', 'save', 'restore', 'stop']) {
      expect(thrown(() => child[method]()).message).toMatch(`no ${method} of its own. Call the outermost machine's.`);
    }
    expect(thrown(() => child.SetState('x')).message).toMatch(/is not active.*SetStartState/);
    const started = machine('y');
    started.Init();
    expect(thrown(() => root.AddState('c', started)).message).toMatch(/started by itself.*SetStartState/);
  });

  test.each([
    ['no option "triger". Did you mean "trigger"?', (root) => root.AddTransition('a', 'b', null, { triger: 'go' })],
    ['no option "afer"', (root) => root.AddAnyTransition('b', null, { afer: 5 })],
    ['after is -1. Pass seconds', (root) => root.AddAnyTransition('b', null, { after: -1 })],
    ['canExit is true. Pass a function', (root) => root.AddState('c', new State(null), { canExit: true })],
    ['cannot have "remember"', (root) => root.AddState('c', new State(null), { remember: true })],
    ['Pass new Condition', (root) => root.AddTwoWayTransition('a', 'b', null)],
    ['Pass new Condition', (root) => root.AddExitTransition('a', () => true)],
    [
      'no state "c"',
      (root) =>
        root.AddTwoWayTransition(
          'a',
          'c',
          when(() => true),
        ),
    ],
    ['the trigger is undefined', (root) => root.Trigger()],
    ['no option "onUpdate"', () => new FunctionState({ onUpdate() {} })],
    ['is a generator', () => new FunctionState({ *onLogic() {} })],
    ['pass a generator function', () => new CoState((function* () {})())],
  ])('such as: %s', (message, call) => {
    const { machine, calls } = kit();
    const root = machine('a b');
    root.Init();
    expect(thrown(() => call(root)).message).toContain(message);
    root.Update();
    expect(calls()).toBe('+a =a');
  });

  test('for a save that does not fit, which changes nothing', () => {
    const build = (keys) => {
      const { machine } = kit();
      const root = machine('a', { a: { child: machine(keys) } });
      root.Init();
      return root;
    };
    const root = build('y');
    const damaged = root.save();
    damaged.classic.levels[1].delays = 'none';
    expect(thrown(() => root.restore(build('x').save())).message).toMatch(
      /the state "a\/x" is gone. Nothing was changed/,
    );
    expect(thrown(() => root.restore(damaged)).message).toMatch(/levels\[1\]\.delays should be a list/);
    expect(root.value).toEqual({ a: 'y' });
  });

  test('and a hook, a callback or a canExit that throws does not stop the switch or the frame', () => {
    const { machine, calls } = kit();
    const fail = vi.fn(() => {
      throw new Error('mine');
    });
    const root = machine('a b', {
      a: { does: { onExit: fail } },
      b: { child: machine('x', { x: { does: { onEnter: fail } } }), canExit: fail },
    });
    root.AddTransition('a', 'b', null, { onTransition: fail, afterTransition: fail });
    root.AddTransition('b', 'a', null);
    root.Init();
    expect([0, 1].map(() => thrown(() => root.Update()).message)).toEqual(['mine', 'mine']);
    expect([calls(), fail.mock.calls.length]).toEqual(['+a -a +b +x =b =x =b =x', 6]);
  });
});
