import { type AnyStateMachine, createMachine } from 'xstate';
import { timing } from '../runtime/frame-types.js';
import type { Args } from '../runtime/xstate/internals.js';

/** A guarded transition: its target's key (null while there is no such state), its label, and whether it re-enters. */
export type Edge = [target: string | null, label: string, reenter: boolean];

/** All that a classic machine's chart depends on. Machines of one shape share one XState machine. */
export interface Shape {
  id: string;
  initial: string | undefined;
  /** The hook of every frame. */
  stay: 'OnStay' | 'OnUpdate';
  states: [key: string, label: string, transitions: Edge[]][];
  any: Edge[];
}

/** What the chart's actions and guards call: the `FSM` or `StateMachine`, which is the context's `owner`. */
export interface Hooks {
  runEnter(): void;
  runExit(): void;
  runStay(deltaTime: number): void;
  runFixedStay(deltaTime: number): void;
  /** `from` is null for an any-state transition. */
  evaluate(from: string | null, index: number): boolean;
}

const MAX_SHAPES = 256;

const machines = new Map<string, AnyStateMachine>();

// There is no owner when a visualizer or a test runs the chart by itself.
const hooks = ({ context }: Args): Hooks | undefined => context.owner;
const stay = (args: Args): void => hooks(args)?.runStay(timing(args.event).deltaTime);
const actions = {
  OnEnter: (args: Args): void => hooks(args)?.runEnter(),
  OnExit: (args: Args): void => hooks(args)?.runExit(),
  OnStay: stay,
  OnUpdate: stay,
  OnFixedUpdate: (args: Args): void => hooks(args)?.runFixedStay(timing(args.event).deltaTime),
};
const condition = (args: Args, { from, index }: { from: string | null; index: number }): boolean =>
  !!hooks(args)?.evaluate(from, index);

function build({ id, initial, stay: onStay, states, any }: Shape): AnyStateMachine {
  const guarded = (event: string, edges: Edge[], from: string | null): object =>
    edges.length === 0
      ? {}
      : {
          [event]: edges.map(([target, label, reenter], index) => ({
            guard: { type: label, params: { from, index } },
            ...(target !== null && { target: from === null ? `.${target}` : target }),
            ...(reenter && { reenter }),
          })),
        };
  const state = ([key, label, edges]: Shape['states'][number]): [string, object] => [
    key,
    {
      entry: 'OnEnter',
      exit: 'OnExit',
      meta: { onStay, ...(onStay === 'OnUpdate' && { onFixedStay: 'OnFixedUpdate' }), ...(label !== key && { label }) },
      on: guarded('frame', edges, key),
    },
  ];
  const labels = [...any, ...states.flatMap(([, , edges]) => edges)].map(([, label]) => [label, condition]);
  return createMachine(
    {
      id,
      initial,
      context: ({ input }: { input?: { owner?: Hooks } }) => ({ owner: input?.owner }),
      on: {
        ...guarded('interrupt', any, null),
        ...Object.fromEntries(states.map(([key]) => [`next.${key}`, `.${key}`])),
      },
      states: Object.fromEntries(states.map(state)),
    },
    { actions: actions as never, guards: Object.fromEntries(labels) },
  );
}

/** The XState machine of a shape: hooks are its entry, exit and stay actions, and conditions its guards. */
export function machineFor(shape: Shape): AnyStateMachine {
  const text = JSON.stringify(shape);
  const machine = machines.get(text) ?? build(shape);
  if (machines.size >= MAX_SHAPES) machines.clear();
  machines.set(text, machine);
  return machine;
}
