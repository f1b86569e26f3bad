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

/** Which condition a guard stands for: by its state (null for any) and index there, and by its index among all. */
export interface ConditionRef {
  readonly from: StateId | null;
  readonly index: number;
  readonly at: number;
}

/** What the chart's actions and guards call: the engine of an `FSM` or a `StateMachine`. */
export interface Hooks {
  runEnter(): void;
  runExit(): void;
  runStay(deltaTime: number): void;
  runFixedStay(deltaTime: number): void;
  runClip(event: AnyEventObject): void;
  stateOf(id: unknown): unknown;
  /** Asks a condition of the chart that the engine is on. */
  evaluate?(at: number): boolean;
  /** The same when XState itself asks, as under `can()`, of a chart that may be older. */
  evaluateNow?(reference: ConditionRef): boolean;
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

function condition(args: Args, reference: ConditionRef): boolean {
  const hooks = hooksOf(args);
  return hooks.evaluate ? hooks.evaluate(reference.at) : !!args.context.owner?.[ENGINE]?.evaluateNow?.(reference);
}

/** The XState machine of an outline: hooks are its entry, exit and stay actions, and conditions its guards. */
function build({ kind, initial, states, any }: Outline, keys: string[]): AnyStateMachine {
  const guards = new Map<string, unknown>();
  let at = 0;
  const guarded = (event: string, edges: Edge[], from: StateId | null): object => {
    const transitions = edges.map(([target, label, reenter], index) => {
      guards.set(label, condition);
      return {
        guard: { type: label, params: { from, index, at: at++ } },
        ...(target >= 0 && { target: from === null ? `.${keys[target]}` : keys[target] }),
        ...(reenter && { reenter }),
      };
    });
    return edges.length > 0 ? { [event]: transitions } : {};
  };
  const meta = kind === 'FSM' ? { onStay: 'OnStay' } : { onStay: 'OnUpdate', onFixedStay: 'OnFixedUpdate' };
  const config = {
    id: kind,
    initial: keys[initial],
    context: ({ input }: { input?: { owner?: unknown } }) => ({ owner: input?.owner }),
    on: { ...guarded('interrupt', any, null), ...Object.fromEntries(keys.map((key) => [`next.${key}`, `.${key}`])) },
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
          on: { ...guarded('frame', edges, id), ...(act?.[1] && { 'clip.*': { actions: 'OnClip' } }) },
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

function makeLayout(outline: Outline, text: string): Layout {
  checkXState();
  const keys = keysOf(outline.states.map(([, label]) => label));
  const steps = stepsOf(build(outline, keys));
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
export function layoutFor(outline: Outline): Layout {
  return sharedLayout(outline, makeLayout);
}

/**
 * The layout of the part of a chart around one state, with numbers for ids: that state, one that is asked for, and the
 * target of each transition. The first `any` of its `all` transitions are from any state.
 */
export function partFor(kind: Outline['kind'], any: number, all: number): Layout {
  const edges = Array.from({ length: all }, (_, at): Edge => [2 + at, 'condition', false]);
  const state = (_: unknown, at: number): Outline['states'][number] => [at, `${at}`, at === 0 ? edges.slice(any) : []];
  return layoutFor({ kind, initial: 0, states: Array.from({ length: 2 + all }, state), any: edges.slice(0, any) });
}
