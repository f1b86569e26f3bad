import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scenes, trace } from './scenes.js';

const stored = JSON.parse(readFileSync(new URL('fixtures/saves.json', import.meta.url), 'utf8'));

test.each(Object.keys(scenes))('saves of a released %s open, and go on as they did in that release', (name) => {
  expect(stored[name].length).toBeGreaterThan(5);
  for (const { saved, seed, after } of stored[name]) {
    const scene = scenes[name]();
    scene.machine.restore(saved);
    expect(trace(scene, seed, after.length)).toEqual(after);
  }
});
