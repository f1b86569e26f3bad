import type { AnyEventObject } from 'xstate';
import type { Call } from '../engine/call.js';
import type { Engine } from '../engine/stepper.js';
import { FramechartError } from '../errors.js';
import { withoutTimers } from '../time/timers.js';
import type { Args, Reference } from '../xstate/internals.js';
import type { Chart } from './chart.js';
import { actionOf, evaluate, withParams } from './implementations.js';

/** One machine's macrostep, while it runs. */
export interface Replay {
  readonly member: Engine;
  readonly call: Call;
  /** Replaced when the context or the event changes. */
  args: Args;
  raised: AnyEventObject[] | undefined;
  /** At the start, XState holds plain actions back until the first stable state. So does a replay. */
  readonly held: (() => void)[] | undefined;
}

/** One thing that a microstep does, to any machine on its chart. It may throw. */
export interface Effect {
  (replay: Replay): void;
  /** It raises an event, or it is an `assign`, which might spawn: an actor must take a full step for it. */
  needsFullStep?: boolean;
}

/** Runs every effect, whichever of them throw. */
export function runEffects(effects: readonly Effect[], replay: Replay): void {
  for (let index = 0; index < effects.length; index++) {
    try {
      effects[index](replay);
    } catch (error) {
      replay.call.fail(error);
    }
  }
}

/** Stands where XState would pass `spawn`, for a use of it that the chart's text did not show. */
export function spawn(): never {
  throw new FramechartError(
    'BAD_ARGUMENT',
    'A crowd member cannot spawn. Call spawn(...) in the assign itself, so that the crowd sees it and uses Runners.',
  );
}

/** The effect of putting an event on the internal queue. */
export function raising(replay: Replay, event: AnyEventObject): void {
  replay.raised ??= [];
  replay.raised.push(event);
}

/** What an action does in a replay. `whyActorsAreNeeded` has ruled out the kinds that are not here. */
export function effectOf(chart: Chart, reference: Reference): Effect {
  const action = actionOf(chart.machine, reference, '');
  const { type, resolve, assignment, event, id, sendId } = action;
  const paramsOf = withParams(reference, (_args, params) => params);
  if (!resolve) {
    const run = withParams(reference, action);
    return ({ args, held }) => {
      if (!held) return void run(args, undefined);
      const params = paramsOf(args);
      held.push(() => action(args, params));
    };
  }
  if (type === 'xstate.assign') {
    const effect: Effect = (replay) => {
      const { args } = replay;
      const params = paramsOf(args);
      const given = { ...args, spawn };
      const context = { ...args.context };
      if (typeof assignment === 'function') Object.assign(context, assignment(given, params));
      else for (const key in assignment) context[key] = evaluate(assignment[key], given, params);
      replay.args = { context, event: args.event };
    };
    return Object.assign(effect, { needsFullStep: true });
  }
  if (type === 'xstate.cancel') {
    return ({ member, args }) => {
      const cancelled = evaluate(sendId, args, paramsOf(args));
      member.setTimers(withoutTimers(member.timers, (alarm) => alarm.id === cancelled));
    };
  }
  const delay = chart.delayOf(action);
  const constant = { event: event as AnyEventObject, id, duration: Number(delay) > 0 ? Number(delay) / 1000 : 0 };
  const raises = typeof delay !== 'number';
  const effect: Effect = (replay) => {
    const sent = evaluate(event, replay.args, paramsOf(replay.args)) as AnyEventObject;
    if (raises) raising(replay, sent);
    else replay.member.schedule(sent === event ? constant : { ...constant, event: sent });
  };
  return Object.assign(effect, { needsFullStep: raises });
}
