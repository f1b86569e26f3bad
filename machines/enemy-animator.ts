import type { Controller } from 'framechart/three';

/** A move that the chart starts. It plays once, and gives way to `Move`. */
const once = { tag: 'play', loop: false, transitions: [{ to: 'Move', exitTime: 1, duration: 0.15 }] } as const;

const move = {
  name: 'Move',
  blend: {
    type: '1d',
    parameter: 'speed',
    children: [
      { clip: 'Walk', at: -1.5, timeScale: -1 },
      { clip: 'Idle', at: 0 },
      { clip: 'Walk', at: 1.5 },
      { clip: 'Run', at: 5 },
    ],
  },
} as const;

const shared = [
  move,
  { name: 'Telegraph', clip: 'Telegraph', ...once },
  { name: 'Hit', clip: 'Hit', range: [0, 0.35], speed: 0.7, ...once },
  { name: 'Die', clip: 'Die', tag: 'play', loop: false },
] as const;

const slash = { name: 'Attack', clip: 'Attack1', events: [{ at: 0.38, name: 'blow' }], ...once } as const;
const slam = { ...slash, clip: 'Attack2', range: [0, 0.55], events: [{ at: 0.59, name: 'blow' }] } as const;

/** A guard's animation, and with it the timing of the chart in enemy.ts. Its attack deals its damage on `blow`. */
export const enemyController = {
  version: 1,
  name: 'enemy',
  parameters: { speed: { type: 'float' } },
  layers: [{ name: 'Base', initial: 'Move', states: [...shared, slash] }],
} as const satisfies Controller;

/** A brute runs the same chart. Its `Attack` is another clip, whose blow comes later. */
export const bruteController = {
  ...enemyController,
  name: 'brute',
  layers: [{ name: 'Base', initial: 'Move', states: [...shared, slam] }],
} as const satisfies Controller;
