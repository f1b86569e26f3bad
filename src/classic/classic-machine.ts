import type { AnyEventObject, AnyStateMachine, AnyStateNode } from 'xstate';
import * as xstate from 'xstate';
import { stateKey } from '../runtime/chart/state-key.js';
import { type StepCache, stepsOf } from '../runtime/chart/step-cache.js';
import { ENGINE } from '../runtime/engine/call.js';
import { timing } from '../runtime/frame-types.js';
import { checkXState } from '../runtime/xstate/compatibility.js';
import type { Args } from '../runtime/xstate/internals.js';
import { type Act, metaOf } from './animated-state.js';
import { type Shared, sharedLayout } from './shared-layouts.js';
import type { StateId } from './state-base.js';

/** A guarded transition: its target's position (-1 while there is no such state), its label, and whether it re-enters. */
export type Edge = [target: number, label: string, reenter: boolean];

/** All that a classic machine's chart depends on. Its name is no part of it. */
export interface Outline {
  kind: 'FSM' | 'StateMachine';
  initial: number;
  states: [id: StateId, label: string, transitions: Edge[], act?: Act][];
  any: Edge[];
}

/** The chart that all machines of one outline share. A state's position is its index in the outline. */
export interface Layout extends Shared {
  /** False for a machine's cover of a part of its chart. */
  readonly isWhole: boolean;
  readonly steps: StepCache;
  /** By position: the state's id, its node, and the event that asks for it. */
  readonly ids: readonly StateId[];
  readonly nodes: readonly AnyStateNode[];
  readonly events: readonly string[];
  readonly positions: ReadonlyMap<unknown, number>;
  /** The position of each state, by its index in the chart. */
  readonly positionAt: readonly number[];
}

/** For a chart with these keys: writes the `on` of a state's edges, or with null of those from any, and notes their guards. */
export type Wiring = (keys: string[], guards: Map<string, unknown>) => (edges: Edge[], from: StateId | null) => object;

/** What the chart's actions call: the engine of an `FSM` or a `StateMachine`. */
export interface Hooks {
  runEnter(): void;
  runExit(): void;
  runStay(deltaTime: number): void;
  runFixedStay(deltaTime: number): void;
  runClip(event: AnyEventObject): void;
  stateOf(id: unknown): unknown;
}

type Keyed = { [ENGINE]?: { current(): Partial<Hooks> } };

/** There are no hooks when a visualizer or a test runs the chart by itself. */
function hooksOf(args: Args): Partial<Hooks> {
  const subject = (args as Keyed)[ENGINE];
  return subject === undefined ? {} : subject.current();
}

const stay = (args: Args): void => hooksOf(args).runStay?.(timing(args.event).deltaTime);
const actions = {
  OnEnter: (args: Args): void => hooksOf(args).runEnter?.(),
  OnExit: (args: Args): void => hooksOf(args).runExit?.(),
  OnClip: (args: Args): void => hooksOf(args).runClip?.(args.event),
  OnStay: stay,
  OnUpdate: stay,
  OnFixedUpdate: (args: Args): void => hooksOf(args).runFixedStay?.(timing(args.event).deltaTime),
};

/** The XState machine of an outline: hooks are its entry, exit and stay actions, and conditions its guards. */
function build({ kind, initial, states, any }: Outline, keys: string[], wiring: Wiring | undefined): AnyStateMachine {
  const guards = new Map<string, unknown>();
  const guarded = wiring?.(keys, guards);
  const meta = kind === 'FSM' ? { onStay: 'OnStay' } : { onStay: 'OnUpdate', onFixedStay: 'OnFixedUpdate' };
  const config = {
    id: kind,
    initial: keys[initial],
    context: ({ input }: { input?: { owner?: unknown } }) => ({ owner: input?.owner }),
    on: { ...guarded?.(any, null), ...Object.fromEntries(keys.map((key) => [`next.${key}`, `.${key}`])) },
    states: Object.fromEntries(
      states.map(([id, label, edges, act], position) => [
        keys[position],
        {
          entry: 'OnEnter',
          exit: 'OnExit',
          meta: {
            ...meta,
            ...(act && metaOf(act, (args) => hooksOf(args).stateOf?.(id))),
            ...(label !== keys[position] && { label }),
          },
          on: { ...guarded?.(edges, id), ...(act?.[1] && { 'clip.*': { actions: 'OnClip' } }) },
        },
      ]),
    ),
  };
  return xstate.createMachine(config, { actions: actions as never, guards: Object.fromEntries(guards) as never });
}

/** The keys in a chart of states with these labels. */
export function keysOf(labels: string[]): string[] {
  const taken = new Set<string>();
  for (const label of labels) taken.add(stateKey(label, taken));
  return [...taken];
}

function makeLayout(outline: Outline, text: string, wiring: Wiring | undefined): Layout {
  checkXState();
  const keys = keysOf(outline.states.map(([, label]) => label));
  const steps = stepsOf(build(outline, keys, wiring));
  const { chart } = steps;
  const ids = outline.states.map(([id]) => id);
  const nodes = keys.map((key) => chart.machine.states[key]);
  const positionAt = Array.from(chart.states, () => -1);
  for (const [position, node] of nodes.entries()) positionAt[chart.factsOf(node).index] = position;
  const weight = outline.states.reduce((sum, [, , edges]) => sum + 1 + edges.length, 1 + outline.any.length);
  const positions = new Map(ids.map((id, position) => [id, position]));
  const events = nodes.map(({ key }) => chart.requests.get(key) as string);
  return { text, isWhole: true, steps, ids, nodes, events, positions, positionAt, weight, uses: 0 };
}

/** The layout of an outline: the one that other machines have, or else a new one. */
export function layoutFor(outline: Outline, wiring?: Wiring): Layout {
  return sharedLayout(outline, (_, text) => makeLayout(outline, text, wiring));
}

/** The outline of the part of a chart around one state, with numbers for ids: that state, and one that is asked for. */
export function partOutline(kind: Outline['kind']): Outline {
  return { kind, initial: 0, states: [0, 1].map((at) => [at, `${at}`, []]), any: [] };
}
