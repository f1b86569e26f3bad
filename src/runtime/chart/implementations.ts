import type { AnyMachineSnapshot, AnyStateMachine } from 'xstate';
import { report } from '../engine/call.js';
import { FramechartError, quote } from '../errors.js';
import { type Args, combinatorOf, type Implementation, type Reference } from '../xstate/internals.js';

/** A guard or a stay action with its name and parameters resolved. It may throw. */
export type Bound = (args: Args, params?: undefined) => unknown;

/** The name of an action or a guard. */
export function nameOf(reference: Reference): string {
  return typeof reference === 'string' ? reference : (reference.type ?? (reference as Implementation).name);
}

/** What `setup()` or `provide()` gave under a name. `where` names the machine and state for the error. */
export function provided(
  machine: AnyStateMachine,
  kind: 'actions' | 'guards' | 'delays' | 'actors',
  name: string,
  where: string,
): unknown {
  const all: Record<string, unknown> = machine.implementations[kind];
  if (Object.hasOwn(all, name) && all[name] != null) return all[name];
  throw new FramechartError(
    'MISSING_IMPLEMENTATION',
    `${where}: the ${kind.slice(0, -1)} ${quote(name)} is not provided. Add it to setup({ ${kind} }), ` +
      `which has ${Object.keys(all).map(quote).join(', ') || 'none'}.`,
  );
}

/** The function behind an action. */
export function actionOf(machine: AnyStateMachine, reference: Reference, where: string): Implementation {
  if (typeof reference === 'function') return reference;
  return provided(machine, 'actions', nameOf(reference), where) as Implementation;
}

/** A value, or what it returns if it is a function: how XState reads most of an action's fields. */
export function evaluate(value: unknown, args: Args, params?: unknown): unknown {
  return typeof value === 'function' ? value(args, params) : value;
}

/** `run`, given the parameters that `reference` has for it. */
export function withParams(reference: Reference, run: Implementation): Bound {
  if (typeof reference !== 'object' || reference.params === undefined) return run;
  const { params } = reference;
  return (args) => run(args, evaluate(params, args));
}

/** Asks a guard. One that throws is false. */
export function holds(guard: Bound, args: Args): boolean {
  try {
    return !!guard(args, undefined);
  } catch (error) {
    report(error);
    return false;
  }
}

/** A guard in any of XState's forms as one function, for the states that `snapshot` is in. */
export function bindGuard(
  machine: AnyStateMachine,
  reference: Reference,
  snapshot: AnyMachineSnapshot | undefined,
  where: string,
): Bound {
  const guard = (
    typeof reference === 'function' ? reference : provided(machine, 'guards', nameOf(reference), where)
  ) as Reference;
  if (typeof guard !== 'function') return bindGuard(machine, guard, snapshot, where);
  if (!guard.check) return withParams(reference, guard);
  const kind = combinatorOf(guard);
  if (!kind) {
    const { stateValue } = guard;
    try {
      if (typeof stateValue === 'string' && stateValue[0] === '#') machine.getStateNodeById(stateValue);
    } catch {
      throw new FramechartError('UNKNOWN_STATE', `${where}: stateIn names ${quote(stateValue)}. Give a state that id.`);
    }
    const isIn = snapshot && guard.check(snapshot, snapshot as unknown as Args, guard);
    return () => isIn;
  }
  const parts = (guard.guards as Reference[]).map((part) => bindGuard(machine, part, snapshot, where));
  // `or` ends at the first part that is true. `and` ends at the first that is false; `not` is its opposite.
  const decisive = kind === 'or';
  const result = kind !== 'and';
  return (args) => {
    for (let index = 0; index < parts.length; index++) if (holds(parts[index], args) === decisive) return result;
    return !result;
  };
}
