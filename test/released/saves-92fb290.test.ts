import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { scenes } from './scenes-92fb290.js';

/** By scene: every frame of one unbroken run, and the saves that were made before some of them. */
const stored = JSON.parse(readFileSync(new URL('fixtures/saves-92fb290.json', import.meta.url), 'utf8'));

const TOLERANCE = 1e-4;

/** `actual`, with each number that is near its counterpart in `expected` made equal to it. */
function snapped(actual, expected) {
  if (Array.isArray(actual)) return actual.map((item, index) => snapped(item, expected?.[index]));
  return typeof actual === 'number' && Math.abs(actual - expected) <= TOLERANCE ? expected : actual;
}

function expectNear(actual, expected, message) {
  expect(snapped(actual, expected), message).toEqual(expected);
}

describe.each(Object.keys(scenes))('a %s of release 92fb290', (name) => {
  const { saves, frames } = stored[name];

  function expectFramesFrom(first, { step, look }) {
    for (let frame = first; frame < frames.length; frame++) {
      expectNear([step(frame), look()], [frames[frame].happened, frames[frame].look], `frame ${frame}`);
    }
  }

  test('runs from its start as it did then', () => {
    expectFramesFrom(0, scenes[name]());
  });

  for (const { moment, frame, saved } of saves) {
    test(`opens a save made ${moment}, and goes on as it did then`, () => {
      const scene = scenes[name]();
      scene.machine.restore(saved);
      expectNear(scene.look(), frames[frame - 1].look, 'on opening');
      expectFramesFrom(frame, scene);
    });
  }
});
