import { frameSetup, frameTypes } from 'framechart';
import { assign } from 'xstate';

/** What the match's chart asks of its owner. */
export interface Battlefield {
  readonly heroIsDead: boolean;
  readonly enemiesLeft: number;
  readonly waveCount: number;
  /** Waves count from 1. */
  summon(wave: number): void;
  healHero(): void;
  celebrate(): void;
  reset(): void;
}

/** The Arena's rules: waves until the hero has won or lost. */
export const matchMachine = frameSetup({
  types: frameTypes<Battlefield, { wave: number }, { type: 'restart' }>(),
  guards: {
    heroDead: ({ context }) => context.owner.heroIsDead,
    cleared: ({ context }) => context.owner.enemiesLeft === 0,
    allCleared: ({ context: { owner, wave } }) => owner.enemiesLeft === 0 && wave === owner.waveCount,
  },
  actions: {
    firstWave: assign({ wave: 1 }),
    nextWave: assign({ wave: ({ context }) => context.wave + 1 }),
    summon: ({ context }) => context.owner.summon(context.wave),
    heal: ({ context }) => context.owner.healHero(),
    celebrate: ({ context }) => context.owner.celebrate(),
    reset: ({ context }) => context.owner.reset(),
  },
}).createMachine({
  id: 'match',
  context: ({ input }) => ({ owner: input.owner, wave: 1 }),
  initial: 'playing',
  on: { restart: { target: '.playing', actions: ['firstWave', 'reset'] } },
  states: {
    playing: {
      initial: 'wave',
      on: { interrupt: { guard: 'heroDead', target: 'lost' } },
      states: {
        wave: {
          entry: 'summon',
          on: {
            frame: [
              { guard: 'allCleared', target: '#won' },
              { guard: 'cleared', target: 'rest' },
            ],
          },
        },
        rest: { entry: 'heal', after: { 3000: { target: 'wave', actions: 'nextWave' } } },
      },
    },
    won: { id: 'won', entry: 'celebrate' },
    lost: {},
  },
});
