import { readFileSync } from 'node:fs';
import { advance, createRoot, extend } from '@react-three/fiber';
import { Runner } from 'framechart';
import { act, createElement, StrictMode } from 'react';
import * as THREE from 'three';
import { expect, test, vi } from 'vitest';
import { Turret } from '../../examples/react-three-fiber.js';

test('the recipe survives the double mount of strict mode, with one machine left running', async () => {
  vi.stubGlobal('IS_REACT_ACT_ENVIRONMENT', true);
  const stops = vi.spyOn(Runner.prototype, 'stop');
  extend(THREE);
  const root = createRoot({});
  const gl = { render() {}, setSize() {}, setPixelRatio() {} };
  await root.configure({ gl, frameloop: 'never', size: { width: 1, height: 1, top: 0, left: 0 } });
  // React mounts twice only what is added beneath a StrictMode that is already there.
  const store = await act(async () => root.render(createElement(StrictMode)));
  await act(async () => root.render(createElement(StrictMode, null, createElement(Turret))));
  expect(stops).toHaveBeenCalledTimes(1);

  const [mesh] = store.getState().scene.children;
  expect(mesh.scale.x).toBe(2);
  let now = 0;
  const play = (frames) => {
    for (let frame = 0; frame < frames; frame++) advance(++now / 4);
  };
  play(4);
  expect(mesh.rotation.y).toBe(1);
  play(6);
  expect([mesh.rotation.y, mesh.scale.x]).toEqual([2, 1]);
  play(2);
  expect(mesh.scale.x).toBe(2);

  await act(async () => root.render(createElement(StrictMode)));
  play(4);
  expect([mesh.rotation.y, mesh.scale.x]).toEqual([2, 1]);
  expect(stops).toHaveBeenCalledTimes(2);
});

test('the docs show the recipe that is tested', () => {
  expect(readFileSync('docs/recipes.md', 'utf8')).toContain(readFileSync('examples/react-three-fiber.tsx', 'utf8'));
});
