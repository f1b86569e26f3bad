import { frameTypes, timing } from 'framechart';
import { setup } from 'xstate';

/** What the player's chart asks of its owner. */
export interface Player {
  play(clip: 'Idle' | 'Walk' | 'Scream'): void;
  walk(deltaTime: number): void;
}

/**
 * The classic Unity player as a plain chart. Its
 * controller sets `nextState`, and any state may
 * follow any other. As in the original, `jump`
 * screams and stays on the ground.
 */
export const playerMachine = setup({
  types: frameTypes<Player>(),
  actions: {
    playIdle: ({ context }) =>
      context.owner.play('Idle'),
    playWalk: ({ context }) =>
      context.owner.play('Walk'),
    playScream: ({ context }) =>
      context.owner.play('Scream'),
    walk: ({ context, event }) =>
      context.owner.walk(timing(event).deltaTime),
  },
}).createMachine({
  id: 'player',
  context: ({ input }) => ({ owner: input.owner }),
  initial: 'idle',
  on: {
    'next.idle': '.idle',
    'next.move': '.move',
    'next.jump': '.jump',
  },
  states: {
    idle: { meta: { onStay: 'playIdle' } },
    move: { meta: { onStay: ['playWalk', 'walk'] } },
    jump: { meta: { onStay: 'playScream' } },
  },
});
