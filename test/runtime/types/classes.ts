import {
  type AnimatedState,
  type Condition,
  CoState,
  FunctionState,
  frameSetup,
  frameTypes,
  ParallelStates,
  Runner,
  State,
  StateBase,
  StateMachine,
  stateConfig,
} from 'framechart';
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

const fight = new StateMachine<'chase' | 'strike', Walker>();
const enemy = new StateMachine<'idle' | 'fight' | 'both', Walker>();
fight.AddState(
  'chase',
  new CoState(function* () {
    yield 1;
  }),
);
enemy.AddState(
  'idle',
  new FunctionState().AddAction('hit', (damage: number) => damage),
  { canExit: () => true },
);
enemy.AddState('fight', fight, { hooks: make({ x: 0 }), remember: true });
enemy.AddState(
  'both',
  new ParallelStates().AddState('legs', new StateMachine<'walk', Walker>()).AddState('arms', make({ x: 0 })),
);
enemy.StateChanged((key: 'idle' | 'fight' | 'both') => key);
// @ts-expect-error That is the child's key.
enemy.AddTransition('idle', 'chase', null, { after: () => 1 });
// @ts-expect-error The option is misspelt.
enemy.AddAnyTransition('idle', null, { triger: 'hit' });

/** A subclass that was written for a flat machine. */
export class Logged extends StateMachine<string, Walker> {
  override AddState(key: string, state: State<Walker>) {
    return super.AddState(key, state);
  }

  override AddTransition(from: string, to: string, condition: Condition): void {
    super.AddTransition(from, to, condition);
  }
}
