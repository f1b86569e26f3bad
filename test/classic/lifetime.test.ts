import * as adapter from 'framechart';
import * as handrolled from 'framechart/handrolled';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { chart, codeOf } from '../support/calls.js';

const { Condition, FSM, Runner, State, StateBase, StateMachine } = adapter;

afterEach(() => vi.restoreAllMocks());

function heap() {
  gc();
  gc();
  return process.memoryUsage().heapUsed;
}

function ring(machine, size = 6) {
  for (let key = 0; key < size; key++) {
    machine.AddState(key, new State(null)).AddTransition((key + 1) % size, new Condition(() => true));
  }
  return machine;
}

describe('a machine that gains a state before each of 200 frames switches to it, and keeps little', () => {
  test('an FSM', () => {
    const before = heap();
    const fsm = new FSM(1);
    for (let id = 1; id <= 200; id++) {
      fsm.AddState(id, new StateBase(id, null));
      fsm.nextState = id;
      fsm.FSMRun();
      expect(fsm.curState).toBe(id);
      if (id % 10 === 0) expect(fsm.matches(`${id}`)).toBe(true);
    }
    expect(heap() - before).toBeLessThan(1e7);
    expect([fsm.value, Object.keys(fsm.machine.states).length]).toEqual(['200', 200]);
  });

  test('a StateMachine', () => {
    const before = heap();
    const machine = ring(new StateMachine(), 1);
    machine.AddState(1, new State(null));
    machine.SetState(1);
    for (let key = 2; key <= 200; key++) {
      machine.AddState(key, new State(null));
      machine.AddTransition(key - 1, key, new Condition(() => true));
      machine.Update();
      expect(machine.curState).toBe(key);
    }
    machine.stop();
    expect(heap() - before).toBeLessThan(1e7);
  });
});

test('a StateMachine that gains a transition from any state before each of 60 frames takes the new one', () => {
  const machine = ring(new StateMachine(), 1);
  machine.SetState(0);
  let wanted = 0;
  for (let key = 1; key <= 60; key++) {
    machine.AddState(key, new State(null));
    machine.AddAnyTransition(key, new Condition(() => wanted === key));
    wanted = key;
    machine.Update();
    expect(machine.curState).toBe(key);
  }
});

test('a hook sees the whole chart while the states are changing', () => {
  const seen = [];
  const fsm = new FSM('a');
  const add = (id) => {
    const look = () => seen.push([fsm.value, Object.keys(fsm.machine.states).join(''), fsm.actor.getSnapshot().value]);
    fsm.AddState(id, Object.assign(new StateBase(id, null), { OnEnter: look }));
  };
  for (const id of 'abc') add(id);
  fsm.FSMRun();
  add('d');
  fsm.nextState = 'd';
  fsm.FSMRun();
  expect([seen, fsm.actor.getSnapshot().value]).toEqual([[['a', 'abcd', 'a']], 'd']);
});

test('a hook can buffer a request while the states are changing', () => {
  const fsm = new FSM(1);
  const buffer = () => fsm.curState === 3 && fsm.bufferRequest(1, 1);
  const add = (id) => fsm.AddState(id, Object.assign(new StateBase(id, null), { OnEnter: buffer }));
  [1, 2].forEach(add);
  fsm.FSMRun();
  [3, 4].forEach(add);
  fsm.nextState = 3;
  fsm.FSMRun();
  fsm.FSMRun();
  expect(fsm.curState).toBe(1);
});

test('1,000 machines of one shape share a chart, whatever their names, and each shows its own', () => {
  const before = heap();
  const machines = Array.from({ length: 1000 }, (_, index) => {
    const machine = ring(new StateMachine({ name: `orc ${index}` }));
    machine.SetState(0);
    machine.subscribe(() => {});
    machine.Update();
    return machine;
  });
  expect(heap() - before).toBeLessThan(8e6);
  const [, second] = machines;
  expect([
    second.machine.id,
    second.machine.states[1].id,
    second.actor.logic.id,
    second.getSnapshot().machine.id,
  ]).toEqual(['orc 1', 'orc 1.1', 'orc 1', 'orc 1']);
  expect(Object.keys(second.getSnapshot().getMeta())).toEqual(['orc 1.1']);
});

