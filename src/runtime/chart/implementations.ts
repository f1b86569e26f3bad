import type { AnyActorLogic, AnyStateMachine } from 'xstate';
import { report } from '../engine/call.js';
import { FramechartError, quote } from '../errors.js';
import { suggest } from '../suggestion.js';
import { type Args, combinatorOf, type Implementation, type Reference } from '../xstate/internals.js';
import { actionsOf, treeOf } from './tree.js';

/** A guard or a stay action with its name looked up, to be called as `run(args, params)`. It may throw. */
export interface Bound {
  readonly run: Implementation;
  readonly params: unknown;
}

/** The name of an action or a guard. */
export function nameOf(reference: Reference): string {
  return typeof reference === 'string' ? reference : (reference.type ?? (reference as Implementation).name);
}

/** The parameters that an action or a guard is named with: a value, or the function that computes it. */
export function paramsOf(reference: Reference): unknown {
  return typeof reference === 'object' ? reference.params : undefined;
}

/** What may be written in place of a name, which is all that a config with no `setup()` can do. */
const INLINE = { actions: 'a function', guards: 'a function', delays: 'a number', actors: 'its logic' };

/** What `setup()` or `provide()` gave under a name. `where` names the machine and state for the error. */
export function provided(machine: AnyStateMachine, kind: keyof typeof INLINE, name: string, where: string): unknown {
  const all: Record<string, unknown> = machine.implementations[kind];
  if (Object.hasOwn(all, name) && all[name] != null) return all[name];
  const names = Object.keys(all).filter((each) => all[each] != null);
  throw new FramechartError(
    'MISSING_IMPLEMENTATION',
    `${where}: the ${kind.slice(0, -1)} ${quote(name)} is not provided. ${names.length ? `${suggest(name, names)} ` : ''}` +
      `For one of your own, write ${INLINE[kind]} in place of the name, or add it to setup({ ${kind} }) if the chart has a setup.`,
  );
}

/** The function behind an action. */
export function actionOf(machine: AnyStateMachine, reference: Reference, where: string): Implementation {
  if (typeof reference === 'function') return reference;
  return provided(machine, 'actions', nameOf(reference), where) as Implementation;
}

/** The actor logic that an `invoke` or a spawn names. XState gives an inline `invoke` a name that holds its position. */
export function logicOf(machine: AnyStateMachine, src: unknown): AnyActorLogic | undefined {
  if (typeof src !== 'string') return src as AnyActorLogic;
  const [, index, id] = /^xstate\.invoke\.(\d+)\.(.*)/.exec(src) ?? [];
  if (id === undefined) return machine.implementations.actors[src] as AnyActorLogic | undefined;
  return [machine.getStateNodeById(id).config.invoke].flat()[+index]?.src as AnyActorLogic;
}

/** Whether actor logic is a machine. */
export function isMachine(logic: unknown): logic is AnyStateMachine {
  return !!(logic as AnyStateMachine | undefined)?.root;
}

/** The logic that a machine is known to spawn: by its name in `setup()`, or by where its inline `spawnChild` is written. */
export function spawnableBy({ root, implementations }: AnyStateMachine): Map<string, unknown> {
  const inline = (place: string, actions: unknown[]): [string, unknown][] =>
    actions
      .map((action) => (action as Implementation | undefined)?.src)
      .filter((src) => typeof src === 'object')
      .map((src, index) => [`framechart.spawn.${index}.${place}`, src]);
  return new Map([
    ...Object.entries(implementations.actors),
    ...Object.entries(implementations.actions).flatMap(([name, action]) => inline(`action.${name}`, [action])),
    ...treeOf(root).flatMap((node) => inline(['state', ...node.path].join('.'), actionsOf(node))),
  ]);
}

/** The machines that a machine is known to invoke or spawn. */
export function childMachinesOf(machine: AnyStateMachine): AnyStateMachine[] {
  const invoked = treeOf(machine.root).flatMap(({ invoke }) => invoke.map(({ src }) => logicOf(machine, src)));
  return [...invoked, ...spawnableBy(machine).values()].filter(isMachine);
}

/** A value, or what it returns if it is a function: how XState reads most of an action's fields. */
export function evaluate(value: unknown, args: Args, params?: unknown): unknown {
  return typeof value === 'function' ? value(args, params) : value;
}

/** `run`, with the parameters that `reference` has for it. */
export function bind(reference: Reference, run: Implementation): Bound {
  const params = paramsOf(reference);
  return typeof params === 'function' ? { run: (args) => run(args, params(args)), params: undefined } : { run, params };
}

/** Asks one part of an `and`, an `or` or a `not`. One that throws is false. */
function holds({ run, params }: Bound, args: Args): boolean {
  try {
    return !!run(args, params);
  } catch (error) {
    report(error);
    return false;
  }
}

/** A guard in any of XState's forms as one function. `isIn` answers a `stateIn`, once and for all. */
export function bindGuard(
  machine: AnyStateMachine,
  reference: Reference,
  where: string,
  isIn: (guard: Implementation) => unknown,
): Bound {
  const guard = (
    typeof reference === 'function' ? reference : provided(machine, 'guards', nameOf(reference), where)
  ) as Reference;
  if (typeof guard !== 'function') return bindGuard(machine, guard, where, isIn);
  if (!guard.check) return bind(reference, guard);
  const kind = combinatorOf(guard);
  if (!kind) {
    const { stateValue } = guard;
    try {
      if (typeof stateValue === 'string' && stateValue[0] === '#') machine.getStateNodeById(stateValue);
    } catch {
      throw new FramechartError('UNKNOWN_STATE', `${where}: stateIn names ${quote(stateValue)}. Give a state that id.`);
    }
    return { run: (_args, answer) => answer, params: isIn(guard) };
  }
  const parts = (guard.guards as Reference[]).map((part) => bindGuard(machine, part, where, isIn));
  // `or` ends at the first part that is true. `and` ends at the first that is false; `not` is its opposite.
  const decisive = kind === 'or';
  const result = kind !== 'and';
  const run = (args: Args): boolean => {
    for (let index = 0; index < parts.length; index++) if (holds(parts[index], args) === decisive) return result;
    return !result;
  };
  // A watcher asks them one by one.
  run.parts = parts;
  return { run, params: undefined };
}
