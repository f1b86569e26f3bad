import { readFileSync } from 'node:fs';
import { Crowd, FramechartError, FSM, Runner, StateBase } from 'framechart';
import { Object3D } from 'three';
import { describe, expect, test } from 'vitest';
import { createMachine, fromCallback } from 'xstate';
import { chart, codeOf, recorder, seeded, thrown } from '../support/calls.js';
import { guardChart, guardFsm, guardStateMachine } from './guard.js';

const fixture = (name) =>
  JSON.parse(readFileSync(new URL(`../fixtures/saves/${name}.v1.json`, import.meta.url), 'utf8'));
const guard = (gained?) => new Runner(guardChart(gained), { owner: [], input: { alerts: 0 } });
const member = (gained?) => new Crowd(guardChart(gained)).add([], { alerts: 0 });

describe.each([
  ['a Runner', guard],
  ['a crowd member', member],
])('%s', (_, make) => {
  test('opens the version 1 save, whole and with no hook', () => {
    const machine = make();
    const { owner } = machine.context;
    machine.restore(fixture('runner'));
    expect([machine.value, machine.timeInState, machine.nextState, owner]).toEqual([
      { legs: 'alert', voice: 'quiet' },
      0.25,
      'quiet',
      [],
    ]);
    expect(machine.context).toEqual({ owner, alerts: 1, bag: { items: ['key'] } });
    machine.FSMRun(0.24);
    expect(owner).toEqual([]);
    machine.FSMRun(0.01);
    expect(owner).toEqual(['loud']);
    machine.FSMRun(1.5);
    expect([machine.value.legs, owner]).toEqual([{ patrol: 'west' }, ['loud', 'calm', 'west']]);
  });

  test('opens it in a chart that has gained a sibling, a child, a region and their timers', () => {
    const machine = make(({ legs, voice }) => ({
      eyes: { initial: 'open', states: { open: { after: { 100: 'shut' } }, shut: {} } },
      legs: {
        ...legs,
        states: { asleep: {}, ...legs.states, alert: { ...legs.states.alert, initial: 'look', states: { look: {} } } },
      },
      voice,
    }));
    machine.restore(fixture('runner'));
    expect(machine.value).toEqual({ eyes: 'open', legs: { alert: 'look' }, voice: 'quiet' });
    machine.FSMRun(1.75);
    expect(machine.value).toEqual({ eyes: 'shut', legs: { patrol: 'west' }, voice: 'loud' });
  });

  const changed = (change) => {
    const saved = fixture('runner');
    change(saved);
    return saved;
  };
  const nest = (depth) => Array.from({ length: depth }).reduce((inner) => [inner], 0);

  test.each([
    ['text', JSON.stringify(fixture('runner')), 'parse text first'],
    ['nothing', undefined, 'it is undefined'],
    ['a newer version', { version: 2 }, 'version 2 needs a newer framechart'],
    ['no version', {}, 'no version'],
    [
      'a state that is gone',
      changed((saved) => {
        saved.states.at(-1).path = ['legs', 'dance'];
      }),
      '"legs.dance" is gone (there are "patrol", "alert")',
    ],
    [
      'two siblings',
      changed((saved) => saved.states.push({ path: ['voice', 'loud'], time: [0, 0] })),
      'beside its sibling',
    ],
    [
      'a timer that is gone',
      changed((saved) => {
        saved.timers[1].event.type = 'xstate.after.5.guard';
      }),
      'no active state has the timer',
    ],
    [
      'a negative time',
      changed((saved) => {
        saved.timers[0].remaining = [-4, 0];
      }),
      '"timers" field',
    ],
    [
      'a stray history',
      changed((saved) => {
        saved.history[0].states = [['voice', 'loud']];
      }),
      'history of "legs.patrol.last"',
    ],
    [
      'a request that is gone',
      changed((saved) => {
        saved.nextState = 'dance';
      }),
      'nextState, "dance", is gone',
    ],
    [
      'deep nesting',
      changed((saved) => {
        saved.context.deep = nest(50_000);
      }),
      'nested over 100 deep',
    ],
    [
      'too many values',
      changed((saved) => {
        saved.context.wide = Array(1_000_001).fill(0);
      }),
      'over 1,000,000 values',
    ],
  ])('refuses %s with the cause, and nothing changes', (_, saved, cause) => {
    const machine = make();
    machine.FSMRun(0.5);
    const before = machine.save();
    const error = thrown(() => machine.restore(saved));
    expect([error.code, machine.save()]).toEqual(['BAD_SAVE', before]);
    expect(error.message).toContain(cause);
    machine.FSMRun(0.5);
    expect(machine.curState).toBe('west');
  });

  test('shares nothing with its saves, keeps its subscribers, and comes back from a stop', () => {
    const machine = make();
    const seen = [];
    machine.subscribe(({ value }) => seen.push(value.voice));
    const saved = fixture('runner');
    machine.stop();
    machine.restore(saved);
    saved.context.bag.items.pop();
    machine.save().context.bag.items.pop();
    machine.FSMRun(0.25);
    expect([seen, machine.context.bag.items]).toEqual([['quiet', 'loud'], ['key']]);
  });

  test('restores a stopped machine as stopped', () => {
    const [stopped, machine] = [make(), make()];
    stopped.stop();
    machine.restore(stopped.save());
    machine.FSMRun(1);
    expect([machine.curState, machine.getSnapshot().status]).toEqual(['east', 'stopped']);
  });
});

