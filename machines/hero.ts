import { frameTypes, timing } from 'framechart';
import { and, not, raise, setup, stateIn } from 'xstate';

/** What the hero's chart asks of its owner. Times are seconds. */
export interface Hero {
  readonly health: number;
  readonly steering: boolean;
  readonly holdingDefend: boolean;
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
  leap(): void;
  swing(): void;
  followUp(): void;
  gather(): void;
  recharge(fraction: number): void;
  strike(blow: 'slash' | 'finisher' | 'shockwave'): void;
  parry(): void;
  block(): void;
  bleed(): void;
  flinch(): void;
  cheer(): void;
  fall(): void;
  revive(): void;
}

/** `blow` is the animator's clip event, `struck` comes from an enemy, and `victory` and `restart` from the match. */
export type HeroEvent = { type: 'blow' | 'struck' | 'victory' | 'restart' | 'spend' };

/** Seconds in the air. */
export const JUMP_TIME = 0.7;
const COOLDOWN = 6;
const PARRY_WINDOW = 0.25;

/** The Arena's hero. Attack, jump and skill are asked for through `nextState`, so a refusal names its guard. */
export const heroMachine = setup({
  types: frameTypes<Hero, object, HeroEvent>(),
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
    leap: ({ context }) => context.owner.leap(),
    swing: ({ context }) => context.owner.swing(),
    followUp: ({ context }) => context.owner.followUp(),
    gather: ({ context }) => context.owner.gather(),
    spend: raise({ type: 'spend' }),
    recharge: ({ context, event }) => context.owner.recharge(timing(event).timeInState / COOLDOWN),
    glow: ({ context }) => context.owner.recharge(1),
    dealSlash: ({ context }) => context.owner.strike('slash'),
    dealFinisher: ({ context }) => context.owner.strike('finisher'),
    dealShockwave: ({ context }) => context.owner.strike('shockwave'),
    parry: ({ context }) => context.owner.parry(),
    block: ({ context }) => context.owner.block(),
    bleed: ({ context }) => context.owner.bleed(),
    flinch: ({ context }) => context.owner.flinch(),
    cheer: ({ context }) => context.owner.cheer(),
    fall: ({ context }) => context.owner.fall(),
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
                    lowered: { on: { frame: { guard: 'holding', target: 'defend' } } },
                    defend: {
                      id: 'defend',
                      entry: 'raiseShield',
                      exit: 'lowerShield',
                      meta: { onStay: 'holdShield' },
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
              entry: 'leap',
              exit: 'land',
              meta: { onStay: 'fly' },
              on: { struck: { guard: 'lowBlow', actions: 'dodge' } },
              after: { [JUMP_TIME * 1000]: 'free' },
            },
            attack: {
              initial: 'slash',
              onDone: 'free',
              states: {
                slash: {
                  entry: 'swing',
                  on: { blow: { actions: 'dealSlash' } },
                  after: { 450: [{ guard: 'comboQueued', target: 'finisher' }, { target: 'done' }] },
                },
                finisher: { entry: 'followUp', on: { blow: { actions: 'dealFinisher' } }, after: { 650: 'done' } },
                done: { type: 'final' },
              },
            },
            skill: {
              entry: ['gather', 'spend'],
              on: { blow: { actions: 'dealShockwave' }, struck: { actions: 'dodge' } },
              after: { 1000: 'free' },
            },
            hurt: { entry: 'flinch', after: { 350: 'free' } },
            cheer: { entry: 'cheer', after: { 1500: 'free' } },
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
    die: { entry: 'fall' },
  },
});
