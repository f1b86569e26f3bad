import { Crowd, frameTypes, Runner } from 'framechart';
import { type AnyStateMachine, createActor, setup } from 'xstate';
import {
  ATTACK_FRAMES,
  attack,
  type Body,
  Character,
  type Contender,
  defend,
  enter,
  flee,
  idle,
  NAMES,
  NESTED,
  RUN_FRAMES,
  rest,
  run,
  STEP,
  tire,
  walk,
} from '../workload.js';

const parts = setup({
  types: frameTypes<Body>(),
  actions: {
    enter: ({ context }) => enter(context.owner),
    idle: ({ context }) => idle(context.owner),
    walk: ({ context }) => walk(context.owner),
    run: ({ context }) => run(context.owner),
    attack: ({ context }) => attack(context.owner),
    defend: ({ context }) => defend(context.owner),
    flee: ({ context }) => flee(context.owner),
    rest: ({ context }) => rest(context.owner),
    tire: ({ context }) => tire(context.owner),
  },
  guards: {
    sees: ({ context }) => context.owner.signal === 1,
    hears: ({ context }) => context.owner.signal === 2,
    hurts: ({ context }) => context.owner.signal === 3,
    dead: ({ context }) => context.owner.health <= 0,
    lasted: ({ context }, frames: number) => ++context.owner.ticks >= frames,
  },
});

const timers: Record<string, [frames: number, target: string]> = NESTED
  ? { run: [RUN_FRAMES, '#walk'], attack: [ATTACK_FRAMES, '#defend'] }
  : {};

function signalled(index: number): object[] {
  return ['sees', 'hears', 'hurts'].map((guard, offset) => ({ guard, target: `#${NAMES[(index + offset + 1) % 6]}` }));
}

/** A state as a Runner and a Crowd take it. */
function polledState(name: string, index: number): object {
  const timer = timers[name];
  return {
    meta: { onStay: name },
    on: { frame: signalled(index) },
    after: timer && { [timer[0] * STEP * 1000]: timer[1] },
  };
}

/** A state as plain XState needs it: a child's handler hides its parent's, so each transition carries the stay actions. */
function tickedState(name: string, index: number): object {
  const timer = timers[name];
  const actions = NESTED ? [index < 3 ? 'rest' : 'tire', name] : name;
  const frame = [
    ...(timer ? [{ guard: { type: 'lasted', params: timer[0] }, target: timer[1] }] : []),
    ...(NESTED ? [{ guard: 'dead', target: '#dead' }] : []),
    ...signalled(index),
    {},
  ];
  return { on: { frame: frame.map((transition) => ({ ...transition, actions })) } };
}

function machineOf(state: (name: string, index: number) => object): AnyStateMachine {
  const leaves = NAMES.map((name, index) => [name, { id: name, entry: 'enter', ...state(name, index) }]);
  const nested = {
    initial: 'calm',
    on: { interrupt: { guard: 'dead', target: '.dead' } },
    states: {
      calm: { initial: 'idle', meta: { onStay: 'rest' }, states: Object.fromEntries(leaves.slice(0, 3)) },
      combat: { initial: 'attack', meta: { onStay: 'tire' }, states: Object.fromEntries(leaves.slice(3)) },
      dead: { id: 'dead' },
    },
  };
  return parts.createMachine({
    context: ({ input }: { input: { owner: Body } }) => ({ owner: input.owner }),
    ...(NESTED ? nested : { initial: 'idle', states: Object.fromEntries(leaves) }),
  } as never) as unknown as AnyStateMachine;
}

const body = (): Body => new Character();

/** An XState actor each, sent `frame` on every frame. */
export const xstate: Contender = {
  body,
  start(bodies) {
    const machine = machineOf(tickedState);
    const actors = bodies.map((owner) => createActor(machine, { input: { owner } }).start());
    const frame = { type: 'frame' };
    return () => {
      for (let index = 0; index < actors.length; index++) actors[index].send(frame);
    };
  },
};

/** A Runner each. */
export const runner: Contender = {
  body,
  start(bodies) {
    const machine = machineOf(polledState);
    const runners = bodies.map((owner) => new Runner(machine, { owner }));
    return () => {
      for (let index = 0; index < runners.length; index++) runners[index].FSMRun(STEP);
    };
  },
};

/** One Crowd, on its generated loop or its plain one. */
export function crowdContender(generateCode: boolean): Contender {
  return {
    body,
    start(bodies) {
      const crowd = new Crowd(machineOf(polledState), { generateCode });
      for (const owner of bodies) crowd.add(owner);
      return () => crowd.FSMRun(STEP);
    },
  };
}
