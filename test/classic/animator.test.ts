import * as adapter from 'framechart';
import * as handrolled from 'framechart/handrolled';
import { toSvg } from 'framechart/inspect';
import { Animator } from 'framechart/three';
import { describe, expect, test } from 'vitest';
import { codeOf, seeded, thrown } from '../support/calls.js';
import { clips, makeModel, state } from '../three/rig.js';

const { Condition, clipPast, FrameLoop, FSM, State, StateBase, StateMachine } = adapter;

const controller = {
  version: 1,
  parameters: { rage: { type: 'float' } },
  layers: [
    {
      name: 'Base',
      states: [state('A'), state('B'), { ...state('Ramp'), events: [{ at: 0.5, name: 'hit', argument: 7 }] }],
    },
  ],
};

const kinds = {
  'an FSM': { make: (options) => new FSM('idle', options), blank: (id) => new StateBase(id, null), start() {} },
  'a StateMachine': {
    make: (options) => new StateMachine(options),
    blank: () => new State(null),
    start: (machine) => machine.SetState('idle'),
  },
};

function game(kind, fields = {}) {
  const { model } = makeModel();
  const animator = new Animator(model, clips, controller);
  const machine = kind.make({ animator });
  const heard = [];
  const add = (id, own) => machine.AddState(id, Object.assign(kind.blank(id), own, fields[id]));
  add('idle', { meta: { play: { state: 'A', fade: 0.4 } } });
  add('attack', {
    meta: { play: { state: 'Ramp', loop: false } },
    OnClip(name, { argument }) {
      heard.push([name, argument, machine.timeInState]);
      if (name === 'end') machine.nextState = 'idle';
    },
  });
  kind.start(machine);
  const attack = () => {
    machine.nextState = 'attack';
    machine.FSMRun(0);
  };
  return { machine, animator, heard, add, attack, x: () => model.getObjectByName('hips').position.x };
}

describe.each(Object.entries(kinds))('%s with an animator', (_, kind) => {
  test('plays its first state, and runs the animator once a frame, in a FrameLoop too', () => {
    const { machine, animator } = game(kind, { idle: { meta: { play: 'Ramp' } } });
    const loop = new FrameLoop();
    loop.add(machine);
    loop.add(animator);
    loop.advance(0.05);
    expect(animator.current()).toMatchObject({ name: 'Ramp', normalizedTime: expect.closeTo(0.05) });
  });

  test('tells a state of its events at their instants, and leaves it as its clip ends, with the leftover time', () => {
    const { machine, animator, heard, attack } = game(kind);
    attack();
    machine.FSMRun(1.25);
    expect(heard).toEqual([
      ['hit', 7, expect.closeTo(0.5)],
      ['end', undefined, expect.closeTo(1)],
    ]);
    expect([machine.curState, machine.timeInState, animator.current().name]).toEqual(['idle', 0.25, 'A']);
  });

  test('lets the request of OnClip take the place of one from earlier in the frame', () => {
    const { machine, add, attack } = game(kind);
    add('flee', {});
    attack();
    machine.nextState = 'flee';
    machine.FSMRun(1.25);
    machine.FSMRun(0);
    expect(machine.curState).toBe('idle');
  });

  test('does not tell a state of the clip that it has taken over from', () => {
    const heard = [];
    const { machine, attack } = game(kind, { idle: { OnClip: (name) => heard.push(name) } });
    attack();
    machine.FSMRun(0.4);
    machine.nextState = 'idle';
    machine.FSMRun(0);
    machine.FSMRun(0.3);
    expect([machine.curState, heard]).toEqual(['idle', []]);
  });

  test("sets parameters on entry, with each machine's own functions", () => {
    const games = [2, 3].map((rage) => game(kind, { idle: { meta: { set: { rage: () => rage } } } }));
    for (const { machine } of games) machine.FSMRun(0);
    expect(games.map(({ animator }) => animator.getFloat('rage'))).toEqual([2, 3]);
    expect(games[0].machine.machine).toBe(games[1].machine.machine);
  });

  test('plays on through a change to its states', () => {
    const { machine, heard, add, attack, x } = game(kind);
    attack();
    machine.FSMRun(0.25);
    add('flee', { meta: { play: 'B' } });
    machine.FSMRun(0.5);
    expect([x(), heard.length]).toEqual([expect.closeTo(0.75), 1]);
    machine.FSMRun(0.25);
    expect(machine.curState).toBe('idle');
  });

  test('restores the state and the pose from a save at any frame', () => {
    const random = seeded(5);
    const frames = Array.from({ length: 40 }, () => [random.next() * 0.3, random.chance(0.2)]);
    const play = ({ machine, x }, [deltaTime, attacks]) => {
      if (attacks) machine.nextState = 'attack';
      machine.FSMRun(deltaTime);
      return [machine.curState, machine.timeInState, x()];
    };
    const first = game(kind);
    const run = frames.map((frame) => ({ saved: JSON.stringify(first.machine.save()), seen: play(first, frame) }));
    for (const [from, { saved }] of run.entries()) {
      const second = game(kind);
      second.machine.restore(JSON.parse(saved));
      expect(frames.slice(from).map((frame) => play(second, frame))).toEqual(run.slice(from).map(({ seen }) => seen));
    }
  });

  test('refuses a state that names a clip which is not there, and does not add it', () => {
    const { add } = game(kind);
    expect(thrown(() => add('flee', { meta: { play: 'Rmap' } })).message).toMatch(/state "flee".*"Rmap"/);
    add('flee', {});
  });

  test('shows what each state plays', async () => {
    const { machine } = game(kind);
    expect((await toSvg(machine)).replace(/<.*?>/g, '')).toMatch(/play \/ ?Ramp \(once\)/);
  });

  test("leaves a class's own meta and OnClip alone if it has no animator", () => {
    const machine = kind.make({});
    const meta = { play: { nested: 1n }, set: 'mine' };
    machine.AddState('idle', Object.assign(kind.blank('idle'), { meta, OnClip: 3 }));
    kind.start(machine);
    machine.FSMRun(1);
    expect([machine.timeInState, machine.machine.states.idle.meta.play]).toEqual([1, undefined]);
  });
});

