import { frameSetup, frameTypes, timing } from 'framechart';
import type { NamesOf } from 'framechart/three';
import type { enemyController } from './enemy-animator.js';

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
  aim(deltaTime: number): void;
  strike(): void;
  standDown(): void;
  bleed(): void;
  panic(): void;
  retreat(deltaTime: number): void;
}

/** They come from the hero, the allies and the match. */
export type EnemyEvent = { type: 'struck' | 'parried' | 'alarm' | 'summon' | 'restart' };

/** An enemy leaves the hero alone beyond this distance. */
export const SIGHT = 5;
const GIVE_UP = 15;

/**
 * Every enemy of the Arena. They wait in `away` until their wave is summoned. Each needs an animator on one of the
 * controllers in enemy-animator.ts, whose clips time its wind-up, its blow and its stagger.
 */
export const enemyMachine = frameSetup({
  types: frameTypes<Enemy, object, EnemyEvent, NamesOf<typeof enemyController>>(),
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
    aim: ({ context, event }) => context.owner.aim(timing(event).deltaTime),
    strike: ({ context }) => context.owner.strike(),
    standDown: ({ context }) => context.owner.standDown(),
    bleed: ({ context }) => context.owner.bleed(),
    panic: ({ context }) => context.owner.panic(),
    retreat: ({ context, event }) => context.owner.retreat(timing(event).deltaTime),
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
      meta: { play: 'Move' },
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
            telegraph: {
              entry: 'windUp',
              meta: { play: { state: 'Telegraph', fade: 0.12 }, onStay: 'aim' },
              on: { 'clip.end': 'attack' },
            },
            attack: {
              meta: { play: { state: 'Attack', fade: 0.1 } },
              on: { 'clip.blow': { actions: 'strike' }, 'clip.end': 'recover' },
            },
            recover: { after: { 150: '#circle' } },
          },
        },
        circle: { id: 'circle', meta: { onStay: 'circle' }, after: { 800: 'chase' } },
        stagger: { meta: { play: { state: 'Hit', fade: 0.05 } }, on: { 'clip.end': 'chase' } },
        flee: { entry: 'panic', meta: { onStay: 'retreat' }, after: { 1600: 'chase' } },
      },
    },
    die: { meta: { play: { state: 'Die', fade: 0.1 } }, after: { 2400: 'away' } },
  },
});
