// The XState machine of an `FSM`: a state for each of the user's, whose hooks are its entry, exit and stay actions.
import type { AnyEventObject, AnyStateNode } from 'xstate';
import * as xstate from 'xstate';
import { stateKey } from '../runtime/chart/state-key.js';
import { type StepCache, stepsOf } from '../runtime/chart/step-cache.js';
import { ENGINE } from '../runtime/engine/call.js';
import { timing } from '../runtime/frame-types.js';
import type { Args } from '../runtime/xstate/internals.js';
import { metaOf, type StateAnimation } from './animated-state.js';
import { type Shared, sharedChart } from './shared-charts.js';
import type { StateId } from './state-base.js';

/** All that the chart depends on. The first state is the initial one. The machine's name is no part of it. */
export type Outline = [id: StateId, label: string, animation?: StateAnimation][];

/** The chart that all machines of one outline share. */
export interface FsmChart extends Shared {
  readonly steps: StepCache;
  /** In the outline's order. */
  readonly ids: readonly StateId[];
  readonly nodes: readonly AnyStateNode[];
  /** By a state's id, the event that asks for it. */
  readonly events: ReadonlyMap<unknown, string>;
}

/** What the chart's actions call. */
export interface FsmHooks {
  runEnter(id: StateId): void;
  runExit(): void;
  runStay(deltaTime: number): void;
  runClip(event: AnyEventObject): void;
  stateOf(id: unknown): unknown;
}

/** There are no hooks when a visualizer or a test runs the chart by itself. */
function hooksOf(args: Args): Partial<FsmHooks> {
  return (args as { [ENGINE]?: { current(): Partial<FsmHooks> } })[ENGINE]?.current() ?? {};
}

const actions = {
  OnExit: (args: Args): void => hooksOf(args).runExit?.(),
  OnClip: (args: Args): void => hooksOf(args).runClip?.(args.event),
  OnStay: (args: Args): void => hooksOf(args).runStay?.(timing(args.event).deltaTime),
};

function makeChart(outline: Outline, text: string): FsmChart {
  const taken = new Set<string>();
  for (const [, label] of outline) taken.add(stateKey(label, taken));
  const keys = [...taken];
  const states = outline.map(([id, label, animation], position) => {
    // Diagrams show the function's name.
    const { OnEnter } = { OnEnter: (args: Args): void => hooksOf(args).runEnter?.(id) };
    const meta = {
      onStay: 'OnStay',
      ...(animation && metaOf(animation, (args) => hooksOf(args).stateOf?.(id))),
      ...(label !== keys[position] && { label }),
    };
    return [
      keys[position],
      { entry: OnEnter, exit: 'OnExit', meta, on: animation?.[1] ? { 'clip.*': { actions: 'OnClip' } } : {} },
    ];
  });
  const config = {
    id: 'FSM',
    initial: keys[0],
    context: ({ input }: { input?: { owner?: unknown } }) => ({ owner: input?.owner }),
    on: Object.fromEntries(keys.map((key) => [`next.${key}`, `.${key}`])),
    states: Object.fromEntries(states),
  };
  const steps = stepsOf(xstate.createMachine(config, { actions: actions as never }));
  const ids = outline.map(([id]) => id);
  const nodes = keys.map((key) => steps.chart.machine.states[key]);
  const events = new Map(ids.map((id, position) => [id, steps.chart.requests.get(keys[position]) as string]));
  return { text, steps, ids, nodes, events, weight: 1 + keys.length, uses: 0 };
}

/** The chart of an outline: the one that other machines have, or else a new one. */
export function fsmChartFor(outline: Outline): FsmChart {
  return sharedChart(outline, makeChart);
}
