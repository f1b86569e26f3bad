import { type AnimatedState, frameSetup, frameTypes, Runner, State, StateBase, stateConfig } from 'framechart';
import { assign, setup } from 'xstate';

interface Walker {
  x: number;
}
const make = (owner: Walker) => new State(owner);
const types = frameTypes<Walker, { steps: number }>();

export const plain = setup({ types, actions: { wave: () => {} } }).createMachine({
  context: ({ input }) => ({ owner: input.owner, steps: 0 }),
  initial: 'walk',
  states: {
    walk: stateConfig(make, { entry: ({ context }) => context.owner.x++, after: { 1000: 'rest' } }),
    rest: stateConfig(make, { entry: ['wave'], exit: 'wave', meta: { onStay: 'wave', play: 'Idle' } }),
    count: stateConfig(make, {
      entry: assign({ steps: 1 }),
      on: { frame: { guard: ({ context }) => context.steps > 1, target: 'walk', actions: 'wave' } },
    }),
  },
});

export const strict = frameSetup({ types, actions: { wave: () => {} } }).createMachine({
  context: ({ input }) => ({ owner: input.owner, steps: 0 }),
  initial: 'walk',
  states: { walk: stateConfig(make, { entry: 'wave', on: { 'next.rest': 'rest' } }), rest: stateConfig(make) },
});
new Runner(strict, { owner: { x: 0 } }).nextState = 'rest';

export const apart = stateConfig(make, { entry: ({ context }) => context.owner.x++ });
// @ts-expect-error The owner has no such field.
stateConfig(make, { entry: ({ context }) => context.owner.y });

/** A class may use these names for its own ends, with no `override`. */
export class Tagged extends StateBase {
  meta = 'mine';
  OnClip = 3;
}

export class Misplayed extends State implements AnimatedState {
  // @ts-expect-error What it plays needs a name.
  meta = { play: { fade: 0.2 } };
}
