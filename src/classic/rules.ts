// What the XState classes and the hand-rolled ones must agree on: their options, and their errors.

import { FramechartError, quote } from '../runtime/errors.js';
import { ANY, FLAG, type Rule } from '../runtime/options.js';

/** Options of a `StateMachine`. */
export interface StateMachineOptions {
  /** What errors and diagrams call the machine. */
  name?: string;
  /** A numeric enum, or any map from id to name, so that diagrams show names. */
  names?: Readonly<Record<string | number, string | number>>;
}

/** Options of an `FSM`. */
export interface FSMOptions extends StateMachineOptions {
  /** Gives the first state an `OnEnter`, at the start of the first frame. The original gives it none. */
  enterInitial?: boolean;
}

/** The checks of those options. */
export const MACHINE_RULES: Readonly<Record<keyof StateMachineOptions, Rule>> = { name: ANY, names: ANY };

/** The same for an `FSM`. */
export const FSM_RULES: Readonly<Record<keyof FSMOptions, Rule>> = { name: ANY, names: ANY, enterInitial: FLAG };

/** How an error message names a machine and its state. */
export function machineAt(name: string, current: unknown): string {
  return `Machine ${quote(name)}${current === null ? '' : `, state ${quote(current)}`}`;
}

/** Refuses an id that is neither a number nor a string. */
export function checkId(where: () => string, id: unknown): void {
  if (typeof id !== 'string' && !Number.isFinite(id)) {
    throw new FramechartError('BAD_ARGUMENT', `${where()}: a state's id is ${quote(id)}. Use a number or a string.`);
  }
}

/** Refuses a bad id, or a state that lacks the hook of every frame. */
export function checkState(where: () => string, id: unknown, state: unknown, hook: 'OnStay' | 'OnUpdate'): void {
  checkId(where, id);
  if (typeof (state as Record<string, unknown> | undefined)?.[hook] !== 'function') {
    const base = hook === 'OnStay' ? 'StateBase' : 'State';
    throw new FramechartError(
      'BAD_ARGUMENT',
      `${where()}: state ${quote(id)} has no ${hook}. Pass an instance of a ${base}.`,
    );
  }
  checkStay(() => `${where()}: the ${hook} of state ${quote(id)}`, (state as Record<string, unknown>)[hook]);
}

/** Refuses a generator as the hook of every frame. `what` names the hook. */
export function checkStay(what: () => string, hook: unknown): void {
  if (!(hook as { [Symbol.toStringTag]?: string })?.[Symbol.toStringTag]?.includes('Generator')) return;
  throw new FramechartError(
    'BAD_STAY_ACTION',
    `${what()} is a generator, which would never run. Make it a coroutine, with CoState or fromCoroutine.`,
  );
}

/** The error for removing the current state. */
export function stateInUse(where: string): FramechartError {
  return new FramechartError('STATE_IN_USE', `${where}: the current state cannot be removed. Switch to another first.`);
}

/** The error for a second `AddState` of a key. */
export function duplicateState(where: string, key: unknown): FramechartError {
  return new FramechartError('DUPLICATE_STATE', `${where}: there is already a state ${quote(key)}. Use another key.`);
}

/** The error for a frame before the first `SetState`. */
export function notStarted(where: string): FramechartError {
  return new FramechartError('NOT_STARTED', `${where} has no current state. Call SetState(key) first.`);
}
