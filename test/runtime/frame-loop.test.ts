import { FrameLoop } from 'framechart';
import { afterEach, expect, test, vi } from 'vitest';
import { codeOf, recorder, thrown } from '../support/calls.js';

function loopWith(options = {}) {
  const { push, take } = recorder();
  const loop = new FrameLoop({
    fixedStep: 0.125,
    maxDelta: 1,
    fixedUpdate: (deltaTime) => push(`fixed ${deltaTime}`),
    update: (deltaTime) => push(`update ${deltaTime}`),
    render: (alpha) => push(`render ${alpha}`),
    ...options,
  });
  return { loop, take, push };
}

afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
});

test('it runs whole fixed steps, then the variable step, and carries the rest', () => {
  const { loop, take } = loopWith();
  loop.advance(0.3125);
  loop.advance(0.0625);
  expect(take()).toEqual([
    'fixed 0.125',
    'fixed 0.125',
    'update 0.3125',
    'render 0.5',
    'fixed 0.125',
    'update 0.0625',
    'render 0',
  ]);
});

test.each([30, 60, 144])('a minute at %i Hz is exactly 3,600 fixed steps', (rate) => {
  let steps = 0;
  const loop = new FrameLoop({ fixedUpdate: () => steps++ });
  for (let frame = 0; frame < rate * 60; frame++) loop.advance(1 / rate);
  expect(steps).toBe(3600);
});

test('a huge delta is capped, and leaves no backlog', () => {
  const { loop, take } = loopWith({ maxDelta: 0.25 });
  loop.advance(3600);
  loop.advance(0);
  expect(take()).toEqual(['fixed 0.125', 'fixed 0.125', 'update 0.25', 'render 0', 'update 0', 'render 0']);
});

test('time scale slows game time, pause stops it, and step runs one frame', () => {
  const { loop, take } = loopWith();
  loop.timeScale = 0.25;
  loop.advance(0.5);
  loop.paused = true;
  loop.advance(0.5);
  loop.step();
  expect(take()).toEqual([
    'fixed 0.125',
    'update 0.125',
    'render 0',
    'render 0',
    'fixed 0.125',
    'update 0.125',
    'render 0',
  ]);
});

test('it drives machines and animators, and one that throws or leaves holds up no other', () => {
  const { push, take } = recorder();
  const loop = new FrameLoop({ fixedStep: 0.25 });
  const gone = { update: () => push('gone') };
  loop.add({
    FSMRun() {
      loop.remove(gone);
      throw new Error('boom');
    },
  });
  loop.add(gone);
  loop.add({ FSMRun: (deltaTime) => push(`run ${deltaTime}`), fixedRun: (deltaTime) => push(`fixed ${deltaTime}`) });
  loop.add({ update: (deltaTime) => push(`animate ${deltaTime}`) });
  expect(thrown(() => loop.advance(0.25)).message).toBe('boom');
  expect(take()).toEqual(['fixed 0.25', 'run 0.25', 'animate 0.25']);
});

test('bad numbers are refused', () => {
  const { loop, take } = loopWith();
  const attempts = [
    () => loop.advance(-1),
    () => loop.advance(Number.NaN),
    () => loop.advance('1'),
    () => loop.add(undefined),
    () => {
      loop.timeScale = -1;
    },
    () => new FrameLoop({ fixedStep: 0 }),
  ];
  expect(attempts.map(codeOf)).toEqual([...Array(3).fill('BAD_DELTA_TIME'), ...Array(3).fill('BAD_ARGUMENT')]);
  expect([take(), loop.timeScale]).toEqual([[], 1]);
});

test('start follows animation frames until stop', () => {
  let pending: unknown;
  vi.stubGlobal('requestAnimationFrame', (callback) => {
    pending = callback;
  });
  vi.stubGlobal('cancelAnimationFrame', () => {
    pending = undefined;
  });
  const { loop, take } = loopWith({ fixedUpdate: undefined, render: undefined });
  loop.start();
  pending(5000);
  pending(5250);
  loop.stop();
  expect([take(), pending]).toEqual([['update 0', 'update 0.25'], undefined]);
});

test('start uses a timer where there are no animation frames', () => {
  vi.useFakeTimers();
  const { loop, take } = loopWith({ update: undefined, render: undefined });
  loop.start();
  vi.advanceTimersByTime(500);
  loop.stop();
  vi.advanceTimersByTime(500);
  expect(take()).toEqual(Array(3).fill('fixed 0.125'));
});
