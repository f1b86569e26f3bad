import type { Controller } from 'framechart/three';

const alive = ['dead', '==', false] as const;
const backToMove = [{ to: 'Move', exitTime: 0.85, duration: 0.15 }] as const;

/** An enemy's animation. The chart in enemy.ts sets its parameters, and hears its `blow` events. */
export const enemyController = {
  version: 1,
  name: 'enemy',
  parameters: {
    speed: { type: 'float' },
    heavy: { type: 'bool' },
    dead: { type: 'bool' },
    windUp: { type: 'trigger', buffer: 0.2 },
    attack: { type: 'trigger', buffer: 0.2 },
    hit: { type: 'trigger', buffer: 0.2 },
  },
  layers: [
    {
      name: 'Base',
      initial: 'Move',
      anyState: [
        { to: 'Die', when: [['dead']], duration: 0.1 },
        { to: 'Hit', when: [['hit'], alive], duration: 0.05, reenter: true },
        { to: 'Telegraph', when: [['windUp'], alive], duration: 0.12 },
      ],
      states: [
        {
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
        },
        {
          name: 'Telegraph',
          clip: 'Telegraph',
          loop: false,
          transitions: [
            { to: 'Slam', when: [['attack'], ['heavy']], duration: 0.1 },
            { to: 'Slash', when: [['attack']], duration: 0.1 },
            { to: 'Move', exitTime: 1.5, duration: 0.2 },
          ],
        },
        { name: 'Slash', clip: 'Attack1', loop: false, events: [{ at: 0.4, name: 'blow' }], transitions: backToMove },
        { name: 'Slam', clip: 'Attack2', loop: false, events: [{ at: 0.45, name: 'blow' }], transitions: backToMove },
        { name: 'Hit', clip: 'Hit', loop: false, speed: 0.7, transitions: backToMove },
        { name: 'Die', clip: 'Die', loop: false, transitions: [{ to: 'Move', when: [alive] }] },
      ],
    },
  ],
} as const satisfies Controller;
