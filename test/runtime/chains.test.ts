import { Crowd, FrameLoop, Runner, State, StateMachine } from 'framechart';
import * as handrolled from 'framechart/handrolled';
import { describe, expect, test } from 'vitest';
import { assign, enqueueActions, raise } from 'xstate';
import { chart, codeOf, thrown } from '../support/calls.js';

const count = assign({ n: ({ context }) => context.n + 1 });
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

describe('many events from one cause are no cycle', () => {
  test('1,500 members each tell the match that ticks them of their death', () => {
    const crowd = new Crowd(
      chart({
        initial: 'alive',
        states: { alive: { on: { frame: 'dead' } }, dead: { entry: () => match.send({ type: 'died' }) } },
      }),
    );
    times(1500, () => crowd.add({}));
    const match = new Runner(chart({ meta: { onStay: () => crowd.FSMRun() }, on: { died: { actions: count } } }), {
      input: { n: 0 },
    });
    match.FSMRun();
    expect(match.context.n).toBe(1500);
  });

  test.each([
    ['sent', ({ self }) => times(1500, () => self.send({ type: 'died' }))],
    ['raised', enqueueActions(({ enqueue }) => times(1500, () => enqueue.raise({ type: 'died' })))],
    ['set as timers', times(1500, () => raise({ type: 'died' }, { delay: 0 }))],
  ])('1,500 are %s by one action, and each brings on another', (_, actions) => {
    const on = { blast: { actions }, died: { actions: raise({ type: 'score' }) }, score: { actions: count } };
    const runner = new Runner(chart({ on }), { input: { n: 0 } });
    runner.send({ type: 'blast' });
    runner.FSMRun();
    expect(runner.context.n).toBe(1500);
  });

  test('a timer sets 1,500 with no delay, and each of those sets another', () => {
    const soon = (type) => raise({ type }, { delay: 0 });
    const after = { 100: { actions: times(1500, () => soon('died')) } };
    const on = { died: { actions: soon('score') }, score: { actions: count } };
    const runner = new Runner(chart({ after, on }), { input: { n: 0 } });
    runner.FSMRun(0.1);
    expect(runner.context.n).toBe(1500);
  });

  test.each([
    ['on XState', StateMachine],
    ['hand-rolled', handrolled.StateMachine],
  ])('a StateMachine %s takes 1,500 SetStates from one OnUpdate', (_, Machine) => {
    const machine = new Machine();
    let entries = 0;
    machine.AddState(0, Object.assign(new State(null), { OnUpdate: () => times(1500, () => machine.SetState(1)) }));
    machine.AddState(1, Object.assign(new State(null), { OnEnter: () => entries++ }));
    machine.SetState(0);
    machine.Update();
    expect(entries).toBe(1500);
  });
});

describe('a cycle still ends', () => {
  test.each([
    ['sent events that branch', { actions: ({ self }) => times(2, () => self.send({ type: 'go' })) }],
    ['raised events that branch', { actions: times(2, () => raise({ type: 'go' })) }],
    ['a guard that sends', { guard: ({ context }) => context.owner.runner.send({ type: 'go' }) }],
  ])('of %s', (_, go) => {
    const owner = {};
    owner.runner = new Runner(chart({ on: { go, other: { actions: count } } }), { owner, input: { n: 0 } });
    expect(codeOf(() => owner.runner.send({ type: 'go' }))).toBe('TRANSITION_CYCLE');
    owner.runner.send({ type: 'other' });
    expect(owner.runner.context.n).toBe(1);
  });
});

describe('a long line of machines', () => {
  test('passes on an OnAction', () => {
    let heard = 0;
    const machines = times(1500, (index) => {
      const machine = new StateMachine();
      const passOn = (name) => ++heard && machines[index + 1]?.OnAction(name);
      machine.AddState(0, Object.assign(new State(null), { OnAction: passOn }));
      machine.SetState(0);
      return machine;
    });
    machines[0].OnAction('alarm');
    expect(heard).toBe(1500);
  });

  const pass = ({ context }) => context.owner.pass();
  const guard = chart({
    initial: 'calm',
    exit: pass,
    states: { calm: { on: { alert: 'alerted', frame: 'alerted' } }, alerted: { entry: pass } },
  });
  const lineOf = (length, make, tell) => {
    const line = times(length, (index) => make({ pass: () => line[index + 1] && tell(line[index + 1]) }));
    return line;
  };
  const runner = (owner) => new Runner(guard, { owner });
  const crowd = new Crowd(guard);

  test.each([
    ['Runners', runner, (next) => next.send({ type: 'alert' })],
    ['actors', runner, (next) => next.actor.send({ type: 'alert' })],
    ['members', (owner) => crowd.add(owner), (next) => next.send({ type: 'alert' })],
  ])('of 5,000 %s, each alerting the next from its entry action, is all alerted', (_, make, tell) => {
    const line = lineOf(5000, make, tell);
    tell(line[0]);
    expect(line.filter((each) => each.curState === 'alerted')).toHaveLength(5000);
  });

  test('stops, each from the exit action of the one before', () => {
    const line = lineOf(5000, runner, (next) => next.stop());
    line[0].stop();
    expect(line.filter((each) => each.getSnapshot().status === 'stopped')).toHaveLength(5000);
  });

  test('gives its first error to the first sender', () => {
    const error = new Error('far down');
    const line = lineOf(1000, runner, (next) => {
      next.send({ type: 'alert' });
      if (next === line[900]) throw error;
    });
    expect(thrown(() => line[0].send({ type: 'alert' }))).toBe(error);
    expect(line[999].curState).toBe('alerted');
  });

  test("has none wedged after running each other's frames until the stack overflows", () => {
    let isPassing = true;
    const line = lineOf(20_000, runner, (next) => isPassing && next.FSMRun());
    expect(thrown(() => line[0].FSMRun())).toBeInstanceOf(RangeError);
    isPassing = false;
    for (const each of line) each.FSMRun();
    expect(line.filter((each) => each.curState === 'alerted')).toHaveLength(20_000);
  });
});

test('a FrameLoop takes 200,000 machines, and runs one that is added during a frame', () => {
  let updates = 0;
  const loop = new FrameLoop({ update: () => loop.add({ update: () => updates++ }) });
  const machines = times(200_000, () => ({ update: () => updates++ }));
  for (const machine of machines) loop.add(machine);
  loop.advance(0.001);
  for (const machine of machines) loop.remove(machine);
  loop.advance(0.001);
  expect(updates).toBe(200_001);
});
