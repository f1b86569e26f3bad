// The guarded transitions of a flat `StateMachine`'s chart. They are apart, since an `FSM` has none to download.
import { ENGINE } from '../runtime/engine/call.js';
import type { Args } from '../runtime/xstate/internals.js';
import type { Wiring } from './classic-machine.js';
import type { StateId } from './state-base.js';

/** Which condition a guard stands for: by its state (null for any) and index there, and by its index among all. */
export interface ConditionRef {
  readonly from: StateId | null;
  readonly index: number;
  readonly at: number;
}

/** What the guards call. */
export interface Conditions {
  /** Asks a condition of the chart that the engine is on. */
  evaluate(at: number): boolean;
  /** The same when XState itself asks, as under `can()`, of a chart that may be older. */
  evaluateNow(reference: ConditionRef): boolean;
}

function condition(args: Args, reference: ConditionRef): boolean {
  const subject = (args as { [ENGINE]?: { current(): Partial<Conditions> } })[ENGINE];
  const engine = subject === undefined ? undefined : subject.current();
  return engine?.evaluate ? engine.evaluate(reference.at) : !!args.context.owner?.[ENGINE]?.evaluateNow?.(reference);
}

/** Writes each edge as a transition whose guard has its condition's label. */
export const guarded: Wiring = (keys, guards) => {
  let at = 0;
  return (edges, from) => {
    const transitions = edges.map(([target, label, reenter], index) => {
      guards.set(label, condition);
      return {
        guard: { type: label, params: { from, index, at: at++ } },
        ...(target >= 0 && { target: from === null ? `.${keys[target]}` : keys[target] }),
        ...(reenter && { reenter }),
      };
    });
    return edges.length > 0 ? { [from === null ? 'interrupt' : 'frame']: transitions } : {};
  };
};
