// Mounts the component of react.ts in strict mode, on a canvas that draws nothing.
import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { advance, createRoot } from '@react-three/fiber';
import { createElement, StrictMode, Suspense } from 'react';
import { Hero, seen } from './out/react.js';

const root = createRoot({});
const gl = { render() {}, setSize() {}, setPixelRatio() {} };
await root.configure({ gl, frameloop: 'never', size: { width: 1, height: 1, top: 0, left: 0 } });
const show = (child) => root.render(createElement(StrictMode, null, createElement(Suspense, null, child)));

let now = 0;
async function playUntil(what) {
  for (const end = now + 500; !seen.includes(what) && now < end; now += 0.25) {
    advance(now);
    await setTimeout(10);
  }
}

show(createElement(Hero));
await playUntil('wave');
show(null);
await playUntil('stop');
assert.deepEqual(seen, ['roll', 'start', 'wave', 'stop']);
// React's scheduler keeps Node alive.
process.exit(0);
