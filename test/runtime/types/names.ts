import { type FrameEvent, frameSetup, frameTypes, Runner, timing } from 'framechart';
import type { Controller, NamesOf } from 'framechart/three';
import { assign, fromPromise, setup } from 'xstate';

interface Knight {
  x: number;
}
type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

const knights = frameSetup({
  types: frameTypes<Knight, { hits: number }, { type: 'hurt'; amount: number } | { type: 'next.combo' }>(),
  actors: { load: fromPromise(async () => 1) },
  actions: {
    walk: ({ context, event }) => {
      context.owner.x += timing(event).deltaTime;
    },
    push: (_, params: { force: number }) => params.force,
    count: assign({ hits: ({ context }) => context.hits + 1 }),
  },
  guards: { far: ({ context }) => context.owner.x > 9 },
});
const context = ({ input }: { input: { owner: Knight } }) => ({ owner: input.owner, hits: 0 });

export const knight = knights.createMachine({
  context: ({ input }) => ({ owner: input.owner, hits: 0 }),
  initial: 'idle',
  on: { hurt: { actions: ({ event }) => event.amount.toFixed() }, '*': {} },
  states: {
    idle: {
      invoke: { id: 'loader', src: 'load' },
      meta: { onStay: ['walk', { type: 'push', params: { force: 1 } }, ({ context }) => context.owner.x++], mine: 1 },
      on: { frame: { guard: 'far', target: 'fight' }, 'next.chop': 'fight', 'next.combo': 'fight', 'next.*': {} },
    },
    fight: {
      initial: 'chop',
      states: {
        chop: {
          entry: ({ context }) => context.owner.x.toFixed(),
          meta: {
            onFixedStay: 'walk',
            play: { state: 'Chop', fade: 0.1 },
            set: { speed: ({ context }) => context.hits },
          },
          on: { 'clip.hit': { actions: ({ event }) => event.weight }, 'clip.end': {}, interrupt: { actions: 'count' } },
        },
      },
    },
  },
});
const runner = new Runner(knight, { owner: { x: 0 } });
true satisfies Same<typeof runner.curState, 'idle' | 'fight' | 'chop'>;
runner.getSnapshot().children.loader?.getSnapshot().output satisfies number | undefined;
// @ts-expect-error an event that is not declared
runner.send({ type: 'hrut', amount: 1 });

// @ts-expect-error a stay action that is not declared
knights.createMachine({ context, meta: { onStay: 'wlak' } });
// @ts-expect-error in a list, and deep down
knights.createMachine({ context, initial: 'a', states: { a: { meta: { onFixedStay: ['walk', { type: 'psuh' }] } } } });
// @ts-expect-error an event that is not declared
knights.createMachine({ context, on: { frame: {}, hrut: {} } });
// @ts-expect-error a request for no state
knights.createMachine({ context, initial: 'attack', states: { attack: { on: { 'next.atack': 'attack' } } } });
// @ts-expect-error a fade is a number
knights.createMachine({ context, meta: { play: { state: 'Chop', fade: 'slow' } } });
// @ts-expect-error XState's own checks stay
knights.createMachine({ context, entry: 'wlak' });

// With no types, any event will do.
frameSetup({}).createMachine({ meta: { set: { anything: 1 } } });
frameSetup({ actions: { walk() {} } }).createMachine({ meta: { onStay: 'walk' }, on: { anything: {} } });

const controller = {
  version: 1,
  parameters: { speed: { type: 'float' }, armed: { type: 'bool' } },
  layers: [
    {
      name: 'Base',
      states: [
        {
          name: 'Move',
          blend: { type: '1d', parameter: 'speed', children: [{ at: 0, events: [{ at: 0, name: 'step' }] }] },
        },
        { name: 'Combat', states: [{ name: 'Chop', events: [{ at: 0.4, name: 'hit' }] }] },
      ],
    },
    { name: 'Hurt', sync: { layer: 0, motions: [{ state: 'Move', events: [{ at: 0, name: 'limp' }] }] } },
  ],
} as const satisfies Controller;
true satisfies Same<NamesOf<typeof controller>['event'], 'step' | 'hit' | 'limp'>;
true satisfies Same<NamesOf<Controller>['event'], string>;

const types = frameTypes<Knight, { hits: number }, never, NamesOf<typeof controller>>();
const animated = frameSetup({ types });
animated.createMachine({
  context,
  meta: { play: ['Move', { state: 'Chop', layer: 'Base' }], set: { speed: 1, armed: true } },
  on: { 'clip.hit': {}, 'clip.end': {}, 'clip.*': {} },
});
// @ts-expect-error a misspelt state, which XState's own setup catches too
setup({ types }).createMachine({ context, meta: { play: 'Chp' } });
// @ts-expect-error a misspelt layer
animated.createMachine({ context, meta: { play: { state: 'Chop', layer: 'Bass' } } });
// @ts-expect-error a bool takes no number
animated.createMachine({ context, meta: { set: { armed: 1 } } });
// @ts-expect-error a misspelt parameter, beside a right one
animated.createMachine({ context, meta: { set: { speed: 1, armd: true } } });
// @ts-expect-error a misspelt field
animated.createMachine({ context, meta: { play: { state: 'Chop', fdae: 1 } } });
// @ts-expect-error a misspelt clip event
animated.createMachine({ context, on: { 'clip.end': {}, 'clip.hti': {} } });

const bare = frameSetup({ types: frameTypes<Knight, { hits: number }, never, 'Idle' | 'Run'>() });
bare.createMachine({ context, meta: { play: 'Run' }, on: { 'clip.end': {} } });
// @ts-expect-error a misspelt clip
bare.createMachine({ context, meta: { play: 'Rnu' } });
// @ts-expect-error clips alone have no events
bare.createMachine({ context, on: { 'clip.hit': {} } });

// What programs did with these names before framechart gave them a meaning.
setup({
  types: frameTypes<Knight, { hits: number }, { type: 'clip.end'; name: string } | { type: 'clip.hit'; at: number }>(),
  actions: { note: ({ event }) => (event.type === 'clip.end' ? event.name : event.type === 'clip.hit' && event.at) },
}).createMachine({ context, meta: { play: true, set: 3 }, on: { 'clip.end': { actions: ({ event }) => event.name } } });
setup({
  types: frameTypes<Knight>(),
  guards: { late: ({ event }) => ((event satisfies FrameEvent).timeInState ?? 0) > 1 },
});
