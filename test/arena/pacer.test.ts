import { expect, test } from 'vitest';
import { Pacer } from '../../src/demo/arena/pacer.js';

/** Ten seconds of frames, in which each picture blocks the page for `cost(ratio)` ms. */
function run(deviceRatio, cost) {
  const pacer = new Pacer(deviceRatio);
  const frames = { drawn: 0, skipped: 0, blocked: 0 };
  for (let now = 0; now < 10_000; ) {
    const draws = pacer.draws(now, true);
    const blocked = draws ? cost(pacer.ratio, frames.drawn) : 0;
    frames[draws ? 'drawn' : 'skipped']++;
    frames.blocked += blocked;
    now += Math.max(16, blocked);
  }
  return { ...frames, ratio: pacer.ratio };
}

test('a fast machine draws every frame at full sharpness', () => {
  expect(run(2, () => 5)).toMatchObject({ skipped: 0, ratio: 2 });
});

test('one slow picture costs no sharpness', () => {
  expect(run(2, (_, drawn) => (drawn === 0 ? 2000 : 5)).ratio).toBe(2);
});

test('slow pictures leave half of the time to the game', () => {
  const { blocked, ratio } = run(1, () => 200);
  expect(blocked).toBeLessThanOrEqual(5000);
  expect(ratio).toBe(1);
});

test('a new move puts off a slow picture once, and a quick one never', () => {
  const firstDrawAfterMoves = (cost) => {
    const pacer = new Pacer(1);
    pacer.draws(0, true);
    pacer.draws(cost, false);
    for (let now = 1000; ; now += 10) {
      pacer.linger(now);
      if (pacer.draws(now, true)) return now;
    }
  };
  expect([firstDrawAfterMoves(16), firstDrawAfterMoves(200)]).toEqual([1000, 1250]);
});

test('the resolution falls when pictures are slow, but only so far', () => {
  expect(run(3, (ratio) => 20 * ratio ** 2).ratio).toBe(1);
  expect(run(1, () => 350).ratio).toBe(0.7);
});

test('slow pictures give way for a while to a chart that is being laid out, and quick ones do not', () => {
  const drawsAt = (cost, later, busy) => {
    const pacer = new Pacer(1);
    pacer.draws(0, true);
    pacer.draws(cost, false);
    return pacer.draws(later, true, busy);
  };
  expect([drawsAt(200, 500, false), drawsAt(200, 500, true), drawsAt(200, 2000, true)]).toEqual([true, false, true]);
  expect(drawsAt(16, 32, true)).toBe(true);
});
