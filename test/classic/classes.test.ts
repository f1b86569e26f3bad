import * as adapter from 'framechart';
import * as handrolled from 'framechart/handrolled';
import { describe, expect, test } from 'vitest';
import { createActor } from 'xstate';
import { codeOf, recorder, thrown } from '../support/calls.js';

/** A state whose hooks are logged, and then do what `extra` says. */
function logged(state, name, push, extra = {}) {
  for (const hook of ['OnEnter', 'OnStay', 'OnUpdate', 'OnFixedUpdate', 'OnExit'].filter((each) => each in state)) {
    state[hook] = (...args) => {
      push(`${name}.${hook}(${args})`);
      extra[hook]?.();
    };
  }
  return state;
}

function fsmOf({ FSM, StateBase }, extras = {}, options?, ids = [1, 2, 3]) {
  const { push, take } = recorder();
  const fsm = new FSM(ids[0], options);
  const add = (id) => fsm.AddState(id, logged(new StateBase(id, null), id, push, extras[id]));
  ids.forEach(add);
  return { fsm, take, add };
}

function machineOf({ StateMachine, State, Condition }, extras = {}) {
  const { push, take, log } = recorder();
  const machine = new StateMachine();
  for (const key of [0, 1, 2]) machine.AddState(key, logged(new State(null), key, push, extras[key]));
  return { machine, take, when: (name, result) => new Condition(log(`${name}?`, result), name) };
}

describe.each([
  ['on XState', adapter],
  ['hand-rolled', handrolled],
])('%s', (_, classes) => {
  describe('an FSM', () => {
    test('gives OnStay the delta, and OnExit and OnEnter the arguments of that request alone', () => {
      const { fsm, take } = fsmOf(classes);
      fsm.request(2, 'x', 7);
      fsm.FSMRun(0.5);
      fsm.nextState = 1;
      fsm.FSMRun();
      expect(take()).toEqual([
        '1.OnStay(0.5)',
        '1.OnExit(x,7)',
        '2.OnEnter(x,7)',
        '2.OnStay(0)',
        '2.OnExit()',
        '1.OnEnter()',
      ]);
    });

    test('enters its first state when asked to, and keeps an earlier request', () => {
      const { fsm, take } = fsmOf(classes, {}, { enterInitial: true });
      fsm.nextState = 2;
      fsm.FSMRun();
      expect(take()).toEqual(['1.OnEnter()', '1.OnStay(0)', '1.OnExit()', '2.OnEnter()']);
    });

    test('refuses and clears an unknown nextState before OnExit', () => {
      const { fsm, take } = fsmOf(classes);
      fsm.nextState = 9;
      expect(thrown(() => fsm.FSMRun()).message).toBe(
        'Machine "FSM", state 1: there is no state 9. Use one of 1, 2, 3.',
      );
      fsm.FSMRun();
      expect([take(), fsm.nextState]).toEqual([['1.OnStay(0)', '1.OnStay(0)'], 0]);
    });

    test('refuses to remove the current state', () => {
      const { fsm, take } = fsmOf(classes);
      expect(codeOf(() => fsm.RemoveState(1))).toBe('STATE_IN_USE');
      fsm.FSMRun();
      expect(take()).toEqual(['1.OnStay(0)']);
    });

    test.each([9, 0])('reports a redirect to %i, and goes where it was going', (bad) => {
      const { fsm, take } = fsmOf(classes, {
        1: {
          OnExit: () => {
            fsm.nextState = bad;
          },
        },
      });
      fsm.nextState = 2;
      expect(codeOf(() => fsm.FSMRun())).toBe('UNKNOWN_STATE');
      fsm.FSMRun();
      expect(take()).toEqual(['1.OnStay(0)', '1.OnExit()', '2.OnEnter()', '2.OnStay(0)']);
    });

    test('follows a redirect to a state that OnExit has just added', () => {
      const { fsm, take, add } = fsmOf(classes, {
        1: {
          OnExit: () => {
            add(4);
            fsm.nextState = 4;
          },
        },
      });
      fsm.nextState = 2;
      fsm.FSMRun();
      expect([take(), fsm.curState]).toEqual([['1.OnStay(0)', '1.OnExit()', '4.OnEnter()'], 4]);
    });

    test('says so when its first state was never added, and works once it is', () => {
      const { push, take } = recorder();
      const fsm = new classes.FSM('idle');
      expect(codeOf(() => fsm.FSMRun())).toBe('UNKNOWN_STATE');
      fsm.AddState('idle', logged(new classes.StateBase('idle', null), 'idle', push));
      fsm.FSMRun();
      expect(take()).toEqual(['idle.OnStay(0)']);
    });

    test('refuses bad ids and states', () => {
      const { fsm } = fsmOf(classes);
      const attempts = [
        () => new classes.FSM(),
        () => fsm.AddState(Number.NaN, new classes.StateBase(1, null)),
        () => fsm.AddState(5, classes.StateBase),
      ];
      expect(attempts.map(codeOf)).toEqual(Array(3).fill('BAD_ARGUMENT'));
    });
  });

  describe('a StateMachine', () => {
    test('tries any-state transitions, nextState, then its own, in the order added, and updates the new state', () => {
      const { machine, take, when } = machineOf(classes);
      machine.AddAnyTransition(0, when('self', true));
      machine.AddAnyTransition(2, when('any', false));
      machine.AddTransition(0, 2, when('first', false));
      machine.AddTransition(0, 1, when('second', true));
      machine.AddTransition(0, 2, when('third', true));
      machine.SetState(0);
      machine.Update(0.5);
      machine.FixedUpdate(0.02);
      expect(take()).toEqual([
        '0.OnEnter()',
        'any?',
        'first?',
        'second?',
        '0.OnExit()',
        '1.OnEnter()',
        '1.OnUpdate(0.5)',
        '1.OnFixedUpdate(0.02)',
      ]);
      machine.nextState = 2;
      machine.FSMRun();
      expect([take(), machine.nextState]).toEqual([['self?', '1.OnExit()', '0.OnEnter()', '0.OnUpdate(0)'], null]);
    });

    test('takes 0 as a request, and re-enters when told to', () => {
      const { machine, take, when } = machineOf(classes);
      machine.SetState(1);
      machine.nextState = 0;
      machine.Update();
      machine.AddAnyTransition(0, when('again', true), { reenter: true });
      machine.Update();
      expect(take().slice(1)).toEqual([
        '1.OnExit()',
        '0.OnEnter()',
        '0.OnUpdate(0)',
        'again?',
        '0.OnExit()',
        '0.OnEnter()',
        '0.OnUpdate(0)',
      ]);
    });

    test('refuses a frame before SetState, an unknown key, a second AddState and a bare function', () => {
      const { machine, take } = machineOf(classes);
      const attempts = [
        () => machine.Update(),
        () => machine.SetState(7),
        () => machine.AddState(0, new classes.State(null)),
        () => machine.AddTransition(0, 1, () => true),
      ];
      expect(attempts.map(codeOf)).toEqual(['NOT_STARTED', 'UNKNOWN_STATE', 'DUPLICATE_STATE', 'BAD_ARGUMENT']);
      machine.SetState(0);
      machine.Update();
      expect(take()).toEqual(['0.OnEnter()', '0.OnUpdate(0)']);
    });

    test('ends a cycle of SetState calls, and works on', () => {
      const { machine, take } = machineOf(classes, {
        0: { OnEnter: () => machine.SetState(1) },
        1: { OnEnter: () => machine.SetState(0) },
      });
      expect(thrown(() => machine.SetState(0))).toMatchObject({
        code: 'TRANSITION_CYCLE',
        message: expect.stringMatching(/through "?[01]"?, "?[01]"?\./),
      });
      expect(take().filter((call) => call.includes('OnEnter'))).toHaveLength(1000);
      machine.Update();
      expect(take()).toEqual(['1.OnUpdate(0)']);
    });
  });
});

