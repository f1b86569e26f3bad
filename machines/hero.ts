import { frameSetup, frameTypes, timing } from 'framechart';
import type { NamesOf } from 'framechart/three';
import { and, not, raise, stateIn } from 'xstate';
import type { heroController } from './hero-animator.js';

/** What the hero's chart asks of its owner. Times are seconds. */
export interface Hero {
  readonly health: number;
  readonly steering: boolean;
  readonly holdingDefend: boolean;
  /** Whether attack has been pressed again since the last `swing`. */
  readonly comboQueued: boolean;
  /** Whether the blow that has just arrived meets the shield, and whether it runs along the ground. */
  readonly blowIsBlockable: boolean;
  readonly blowIsLow: boolean;
  /** How long the shield has been up. The chart keeps it. */
  shieldTime: number;
  walk(deltaTime: number): void;
  fly(deltaTime: number, timeInAir: number): void;
  land(): void;
  setShield(raised: boolean): void;
  swing(): void;
  recharge(fraction: number): void;
  strike(blow: 'slash' | 'finisher' | 'shockwave'): void;
  parry(): void;
  block(): void;
  bleed(): void;
  revive(): void;
}

/** `struck` comes from an enemy, and `victory` and `restart` from the match. */
export type HeroEvent = { type: 'struck' | 'victory' | 'restart' | 'spend' };

const COOLDOWN = 6;
const PARRY_WINDOW = 0.25;

/**
 * The Arena's hero. Attack, jump and skill are requests, so a refusal names its guard. It needs an animator on
 * hero-animator.ts, whose clips say how long each move lasts and when its blow lands.
 */
export const heroMachine = frameSetup({
  types: frameTypes<Hero, object, HeroEvent, NamesOf<typeof heroController>>(),
  guards: {
    dead: ({ context }) => context.owner.health <= 0,
    steering: ({ context }) => context.owner.steering,
    holding: ({ context }) => context.owner.holdingDefend,
    comboQueued: ({ context }) => context.owner.comboQueued,
    shieldDown: not(stateIn('#defend')),
    charged: stateIn('#ready'),
    blockable: ({ context }) => context.owner.blowIsBlockable,
    justInTime: ({ context }) => context.owner.blowIsBlockable && context.owner.shieldTime < PARRY_WINDOW,
    lowBlow: ({ context }) => context.owner.blowIsLow,
  },
  actions: {
    walk: ({ context, event }) => context.owner.walk(timing(event).deltaTime),
    fly: ({ context, event }) => context.owner.fly(timing(event).deltaTime, timing(event).timeInState),
    land: ({ context }) => context.owner.land(),
    raiseShield: ({ context }) => context.owner.setShield(true),
    holdShield: ({ context, event }) => {
      context.owner.shieldTime = timing(event).timeInState;
    },
    lowerShield: ({ context }) => context.owner.setShield(false),
    swing: ({ context }) => context.owner.swing(),
    spend: raise({ type: 'spend' }),
    recharge: ({ context, event }) => context.owner.recharge(timing(event).timeInState / COOLDOWN),
    glow: ({ context }) => context.owner.recharge(1),
    dealSlash: ({ context }) => context.owner.strike('slash'),
    dealFinisher: ({ context }) => context.owner.strike('finisher'),
    dealShockwave: ({ context }) => context.owner.strike('shockwave'),
    parry: ({ context }) => context.owner.parry(),
    block: ({ context }) => context.owner.block(),
    bleed: ({ context }) => context.owner.bleed(),
    revive: ({ context }) => context.owner.revive(),
    dodge: () => {},
  },
}).createMachine({
  id: 'hero',
  context: ({ input }) => ({ owner: input.owner }),
  initial: 'alive',
  on: { restart: { target: '.alive', actions: 'revive' } },
  states: {
    alive: {
      type: 'parallel',
      meta: { play: 'Move' },
      on: { interrupt: { guard: 'dead', target: 'die' } },
      states: {
        body: {
          initial: 'free',
          on: { struck: { target: '.hurt', actions: 'bleed' }, victory: '.cheer' },
          states: {
            free: {
              type: 'parallel',
              meta: { onStay: 'walk' },
              on: {
                'next.attack': { guard: 'shieldDown', target: 'attack' },
                'next.skill': { guard: and(['shieldDown', 'charged']), target: 'skill' },
                'next.jump': 'jump',
              },
              states: {
                legs: {
                  initial: 'idle',
                  states: {
                    idle: {
                      on: {
                        frame: [
                          { guard: 'steering', target: 'move' },
                          { guard: 'holding', target: 'braced' },
                        ],
                      },
                    },
                    move: { on: { frame: { guard: not('steering'), target: 'idle' } } },
                    braced: {
                      on: {
                        frame: [
                          { guard: 'steering', target: 'move' },
                          { guard: not('holding'), target: 'idle' },
                        ],
                      },
                    },
                  },
                },
                shield: {
                  initial: 'lowered',
                  states: {
                    lowered: {
                      meta: { set: { blocking: false } },
                      on: { frame: { guard: 'holding', target: 'defend' } },
                    },
                    defend: {
                      id: 'defend',
                      entry: 'raiseShield',
                      exit: 'lowerShield',
                      meta: { set: { blocking: true }, onStay: 'holdShield' },
                      on: {
                        frame: { guard: not('holding'), target: 'lowered' },
                        struck: [
                          { guard: 'justInTime', actions: 'parry' },
                          { guard: 'blockable', actions: 'block' },
                        ],
                      },
                    },
                  },
                },
              },
            },
            jump: {
              exit: 'land',
              meta: { play: { state: 'Jump', fade: 0.06 }, set: { blocking: false }, onStay: 'fly' },
              on: { 'clip.end': 'free', struck: { guard: 'lowBlow', actions: 'dodge' } },
            },
            attack: {
              initial: 'slash',
              onDone: 'free',
              states: {
                slash: {
                  entry: 'swing',
                  meta: { play: { state: 'Attack1', fade: 0.06 } },
                  on: {
                    'clip.blow': { actions: 'dealSlash' },
                    'clip.end': [{ guard: 'comboQueued', target: 'finisher' }, { target: 'done' }],
                  },
                },
                finisher: {
                  entry: 'swing',
                  meta: { play: { state: 'Attack2', fade: 0.08 } },
                  on: { 'clip.blow': { actions: 'dealFinisher' }, 'clip.end': 'done' },
                },
                done: { type: 'final' },
              },
            },
            skill: {
              entry: 'spend',
              meta: { play: { state: 'Skill', fade: 0.08 } },
              on: { 'clip.blow': { actions: 'dealShockwave' }, 'clip.end': 'free', struck: { actions: 'dodge' } },
            },
            hurt: {
              meta: { play: { state: 'Hit', fade: 0.05 }, set: { blocking: false } },
              on: { 'clip.end': 'free' },
            },
            cheer: {
              meta: { play: { state: 'Cheer', fade: 0.2 }, set: { blocking: false } },
              on: { 'clip.end': 'free' },
            },
          },
        },
        power: {
          initial: 'ready',
          states: {
            ready: { id: 'ready', entry: 'glow', on: { spend: 'recharging' } },
            recharging: { meta: { onStay: 'recharge' }, after: { [COOLDOWN * 1000]: 'ready' } },
          },
        },
      },
    },
    die: { meta: { play: { state: 'Die', fade: 0.1 }, set: { blocking: false } } },
  },
});
