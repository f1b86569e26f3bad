import { Runner } from 'framechart';
import { Animator } from 'framechart/three';
import { AnimationClip, Object3D } from 'three';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { readPage } from './pages.js';

test('the recipe for hot reload edits living and later characters, and lets dead ones go', async () => {
  const accepted = new Map();
  const [chart, edited] = ['old', 'edited'].map((id) => createMachine({ id }));
  const source = readPage('docs/charts/hot-reload.md')
    .blocks[0].lines.filter((line) => !line.startsWith('import '))
    .join('\n')
    .replaceAll('import.meta.hot', 'hot')
    .replace('export function', 'return function');
  const hot = { accept: (path, callback) => accepted.set(path, callback) };
  const createHero = new Function('Runner', 'Animator', 'chart', 'controller', 'hot', source)(
    Runner,
    Animator,
    chart,
    undefined,
    hot,
  );
  const make = () => createHero(new Object3D(), [new AnimationClip('Idle', 1, [])]);
  const dead = Array.from({ length: 20 }, () => new WeakRef(make()));
  const alive = make();
  await new Promise((resolve) => setTimeout(resolve));
  gc();
  expect(dead.filter((each) => each.deref()).length).toBeLessThan(3);
  accepted.get('./hero-chart.js')({ chart: edited });
  expect([alive.machine.id, make().machine.id]).toEqual(['edited', 'edited']);
});