test('a StateMachine that has not started is in no state, and takes no transition', () => {
  const machine = ring(new StateMachine());
  machine.send({ type: 'frame' });
  expect([machine.curState, machine.value, machine.matches('0'), machine.actor.getSnapshot().value]).toEqual([
    null,
    {},
    false,
    {},
  ]);
  expect(codeOf(() => new StateMachine().FixedUpdate())).toBe('NOT_STARTED');
  machine.SetState(2);
  expect(machine.actor.getSnapshot().value).toBe('2');
});

describe('a stopped machine warns once of what it ignores', () => {
  const request = (machine) => {
    machine.nextState = 1;
  };
  test.each([
    ...[adapter, handrolled].flatMap((classes) => [
      ['SetState(1)', () => ring(new classes.StateMachine()), (machine) => machine.SetState(1)],
      ['nextState', () => ring(new classes.StateMachine()), request],
      ['nextState', () => new classes.FSM(2), (fsm) => fsm.request(1)],
    ]),
    ['nextState', () => new Runner(chart({})), request],
    ['the event "hit"', () => new Runner(chart({})), (runner) => runner.send({ type: 'hit' })],
  ])('%s', (what, make, call) => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    const machine = make();
    const { curState } = machine;
    machine.stop();
    call(machine);
    call(machine);
    machine.FSMRun();
    expect([warn.mock.calls, machine.curState]).toEqual([
      [[expect.stringContaining(`has stopped, so ${what} does nothing`)]],
      curState,
    ]);
  });
});

describe.each([
  ['on XState', adapter],
  ['hand-rolled', handrolled],
])('%s', (_, classes) => {
  test('an FSM that its own OnStay stops does not count that frame', () => {
    const fsm = new classes.FSM(1);
    fsm.AddState(1, Object.assign(new StateBase(1, null), { OnStay: () => fsm.timeInState > 0 && fsm.stop() }));
    fsm.FSMRun(0.25);
    fsm.FSMRun(0.5);
    expect(fsm.timeInState).toBe(0.25);
  });

  test('machines that run one another until the stack overflows all work on', () => {
    let isChained = true;
    const machines = Array.from({ length: 8000 }, (_, index) => {
      const machine = new classes.StateMachine();
      const runNext = () => isChained && machines[index + 1]?.Update();
      machine.AddState(0, Object.assign(new State(null), { OnUpdate: runNext }));
      machine.SetState(0);
      return machine;
    });
    expect(() => machines[0].Update()).toThrow(RangeError);
    isChained = false;
    for (const machine of machines) machine.Update(1);
    expect(machines.filter(({ timeInState }) => timeInState !== 1)).toEqual([]);
  });

  test('a state with a hundred transitions tries them in order, and one that a condition adds waits a frame', () => {
    const machine = new classes.StateMachine();
    const [node] = [0, 1, 2].map((key) => machine.AddState(key, new State(null)));
    const asked = [];
    const ask = (index) => {
      if (asked.push(index) === 100) node.AddTransition(2, new Condition(() => true));
      return false;
    };
    for (let index = 0; index < 100; index++) node.AddTransition(1, new Condition(() => ask(index)));
    machine.SetState(0);
    machine.Update();
    expect([asked, machine.curState]).toEqual([Array.from({ length: 100 }, (_, index) => index), 0]);
    machine.Update();
    expect([machine.curState, node.Transitions.size]).toEqual([2, 101]);
  });
});

test('once the outermost machine has stopped, a child is in no state by any account', () => {
  const child = ring(new StateMachine());
  child.SetStartState(0);
  const root = new StateMachine();
  root.AddState('child', child);
  root.SetState('child');
  root.stop();
  expect([child.curState, child.value, child.matches('0'), root.curState]).toEqual([null, {}, false, 'child']);
});