test('an FSM does not play a state that its OnExit sends the switch past', () => {
  const redirect = () => {
    machine.nextState = 'flee';
  };
  const { machine, animator, add, attack } = game(kinds['an FSM'], {
    idle: { OnExit: redirect },
    attack: { meta: { play: 'Ramp', set: { rage: 9 } } },
  });
  add('flee', { meta: { play: 'B' } });
  attack();
  expect([machine.curState, animator.current().name, animator.getFloat('rage')]).toEqual(['flee', 'B', 0]);
});

test("a StateMachine's condition can ask how far its clip has got", () => {
  const { machine, attack } = game(kinds['a StateMachine']);
  machine.AddTransition('attack', 'idle', new Condition(clipPast(0.6)));
  attack();
  machine.Update(0.5);
  expect(machine.curState).toBe('attack');
  machine.Update(0.1);
  expect(machine.curState).toBe('idle');
});

test("a condition on a child machine goes by the clip of that machine's active state", () => {
  const { machine } = game(kinds['a StateMachine']);
  const combo = new StateMachine();
  combo.AddState('chop', Object.assign(new State(null), { meta: { play: 'Ramp' } }));
  combo.SetStartState('chop');
  machine.AddState('combo', combo);
  machine.AddTransition('combo', 'idle', new Condition(clipPast(0.6)));
  machine.SetState('combo');
  machine.Update(0.5);
  expect(machine.curState).toBe('combo');
  machine.Update(0.1);
  expect(machine.curState).toBe('idle');
});

test("a condition from any state goes by the active state's clip", () => {
  const { machine, attack } = game(kinds['a StateMachine']);
  machine.AddAnyTransition('idle', new Condition(clipPast(0.6)));
  attack();
  machine.Update(0.5);
  expect(machine.curState).toBe('attack');
  machine.Update(0.1);
  expect(machine.curState).toBe('idle');
});

test.each([adapter, handrolled])('a generator as the hook of every frame is refused', (classes) => {
  const hooks = { *OnStay() {}, async *OnUpdate() {} };
  const attempts = [
    () => new classes.FSM(1).AddState(1, Object.assign(new StateBase(1, null), hooks)),
    () => new classes.StateMachine().AddState(1, Object.assign(new State(null), hooks)),
  ];
  expect(attempts.map(codeOf)).toEqual(['BAD_STAY_ACTION', 'BAD_STAY_ACTION']);
  expect(thrown(attempts[0]).message).toMatch(/OnStay of state 1 is a generator.*fromCoroutine/);
});