test('an FSM opens its version 1 save, with the pending request and its arguments, after gaining a state', () => {
  const calls = [];
  const fsm = guardFsm(calls);
  fsm.AddState(9, new StateBase(9, null));
  fsm.restore(fixture('fsm'));
  expect([fsm.curState, fsm.timeInState, calls]).toEqual(['a.b', 0.5, []]);
  fsm.FSMRun();
  expect(calls).toEqual(['exit a.b', 'enter 2 fast,3']);
});

test('a StateMachine that was never started opens its version 1 save', () => {
  const calls = [];
  const machine = guardStateMachine(calls);
  const unstarted = machine.save();
  machine.restore(fixture('state-machine'));
  expect([machine.curState, machine.timeInState, calls]).toEqual([1, 0.25, []]);
  machine.Update();
  machine.Update(1);
  expect(calls).toEqual(['exit 1', 'enter 0', 'exit 0', 'enter 1']);
  machine.restore(unstarted);
  expect([machine.curState, codeOf(() => machine.Update())]).toEqual([null, 'NOT_STARTED']);
});

test('a scene node may be the owner, and is refused anywhere else, by its path', () => {
  const owner = new Object3D().add(new Object3D());
  const runner = new Runner(chart({}), { owner });
  runner.restore(runner.save());
  expect([runner.save().context, runner.context.owner === owner]).toEqual([{}, true]);
  const error = thrown(() => new Runner(chart({}), { input: { foes: [owner] } }).save());
  expect([error.code, error.message]).toEqual([
    'UNSAVABLE',
    expect.stringContaining('context.foes.0 is an instance of Object3D'),
  ]);
});

test('a restore starts invoked callbacks afresh, while the machine that invokes them keeps its time', () => {
  const { log, take } = recorder();
  const child = createMachine({
    invoke: { src: fromCallback(() => log('start', log('stop'))()) },
    after: { 1000: { actions: log('ring') } },
  });
  const runner = new Runner(chart({ invoke: { src: child } }));
  runner.FSMRun(0.75);
  runner.restore(runner.save());
  runner.FSMRun(0.125);
  expect(take()).toEqual(['start', 'stop', 'start']);
  runner.FSMRun(0.125);
  expect(take()).toEqual(['ring']);
});

test.each([
  ['runner', guard],
  ['runner', member],
  ['fsm', () => guardFsm([])],
  ['state-machine', () => guardStateMachine([])],
])('a mutated %s save is refused whole, or gives a machine that runs', (name, make) => {
  const { pick, below, chance } = seeded(8);
  const junk = [
    null,
    0,
    -1,
    1e300,
    0.5,
    '',
    'x',
    'done',
    'stopped',
    '__proto__',
    'constructor',
    'legs',
    'last',
    true,
    [],
    {},
    [[]],
    ['voice'],
  ];
  const places = (value) =>
    Object.keys(value).flatMap((key) => [
      [value, key],
      ...(value[key] && typeof value[key] === 'object' ? places(value[key]) : []),
    ]);
  const outcomes = { refused: 0, opened: 0 };
  for (let round = 0; round < 600; round++) {
    const saved = fixture(name);
    for (let count = 1 + below(2); count > 0; count--) {
      const [holder, key] = pick(places(saved));
      const [otherHolder, otherKey] = pick(places(saved));
      const value = structuredClone(chance(0.3) ? otherHolder[otherKey] : pick(junk));
      if (chance(0.15)) delete holder[key];
      else if (chance(0.1))
        Object.defineProperty(holder, '__proto__', {
          value: { polluted: true },
          enumerable: true,
          configurable: true,
          writable: true,
        });
      else holder[key] = value;
    }
    const machine = make();
    const before = machine.save();
    try {
      machine.restore(JSON.parse(JSON.stringify(saved)));
    } catch (error) {
      expect(error).toBeInstanceOf(FramechartError);
      expect([error.code, machine.save()]).toEqual(['BAD_SAVE', before]);
      outcomes.refused++;
      continue;
    }
    outcomes.opened++;
    if (machine.curState !== null) machine.FSMRun(3);
    make().restore(machine.save());
    expect(machine.context.polluted).toBeUndefined();
  }
  expect({}.polluted).toBeUndefined();
  expect(Math.min(outcomes.refused, outcomes.opened)).toBeGreaterThan(20);
});

