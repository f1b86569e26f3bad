import { frameTypes, timing } from 'framechart';
import { not, setup } from 'xstate';

/** The chart's owner. */
export interface Knight {
  x: number;
  speed: number;
  health: number;
  stamina: number;
}

/** Exported, with `declaration` on, so its inferred type must be one that a user's project can name. */
export const hero = setup({
  types: frameTypes<Knight>(),
  actions: {
    walk: ({ context, event }) => {
      context.owner.x += context.owner.speed * timing(event).deltaTime;
    },
    swing: ({ context }) => {
      context.owner.stamina -= 1;
    },
  },
  guards: {
    moving: ({ context }) => context.owner.speed > 0,
    dead: ({ context }) => context.owner.health <= 0,
    hasStamina: ({ context }) => context.owner.stamina > 0,
  },
}).createMachine({
  context: ({ input }) => ({ owner: input.owner }),
  initial: 'alive',
  states: {
    alive: {
      initial: 'idle',
      on: { interrupt: { guard: 'dead', target: 'die' } },
      states: {
        idle: {
          on: { frame: { guard: 'moving', target: 'move' }, 'next.attack': { guard: 'hasStamina', target: 'attack' } },
        },
        move: { meta: { onStay: 'walk' }, on: { frame: { guard: not('moving'), target: 'idle' } } },
        attack: { entry: 'swing', after: { 600: 'idle' } },
      },
    },
    die: {},
  },
});
