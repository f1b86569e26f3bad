import { and, assign, createMachine, fromPromise, not, setup, stateIn } from 'xstate';

export const HOSTILE = [
  '<img onerror=x>',
  'a"b',
  '待机',
  'a.b',
  'a_b',
  '#x',
  '__proto__',
  'constructor',
  'x --> y : z',
  'line\nbreak',
  '}); throw 1; ({',
  'direction LR',
  '%%{init: {}}%%',
  '**bold** `code`',
  '[[fork]]',
  '1. one',
  '&amp; #35;',
  'back\\slash',
];

/** A ring of states with those names, each left by a trigger of the same name. */
export const hostileController = {
  version: 1,
  parameters: Object.fromEntries(HOSTILE.map((name) => [name, { type: 'trigger' }])),
  layers: [
    {
      name: '<b>#a.b</b>',
      states: HOSTILE.map((name, index) => ({
        name,
        transitions: [{ to: HOSTILE[(index + 1) % HOSTILE.length], when: [[name]] }],
      })),
    },
  ],
};

/** Nested, parallel and history states, a delay, `always`, `onDone`, and guards in every form. */
export const guardMachine = setup({
  guards: {
    moving: ({ context }) => context.moving,
    near: (_, { range }) => range > 1,
    dead: ({ context }) => context.dead,
  },
  actions: { walk: () => {}, swing: () => {} },
  actors: { load: fromPromise(() => new Promise(() => {})) },
}).createMachine({
  id: 'guard',
  context: ({ input }) => ({ owner: input?.owner, moving: false, dead: false }),
  initial: 'alive',
  on: { set: { actions: assign(({ event }) => event.fields) } },
  states: {
    alive: {
      type: 'parallel',
      on: { interrupt: { guard: 'dead', target: 'die' }, pause: 'paused' },
      states: {
        legs: {
          initial: 'idle',
          states: {
            idle: { on: { frame: { guard: 'moving', target: 'move' }, go: 'move' } },
            move: { meta: { onStay: 'walk' }, on: { frame: { guard: not('moving'), target: 'idle' }, halt: 'idle' } },
          },
        },
        arms: {
          initial: 'rest',
          states: {
            rest: {
              on: {
                'next.attack': {
                  guard: and([{ type: 'near', params: { range: 2 } }, not(stateIn('#paused'))]),
                  target: 'attack',
                },
                hit: 'attack',
              },
            },
            attack: {
              initial: 'windUp',
              entry: 'swing',
              onDone: 'rest',
              states: {
                windUp: { after: { 600: 'strike' } },
                strike: { initial: 'deep', states: { deep: { after: { 100: '#guard.alive.arms.attack.over' } } } },
                over: { type: 'final' },
              },
            },
          },
        },
        last: { type: 'history', history: 'deep' },
      },
    },
    paused: { id: 'paused', invoke: { src: 'load', onDone: 'alive.last' }, on: { resume: 'alive.last' } },
    die: { always: { guard: ({ context }) => !context.dead, target: 'alive' } },
  },
});

/** A machine of these states, starting in the first. */
export const chart = (states, rest = {}, implementations = {}) =>
  createMachine({ id: 'm', initial: Object.keys(states)[0], states, ...rest }, implementations);
