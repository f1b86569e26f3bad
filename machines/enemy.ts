import { frameTypes, timing } from 'framechart';
import { setup } from 'xstate';

/** What an enemy's chart asks of its owner. Distances are metres and times seconds. */
export interface Enemy {
  readonly health: number;
  /** Infinite once the hero is dead. */
  readonly heroDistance: number;
  /** How close it must be to attack. */
  readonly reach: number;
  /** Whether few enough allies are attacking for this one to join in. */
  readonly hasOpening: boolean;
  /** Whether it is hurt enough to run, and has not run before. */
  readonly afraid: boolean;
  /** Whether the blow that has just arrived is too light to stagger it. */
  readonly shrugsOffBlow: boolean;
  spawn(): void;
  vanish(): void;
  pickSpot(): void;
  wander(deltaTime: number): void;
  shout(): void;
  pursue(deltaTime: number): void;
  circle(deltaTime: number): void;
  windUp(): void;
  aim(deltaTime: number, progress: number): void;
  swing(): void;
  strike(): void;
  standDown(): void;
  bleed(): void;
  reel(): void;
  panic(): void;
  retreat(deltaTime: number): void;
  fall(): void;
}

/** `blow` is the animator's clip event. The rest come from the hero, the allies and the match. */
export type EnemyEvent = { type: 'blow' | 'struck' | 'parried' | 'alarm' | 'summon' | 'restart' };

/** An enemy leaves the hero alone beyond this distance. */
export const SIGHT = 5;
const GIVE_UP = 15;
const WIND_UP = 0.65;

/** Every enemy of the Arena. They wait in `away` until their wave is summoned. */
export const enemyMachine = setup({
  types: frameTypes<Enemy, object, EnemyEvent>(),
  guards: {
    dead: ({ context }) => context.owner.health <= 0,
    heroNear: ({ context }) => context.owner.heroDistance < SIGHT,
    heroGone: ({ context }) => context.owner.heroDistance > GIVE_UP,
    canStrike: ({ context: { owner } }) => owner.heroDistance < owner.reach && owner.hasOpening,
    afraid: ({ context }) => context.owner.afraid,
    unshaken: ({ context }) => context.owner.shrugsOffBlow,
  },
  actions: {
    spawn: ({ context }) => context.owner.spawn(),
    vanish: ({ context }) => context.owner.vanish(),
    pickSpot: ({ context }) => context.owner.pickSpot(),
    wander: ({ context, event }) => context.owner.wander(timing(event).deltaTime),
    shout: ({ context }) => context.owner.shout(),
    pursue: ({ context, event }) => context.owner.pursue(timing(event).deltaTime),
    circle: ({ context, event }) => context.owner.circle(timing(event).deltaTime),
    windUp: ({ context }) => context.owner.windUp(),
    aim: ({ context, event }) => context.owner.aim(timing(event).deltaTime, timing(event).timeInState / WIND_UP),
    swing: ({ context }) => context.owner.swing(),
    strike: ({ context }) => context.owner.strike(),
    standDown: ({ context }) => context.owner.standDown(),
    bleed: ({ context }) => context.owner.bleed(),
    reel: ({ context }) => context.owner.reel(),
    panic: ({ context }) => context.owner.panic(),
    retreat: ({ context, event }) => context.owner.retreat(timing(event).deltaTime),
    fall: ({ context }) => context.owner.fall(),
  },
}).createMachine({
  id: 'enemy',
  context: ({ input }) => ({ owner: input.owner }),
  initial: 'away',
  on: { restart: '.away' },
  states: {
    away: { entry: 'vanish', on: { summon: 'alive' } },
    alive: {
      entry: 'spawn',
      initial: 'patrol',
      on: {
        interrupt: { guard: 'dead', target: 'die' },
        struck: [
          { guard: 'unshaken', actions: 'bleed' },
          { target: '.stagger', actions: 'bleed' },
        ],
      },
      states: {
        patrol: {
          initial: 'watch',
          on: { frame: { guard: 'heroNear', target: 'chase', actions: 'shout' }, alarm: 'chase' },
          states: {
            watch: { after: { 1200: 'stroll' } },
            stroll: { entry: 'pickSpot', meta: { onStay: 'wander' }, after: { 2200: 'watch' } },
          },
        },
        chase: {
          meta: { onStay: 'pursue' },
          on: {
            frame: [
              { guard: 'heroGone', target: 'patrol' },
              { guard: 'afraid', target: 'flee' },
              { guard: 'canStrike', target: 'assault' },
            ],
            'next.flee': 'flee',
          },
        },
        assault: {
          initial: 'telegraph',
          exit: 'standDown',
          on: { parried: 'stagger' },
          states: {
            telegraph: { entry: 'windUp', meta: { onStay: 'aim' }, after: { [WIND_UP * 1000]: 'attack' } },
            attack: { entry: 'swing', on: { blow: { actions: 'strike' } }, after: { 700: '#circle' } },
          },
        },
        circle: { id: 'circle', meta: { onStay: 'circle' }, after: { 800: 'chase' } },
        stagger: { entry: 'reel', after: { 500: 'chase' } },
        flee: { entry: 'panic', meta: { onStay: 'retreat' }, after: { 1600: 'chase' } },
      },
    },
    die: { entry: 'fall', after: { 2400: 'away' } },
  },
});
