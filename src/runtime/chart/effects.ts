import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import * as xstate from 'xstate';
import { attempt } from '../engine/call.js';
import type { DelayedEvent } from '../time/timers.js';
import type { Args, Implementation, Reference } from '../xstate/internals.js';
import type { Chart } from './chart.js';
import { actionOf, nameOf, paramsOf } from './implementations.js';

/** One thing that a microstep does, to any machine on its chart. */
export interface Effect {
  /**
   * - `action`: one of the user's functions. `enter`: a state's time begins. `leave`: one that cues its animator is left.
   * - `assign`, `raise`, `cancel`: XState's actions that need no actor. `builtIn`: its others.
   * - `invoke`: starts an invoked actor. `done`: raises a `done.state` event. `output`: computes an output.
   */
  readonly kind:
    | 'action'
    | 'enter'
    | 'leave'
    | 'assign'
    | 'raise'
    | 'cancel'
    | 'builtIn'
    | 'invoke'
    | 'done'
    | 'output';
  readonly action: Implementation;
  /** A value, or the function that computes it. */
  readonly params: unknown;
  /** What XState's inspectors call it. */
  readonly name: string;
  /** The state that is being entered, for `enter`, its entry actions and its last `invoke`; or whose `output` it is. */
  readonly node: AnyStateNode | undefined;
  /** For `enter`: the offset of the state's entry time. */
  readonly slot: number;
  /** For a `raise` whose event and delay never change. */
  readonly delayed: DelayedEvent | undefined;
}

/** An effect, with defaults for the fields that its kind does not use. */
export function effect(kind: Effect['kind'], fields: Partial<Effect>): Effect {
  const { action, params, name, node, slot = 0, delayed } = fields;
  return { kind, action, params, name, node, slot, delayed } as Effect;
}

/** What an action does in a replay. `node` is the state whose entry action it is. */
export function effectOf(chart: Chart, reference: Reference, node?: AnyStateNode): Effect {
  const action = actionOf(chart.machine, reference, chart.where());
  const { resolve, type = '', event, id } = action;
  const params = paramsOf(reference);
  const delay = chart.delayOf(action);
  // XState has its own error for an event that is only a name.
  const kind =
    typeof event === 'string'
      ? 'builtIn'
      : resolve
        ? (['assign', 'raise', 'cancel'].find((each) => type === `xstate.${each}`) ?? 'builtIn')
        : 'action';
  const isConstant = typeof event === 'object' && typeof delay === 'number' && !params;
  const delayed = isConstant ? { event, id, duration: delay > 0 ? delay / 1000 : 0 } : undefined;
  return effect(kind as Effect['kind'], { action, params, name: nameOf(reference) || '(anonymous)', node, delayed });
}

/** The key, in a transition's `meta`, of actions that run before the exit actions. XState has no place for those. */
export const BEFORE_EXIT: unique symbol = /* @__PURE__ */ Symbol('before exit');

/** What a microstep does before it leaves any state. */
export function effectsBeforeExit(chart: Chart, transitions: readonly AnyTransitionDefinition[]): Effect[] {
  return transitions.flatMap(({ meta }) => effectsOf(chart, meta?.[BEFORE_EXIT] ?? []));
}

/** The effect that starts one of a state's invoked actors. If its `input` throws, it starts with none. */
function invoking(node: AnyStateNode, invoke: AnyStateNode['invoke'][number]): Effect {
  const { src, input, onSnapshot } = invoke;
  const action = xstate.spawnChild(
    src as never,
    {
      ...invoke,
      input: typeof input === 'function' ? (args: Args) => attempt(() => input(args as never)) : input,
      syncSnapshot: !!onSnapshot,
    } as never,
  );
  return effect('invoke', { action: action as never, node: invoke === node.invoke.at(-1) ? node : undefined });
}

/** The effect that stops a child actor, given by its id or as itself. */
export function stopping(child: unknown): Effect {
  return effect('builtIn', { action: xstate.stopChild(child as never) as never });
}

/** What a list of actions does in a replay, with what else entering or leaving a state does if they are that state's. */
export function effectsOf(
  chart: Chart,
  actions: readonly unknown[],
  entered?: AnyStateNode,
  left?: AnyStateNode,
): Effect[] {
  return [
    ...(left?.meta?.play || left?.meta?.set ? [effect('leave', { node: left })] : []),
    ...actions.map((action) => effectOf(chart, action as Reference, entered)),
    ...(entered?.invoke.map((each) => invoking(entered, each)) ?? []),
    ...(left?.invoke.map(({ id }) => stopping(id)) ?? []),
  ];
}
