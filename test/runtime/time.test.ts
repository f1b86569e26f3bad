import { Crowd, Runner, timing } from 'framechart';
import { describe, expect, test } from 'vitest';
import { cancel, createMachine, raise } from 'xstate';
import { chart, recorder } from '../support/calls.js';

const onRunner = (machine) => {
  const runner = new Runner(machine);
  return [runner, runner];
};
const inCrowd = (machine) => {
  const crowd = new Crowd(machine);
  return [crowd.add(undefined), crowd];
};

function framesUntil([machine, driver], state, deltaTime) {
  let frames = 0;
  for (; !machine.matches(state); frames++) driver.FSMRun(deltaTime);
  return frames;
}

describe.each([
  ['a Runner', onRunner],
  ['a crowd member', inCrowd],
])('the clock of %s', (_, start) => {
  const waits = (delay) => chart({ initial: 'a', states: { a: { after: { [delay]: 'b' } }, b: {} } });

  test.each([10, 30, 49, 60, 75, 90, 120, 144, 165, 240])('takes exactly %i steps of that rate for 1000 ms', (rate) => {
    const running = start(waits(1000));
    expect(framesUntil(running, 'b', 1 / rate)).toBe(rate);
    expect(running[0].timeInState).toBe(0);
  });

  test('carries leftover time: one step of 2.5 s crosses two 1 s timers', () => {
    const [machine, driver] = start(
      chart({
        initial: 'a',
        states: { a: { after: { 1000: 'b' } }, b: { after: { 1000: 'c' } }, c: { after: { 1000: 'a' } } },
      }),
    );
    driver.FSMRun(2.5);
    expect([machine.curState, machine.timeInState]).toEqual(['c', 0.5]);
  });

  test('fires timers in deadline order, and ties in the order set', () => {
    const { log, take } = recorder();
    const at = (delay, name) => ({ after: { [delay]: { actions: log(name) } } });
    const [, driver] = start(
      chart({ type: 'parallel', states: { a: at(300, 'a'), b: at(100, 'b'), c: at(300, 'c'), d: at(200, 'd') } }),
    );
    driver.FSMRun(1);
    expect(take()).toEqual(['b', 'd', 'a', 'c']);
  });

  test.each([60, 144])('fires a ten-hour timer on its very frame at %i Hz', (rate) => {
    expect(framesUntil(start(waits(36_000_000)), 'b', 1 / rate)).toBe(36_000 * rate);
  });

  test('keeps a repeating timer on its frame for ten hours', () => {
    let laps = 0;
    const [, driver] = start(
      chart({
        initial: 'a',
        states: { a: { after: { 4100: { target: 'a', reenter: true, actions: () => laps++ } } } },
      }),
    );
    let misses = 0;
    for (let frame = 1; frame <= 36_000 * 60; frame++) {
      driver.FSMRun(1 / 60);
      if (laps !== Math.floor(frame / 246)) misses++;
    }
    expect([laps, misses]).toEqual([8780, 0]);
  });

  test('lets a guard see exactly one second after sixty steps, whenever the state began', () => {
    const running = start(
      chart({
        initial: 'a',
        states: {
          a: { on: { frame: 'b' } },
          b: { on: { frame: { guard: ({ event }) => timing(event).timeInState >= 1, target: 'c' } } },
          c: {},
        },
      }),
    );
    running[1].FSMRun(123.456);
    expect(framesUntil(running, 'c', 1 / 60)).toBe(60);
  });

  test('runs delayed events, which can be cancelled', () => {
    const machine = chart({
      initial: 'a',
      states: {
        a: {
          entry: raise({ type: 'ring' }, { delay: 500, id: 'bell' }),
          on: { ring: 'b', mute: { actions: cancel('bell') } },
        },
        b: {},
      },
    });
    expect(framesUntil(start(machine), 'b', 0.1)).toBe(5);
    const [muted, driver] = start(machine);
    muted.send({ type: 'mute' });
    driver.FSMRun(1);
    expect(muted.curState).toBe('a');
  });
});

test('an invoked child shares the clock, to the instant', () => {
  const child = createMachine({
    initial: 'a',
    states: {
      a: { after: { 1000: 'end' } },
      end: { type: 'final' },
    },
  });
  const runner = new Runner(
    chart({ initial: 'wait', states: { wait: { invoke: { src: child, onDone: 'done' } }, done: {} } }),
  );
  runner.FSMRun(0.75);
  expect(runner.curState).toBe('wait');
  runner.FSMRun(0.75);
  expect([runner.curState, runner.timeInState]).toEqual(['done', 0.5]);
});