describe('a restored invoke', () => {
  const chasing = (started) =>
    new Runner(
      chart({
        initial: 'a',
        states: {
          a: { on: { chase: 'b' } },
          b: {
            on: { hello: 'c' },
            invoke: {
              id: 'chase',
              input: ({ event, context }) => [event.target.id, context.owner],
              src: fromCallback(({ input, sendBack }) => started(input, sendBack)),
            },
          },
          c: {},
        },
      }),
      { owner: started },
    );

  test('gets its input from the event that started it, and what it sends waits for the next frame', () => {
    const first = chasing(() => {});
    first.send({ type: 'chase', target: { id: 7 } });
    const inputs = [];
    const started = (input, sendBack) => {
      inputs.push(input);
      sendBack({ type: 'hello' });
    };
    const second = chasing(started);
    second.restore(JSON.parse(JSON.stringify(first.save())));
    expect([inputs, second.curState, second.save()]).toEqual([[[7, started]], 'b', first.save()]);
    second.FSMRun();
    expect(second.curState).toBe('c');
  });

  test('whose input cannot be worked out again refuses the save whole', () => {
    const [first, second] = [chasing(() => {}), chasing(() => {})];
    first.send({ type: 'chase', target: new Object3D() });
    expect(thrown(() => second.restore(first.save())).message).toContain('the input of "chase" threw');
    expect(second.curState).toBe('a');
  });
});

test("a subscriber's save keeps the events that were waiting", () => {
  const machine = chart({
    initial: 'a',
    states: {
      a: { on: { frame: 'b' } },
      b: { entry: ({ self }) => self.send({ type: 'on' }), on: { on: 'c' } },
      c: {},
    },
  });
  const [first, second] = [new Runner(machine), new Runner(machine)];
  const saves = [];
  first.subscribe(() => saves.push(first.save()));
  first.FSMRun();
  second.restore(saves[0]);
  expect(second.curState).toBe('b');
  second.FSMRun();
  expect(second.curState).toBe('c');
});

test("an FSM's save finds its state by id, whatever the keys and names have become", () => {
  const make = (ids, options?) => {
    const fsm = new FSM(ids[0], options);
    for (const id of ids) fsm.AddState(id, new StateBase(id, null));
    return fsm;
  };
  const reordered = make(['a_b', 'a.b']);
  reordered.restore(make(['a.b', 'a_b']).save());
  const named = make([1, 2], { names: { 1: 'idle', 2: 'move' } });
  named.restore(make([2, 1]).save());
  expect([reordered.curState, named.curState, named.value]).toEqual(['a.b', 2, 'move']);
  expect(codeOf(() => make(['a_b']).restore(make(['a.b']).save()))).toBe('BAD_SAVE');
});

describe('states with names that XState or JavaScript reads specially', () => {
  const named = (key) =>
    createMachine({
      initial: 'first',
      states: {
        first: { on: { go: '#odd' } },
        [key]: { id: 'odd', initial: key, states: { [key]: { after: { 1000: '#last' } } } },
        last: { id: 'last' },
      },
    });

  test.each(['#x', 'a.b', 'constructor', '*'])('%s is saved and restored', (key) => {
    const [first, second] = [new Runner(named(key)), new Crowd(named(key)).add({})];
    first.send({ type: 'go' });
    first.FSMRun(0.5);
    second.restore(JSON.parse(JSON.stringify(first.save())));
    expect(second.value).toEqual({ [key]: key });
    second.FSMRun(0.5);
    expect(second.curState).toBe('last');
  });

  test('__proto__, which XState loses, is refused at the start', () => {
    expect(thrown(() => new Runner(named('__proto__'))).message).toContain('"__proto__". Rename it.');
  });

  test.each(['__proto__', '#x'])('%s is saved and restored in an FSM', (id) => {
    const [first, second] = [new FSM(id), new FSM('other')];
    for (const fsm of [first, second]) for (const each of [id, 'other']) fsm.AddState(each, new StateBase(each, null));
    second.restore(JSON.parse(JSON.stringify(first.save())));
    expect(second.curState).toBe(id);
  });
});
