import {
  type AnyActorRef,
  type AnyEventObject,
  type AnyStateMachine,
  createMachine,
  type EventObject,
  type MetaObject,
  type NonReducibleUnknown,
  type ParameterizedObject,
  type ProvidedActor,
  type StateMachine,
  type StateSchema,
  type StateValue,
} from 'xstate';
import { quote } from '../runtime/errors.js';
import type { CharacterChart, CharacterContext } from './chart.js';
import { refusal } from './physics.js';

/** States to put beside `ground` and `air`, by their keys. */
export type CharacterStates = NonNullable<CharacterChart['states']>;

/** The XState machine that a Character runs. */
export type CharacterMachine = StateMachine<
  CharacterContext,
  AnyEventObject,
  Record<string, AnyActorRef | undefined>,
  ProvidedActor,
  ParameterizedObject,
  ParameterizedObject,
  string,
  StateValue,
  string,
  CharacterContext,
  NonReducibleUnknown,
  EventObject,
  MetaObject,
  StateSchema
>;

type ContextArgs = { context: CharacterContext };

const guards = {
  grounded: ({ context: { owner } }: ContextArgs): boolean => owner.grounded,
  airborne: ({ context: { owner } }: ContextArgs): boolean => !owner.grounded,
  falling: ({ context: { owner } }: ContextArgs): boolean => !owner.grounded && owner.velocity.y <= 0,
  moving: ({ context: { owner } }: ContextArgs): boolean => owner.moving,
  still: ({ context: { owner } }: ContextArgs): boolean => !owner.moving,
  canJump: ({ context: { owner } }: ContextArgs): boolean => owner.canJump,
  landedMoving: ({ context: { owner } }: ContextArgs): boolean => owner.grounded && owner.moving,
  landedHard: ({ context: { owner } }: ContextArgs): boolean => owner.landedHard,
};

const actions = {
  steer: ({ context: { owner } }: ContextArgs): void => owner.steer(),
  turn: ({ context: { owner } }: ContextArgs): void => owner.turn(),
  jump: ({ context: { owner } }: ContextArgs): void => owner.jump(),
};

/** A chart with more states at its top, each of which `ground` may be asked for. */
function withStates(chart: CharacterChart, states: CharacterStates): CharacterChart {
  const keys = Object.keys(states);
  if (keys.length === 0) return chart;
  const { ground, air } = chart.states ?? {};
  if (!ground)
    throw refusal('the chart has no state "ground", from which "states" are entered. Add them to the chart.');
  const taken = ['ground', 'air', ...Object.keys({ ...ground.states, ...air?.states })];
  for (const key of keys) {
    if (taken.includes(key))
      throw refusal(`the chart already has a state ${quote(key)}. Choose another key, or pass an edited "chart".`);
    if (Object(states[key]) !== states[key])
      throw refusal(`the state ${quote(key)} is ${quote(states[key])}. Pass an XState config, such as { meta, on }.`);
  }
  const requests = Object.fromEntries(keys.map((key) => [`next.${key}`, { guard: guards.grounded, target: key }]));
  return { ...chart, states: { ...chart.states, ground: { ...ground, on: { ...requests, ...ground.on } }, ...states } };
}

function build(chart: CharacterChart | AnyStateMachine, states: CharacterStates): CharacterMachine {
  const { config, implementations: own } = 'implementations' in chart ? chart : { config: chart, implementations: {} };
  const context = (args: { input: CharacterContext }): CharacterContext => ({
    ...(typeof config.context === 'function' ? config.context(args) : config.context),
    owner: args.input.owner,
  });
  const { guards: ownGuards, actions: ownActions } = own as Partial<AnyStateMachine['implementations']>;
  const implementations = { ...own, guards: { ...guards, ...ownGuards }, actions: { ...actions, ...ownActions } };
  return createMachine(
    { ...withStates(config as CharacterChart, states), context } as never,
    implementations as never,
  ) as never;
}

const NO_STATES: CharacterStates = {};
/** Characters that share a machine share the steps that XState has worked out for it. */
const machines = new WeakMap<object, WeakMap<object, CharacterMachine>>();

/** The machine of a chart and its added states, with the motor as its owner and the guards and actions that read it. */
export function machineOf(chart: CharacterChart | AnyStateMachine, states = NO_STATES): CharacterMachine {
  if (!chart?.states) throw refusal(`the chart is ${quote(chart)}. Pass an XState config or machine that has states.`);
  if (Object(states) !== states || Array.isArray(states))
    throw refusal(`"states" is ${quote(states)}. Pass an object of XState configs, such as { roll: { meta, on } }.`);
  const known = machines.get(chart) ?? new WeakMap<object, CharacterMachine>();
  const machine = known.get(states) ?? build(chart, states);
  machines.set(chart, known.set(states, machine));
  return machine;
}