describe('XState is the engine', () => {
  test("an event sent to an FSM's actor runs the hooks and changes the state", () => {
    const { fsm, take } = fsmOf(adapter);
    fsm.actor.send({ type: 'next.3' });
    fsm.FSMRun();
    expect([take(), fsm.curState]).toEqual([['1.OnExit()', '3.OnEnter()', '3.OnStay(0)'], 3]);
  });

  test('the hooks run as its actions, and a redirect is one step to those who watch', () => {
    const { fsm } = fsmOf(adapter, {
      1: {
        OnExit: () => {
          fsm.nextState = 3;
        },
      },
    });
    const seen = [];
    fsm.actor.system.inspect(({ type, action }) => type === '@xstate.action' && seen.push(action.type));
    fsm.actor.subscribe(({ value }) => seen.push(value));
    fsm.nextState = 2;
    fsm.FSMRun();
    expect([...new Set(seen)]).toEqual(['OnExit', 'OnEnter', '3']);
  });

  test("a StateMachine's conditions are its guards, by their labels", () => {
    const { machine, take, when } = machineOf(adapter);
    machine.AddTransition(0, 1, when('is near', true));
    machine.SetState(0);
    machine.actor.send({ type: 'frame' });
    expect(take()).toEqual(['0.OnEnter()', 'is near?', '0.OnExit()', '1.OnEnter()']);
    expect(machine.machine.config.states[0].on.frame).toMatchObject([{ guard: { type: 'is near' }, target: '1' }]);
  });

  test('a change to the states runs no hook, and the actor and all subscribers stay', () => {
    const { fsm, take, add } = fsmOf(adapter);
    const seen = [];
    fsm.subscribe(({ value }) => seen.push(value));
    const before = fsm.actor;
    before.subscribe(({ value }) => seen.push(`actor ${value}`));
    add(4);
    expect([fsm.actor === before, '4' in before.logic.states]).toEqual([true, true]);
    expect(take()).toEqual([]);
    fsm.nextState = 4;
    fsm.FSMRun();
    expect(seen).toEqual(['actor 4', '4']);
  });

  test('names show in the chart, any string is an id, and one shape is one machine', () => {
    const named = fsmOf(adapter, {}, { names: { 1: 'idle', 2: 'move', idle: 1, move: 2 } }).fsm;
    expect([Object.keys(named.machine.states).sort(), named.value, named.curState]).toEqual([
      ['3', 'idle', 'move'],
      'idle',
      1,
    ]);
    const ids = ['a.b', 'a_b', '#x', '__proto__', 'toString', '', '*', '待机'];
    const { fsm } = fsmOf(adapter, {}, {}, ids);
    for (const id of [...ids].reverse()) {
      fsm.nextState = id;
      fsm.FSMRun();
      const node = fsm.machine.states[fsm.value];
      expect([fsm.curState, node.meta.label ?? node.key]).toEqual([id, id]);
    }
    expect(fsmOf(adapter).fsm.machine).toBe(fsmOf(adapter).fsm.machine);
  });

  test("the machine runs by itself in XState's own tools", () => {
    const actor = createActor(fsmOf(adapter).fsm.machine).start();
    actor.send({ type: 'next.2' });
    expect(actor.getSnapshot().value).toBe('2');
  });
});
