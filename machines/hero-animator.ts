import type { Controller } from 'framechart/three';

/** Seconds in the air. */
export const JUMP_TIME = 0.7;
/** Seconds into the Jump clip at which the feet leave the ground. */
const TAKE_OFF = 0.0665;

/** A move that the chart starts. It plays once, and gives way to `Move`. */
const once = { tag: 'play', loop: false, transitions: [{ to: 'Move', exitTime: 1, duration: 0.15 }] } as const;

/**
 * The hero's animation, and with it the timing of the chart in hero.ts. A move lasts as long as its `range`, which
 * leaves out the clip's slow return to rest, and deals its damage on `blow`.
 */
export const heroController = {
  version: 1,
  name: 'hero',
  parameters: { speed: { type: 'float' }, blocking: { type: 'bool' } },
  layers: [
    {
      name: 'Base',
      initial: 'Move',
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
        { name: 'Attack1', clip: 'Attack1', range: [0, 0.45], events: [{ at: 0.47, name: 'blow' }], ...once },
        { name: 'Attack2', clip: 'Attack2', range: [0, 0.65], events: [{ at: 0.5, name: 'blow' }], ...once },
        { name: 'Skill', clip: 'Skill', range: [0, 1], events: [{ at: 0.525, name: 'blow' }], ...once },
        { name: 'Jump', clip: 'Jump', range: [TAKE_OFF, TAKE_OFF + JUMP_TIME], ...once },
        { name: 'Hit', clip: 'Hit', range: [0, 0.35], ...once },
        { name: 'Cheer', clip: 'Scream', range: [0, 1.5], ...once },
        { name: 'Die', clip: 'Die', tag: 'play', loop: false },
      ],
    },
    {
      name: 'Shield',
      mask: ['chest'],
      initial: 'Down',
      states: [
        {
          name: 'Down',
          transitions: [{ to: 'Up', when: [['blocking']], duration: 0.08, interruption: 'destination' }],
        },
        {
          name: 'Up',
          clip: 'Defend',
          transitions: [{ to: 'Down', when: [['blocking', '==', false]], duration: 0.12, interruption: 'destination' }],
        },
      ],
    },
  ],
} as const satisfies Controller;
