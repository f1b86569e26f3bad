// What the writers of a `StateMachine`'s config share: guards, actions, and the lists of transitions that they fill.
import type { AnyEventObject } from 'xstate';
import * as xstate from 'xstate';
import type { Args } from '../../runtime/xstate/internals.js';
import type { ChartContext } from './events.js';
import type { LevelOutline, StateOutline } from './outline.js';
import type { UserCode } from './user-code.js';

/** A guard that the user did not write. */
export type Check = (args: Args) => boolean;

/** Finds the user's code behind a chart. There is none when a visualizer or a test runs the chart by itself. */
export type UserOf = (args: Args) => UserCode | undefined;

/** A state, its level, and the state that this level is. */
export interface Position {
  readonly state: StateOutline;
  readonly level: LevelOutline;
  readonly outer: Position | undefined;
}

/** A state's `on`, while it is being written. */
export class Handlers extends Map<string, object[]> {
  add(type: string, ...transitions: object[]): void {
    for (const each of transitions) if (!this.get(type)?.push(each)) this.set(type, [each]);
  }

  /** Adds a transition that the user did not write, which diagrams leave out. */
  addRule(type: string, guards: Check[], actions: unknown[]): void {
    this.add(type, { ...allOf(guards), actions, meta: { hidden: true } });
  }
}

/** The `guard` field that asks these guards in order. */
export function allOf(guards: unknown[]): { guard?: unknown } {
  return guards.length === 0 ? {} : { guard: guards.length === 1 ? guards[0] : xstate.and(guards as never) };
}

/** An action that the user did not write, which diagrams leave out. */
export function internal(action: object): object {
  return Object.assign(action, { isInternal: true });
}

/** The action that changes the context. */
export function update(change: (context: ChartContext, event: AnyEventObject) => ChartContext): object {
  return internal(xstate.assign(({ context, event }) => change(context, event)));
}

const DONE: AnyEventObject = { type: 'framechart.done' };

/**
 * The action that raises some events, each once all that the one before has caused is over. That is UnityHFSM's order,
 * which comes of nested calls. XState's queue is first in, first out, so only one event is ever in it, and that carries
 * the rest as `laterEvents`. Whatever handles it must pass those on, with this action or `raiseLater`.
 */
export function raiseInTurn(events: (args: Args) => AnyEventObject[]): object {
  const next = (args: Args): AnyEventObject => {
    const [first = DONE, ...laterEvents] = [...events(args), ...(args.event.laterEvents ?? [])];
    return { ...first, laterEvents };
  };
  return internal(xstate.raise(next as never));
}

/** The action that only passes on the events that its own event carries. */
export function raiseLater(): object {
  return raiseInTurn(() => []);
}

/** Passes if a machine's current state holds transitions back. */
export function isHolding({ path }: LevelOutline, expected = true): Check {
  return ({ context }) => !!context.holding?.[path] === expected;
}

/** Passes if a request is waiting to leave a state or, for a region, the parallel states that it is in. */
export function isWaiting(position: Position | undefined): Check {
  if (position?.level.isParallel) return isWaiting(position.outer);
  return ({ context }) => !!position && !!context.waiting?.[position.level.path];
}

/** The machines directly inside a state, looking through parallel states. */
export function machinesIn({ child }: StateOutline): LevelOutline[] {
  return child?.isParallel ? child.states.flatMap(machinesIn) : child ? [child] : [];
}
