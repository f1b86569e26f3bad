import type { Controller } from 'framechart/three';

const alive = ['dead', '==', false] as const;
const backToMove = [{ to: 'Move', exitTime: 0.85, duration: 0.15 }] as const;

/** The hero's animation. The chart in hero.ts sets its parameters, and hears its `blow` events. */
export const heroController = {
  version: 1,
  name: 'hero',
  parameters: {
    speed: { type: 'float' },
    blocking: { type: 'bool' },
    dead: { type: 'bool' },
    attack: { type: 'trigger', buffer: 0.2 },
    combo: { type: 'trigger', buffer: 0.2 },
    jump: { type: 'trigger', buffer: 0.2 },
    skill: { type: 'trigger', buffer: 0.2 },
    hit: { type: 'trigger', buffer: 0.2 },
    cheer: { type: 'trigger', buffer: 0.2 },
  },
  layers: [
    {
      name: 'Base',
      initial: 'Move',
      anyState: [
        { to: 'Die', when: [['dead']], duration: 0.1 },
        { to: 'Hit', when: [['hit'], alive], duration: 0.05, reenter: true },
        { to: 'Attack1', when: [['attack'], alive], duration: 0.06, reenter: true },
        { to: 'Skill', when: [['skill'], alive], duration: 0.08 },
        { to: 'Jump', when: [['jump'], alive], duration: 0.06, offset: 0.07, reenter: true },
        { to: 'Cheer', when: [['cheer'], alive], duration: 0.2 },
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
          name: 'Attack1',
          clip: 'Attack1',
          loop: false,
          events: [{ at: 0.4, name: 'blow' }],
          transitions: [{ to: 'Attack2', when: [['combo']], duration: 0.08 }, ...backToMove],
        },
        {
          name: 'Attack2',
          clip: 'Attack2',
          loop: false,
          events: [{ at: 0.45, name: 'blow' }],
          transitions: backToMove,
        },
        { name: 'Skill', clip: 'Skill', loop: false, events: [{ at: 0.5, name: 'blow' }], transitions: backToMove },
        { name: 'Jump', clip: 'Jump', loop: false, transitions: backToMove },
        { name: 'Hit', clip: 'Hit', loop: false, transitions: backToMove },
        { name: 'Cheer', clip: 'Scream', loop: false, transitions: backToMove },
        { name: 'Die', clip: 'Die', loop: false, transitions: [{ to: 'Move', when: [alive] }] },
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
