import { frameTypes, timing } from 'framechart';
import { setup } from 'xstate';
import type { Body, Clip, Fact } from '../body.js';

const play = (clip: Clip) =>
  ({ type: 'play', params: clip }) as const;
const when =
  (fact: Fact) =>
  ({ context }: { context: { owner: Body } }) =>
    context.owner[fact];

/** It runs with `order: 'switch-first'`. */
export const fighterMachine = setup({
  types: frameTypes<Body>(),
  guards: {
    moving: when('moving'),
    still: when('still'),
    attacking: when('attacking'),
    defending: when('defending'),
    unguarded: when('unguarded'),
    casting: when('casting'),
    finished: when('finished'),
    dead: when('dead'),
  },
  actions: {
    play: ({ context }, clip: Clip) =>
      context.owner.play(clip),
    walk: ({ context: { owner }, event }) =>
      owner.walk(timing(event).deltaTime),
    revive: ({ context }) => context.owner.revive(),
  },
}).createMachine({
  id: 'fighter',
  context: ({ input }) => ({ owner: input.owner }),
  initial: 'idle',
  on: {
    interrupt: { guard: 'dead', target: '.die' },
  },
  states: {
    idle: {
      entry: play('Idle'),
      on: {
        frame: [
          { guard: 'attacking', target: 'attack' },
          { guard: 'defending', target: 'defend' },
          { guard: 'casting', target: 'skill' },
          { guard: 'moving', target: 'move' },
        ],
      },
    },
    move: {
      entry: play('Walk'),
      meta: { onStay: 'walk' },
      on: {
        frame: [
          { guard: 'attacking', target: 'attack' },
          { guard: 'still', target: 'idle' },
        ],
      },
    },
    attack: {
      entry: play('Attack'),
      on: {
        frame: { guard: 'finished', target: 'idle' },
      },
    },
    defend: {
      entry: play('Defend'),
      on: {
        frame: { guard: 'unguarded', target: 'idle' },
      },
    },
    skill: {
      entry: play('Skill'),
      on: {
        frame: { guard: 'finished', target: 'idle' },
      },
    },
    die: {
      entry: play('Die'),
      exit: 'revive',
      on: {
        frame: { guard: 'finished', target: 'idle' },
      },
    },
  },
});
