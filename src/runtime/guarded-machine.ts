import type { AnyMachineSnapshot, AnyTransitionDefinition } from 'xstate';
import type { ActorEngine } from './actor-engine.js';
import { type Chart, treeOf } from './chart/chart.js';
import { actionOf, bindGuard, holds, nameOf } from './chart/implementations.js';
import { actionsOnly } from './chart/place.js';
import { calls, report } from './engine/call.js';
import { copyMachine, type MachineCopy } from './machine-copy.js';
import { limitChildren } from './xstate/children.js';
import { type Args, builtIn, chooseTransitions, type Implementation, type Reference } from './xstate/internals.js';

/** Stands for the parameters of an action that has already thrown, so that the rest of it is skipped. */
const FAILED = Symbol('failed');

const copies = new WeakMap<Chart, MachineCopy>();

/** `run`, reporting what it throws and then returning `otherwise`. */
export function caught(run: Implementation, otherwise?: unknown): Implementation {
  const guarded: Implementation = (args, params) => {
    try {
      if (params !== FAILED) return run(args, params);
    } catch (error) {
      report(error);
    }
    return otherwise;
  };
  return Object.defineProperty(guarded, 'name', { value: run.name });
}

function guardImplementation(action: Implementation, chart: Chart): Implementation {
  const { resolve, execute, retryResolve } = action;
  if (!resolve) return caught(action);
  return builtIn({
    ...action,
    resolve(scope, snapshot, args, params, _action, extra) {
      try {
        if (params !== FAILED) {
          const [next, resolved, enqueued] = resolve(scope, snapshot, args, params, action, extra);
          return [next, resolved, enqueued?.map((each) => guardAction(each, chart))];
        }
      } catch (error) {
        report(error);
      }
      return [snapshot, FAILED];
    },
    ...(execute && { execute: (scope, params) => params === FAILED || execute(scope, params) }),
    ...(retryResolve && {
      retryResolve: (scope, snapshot, params) => params === FAILED || retryResolve(scope, snapshot, params),
    }),
  });
}

function guardAction(reference: Reference, chart: Chart): Reference {
  if (typeof reference === 'function') return guardImplementation(reference, chart);
  // `enqueueActions` can name an action that no check at the start could see.
  actionOf(chart.machine, reference, chart.where());
  if (typeof reference === 'string' || typeof reference.params !== 'function') return reference;
  return { ...reference, params: caught(reference.params as Implementation, FAILED) };
}

/** The engine whose actor is in the middle of a step, unless this is XState's pure `can()` or `transition()`. */
function stepping(chart: Chart): ActorEngine | undefined {
  const engine = calls.top.subject as ActorEngine | undefined;
  return engine?.steppingChart === chart ? engine : undefined;
}

/**
 * The copy of a chart's machine that actors run. An error cannot kill them, a cycle cannot hang them, and
 * transitions whose guards a frame has already asked are taken without asking again.
 */
export function guardedMachine(chart: Chart): MachineCopy {
  const known = copies.get(chart);
  if (known) return known;
  const copy = copyMachine(chart.machine, {
    action: (reference) => guardAction(reference, chart),
    entering: (node) => (raised) => stepping(chart)?.entered(node, chart.slotOf(node), raised),
    taking: (transition) => () => stepping(chart)?.took(calls.top, transition),
    guard(transition) {
      const guard = transition.guard as Reference | undefined;
      if (!guard && transition.eventType) return undefined;
      return builtIn({
        type: guard && nameOf(guard),
        check(snapshot: AnyMachineSnapshot, args: Args): boolean {
          const bound = guard ? bindGuard(chart.machine, guard, snapshot, '') : () => true;
          return stepping(chart)?.ask(calls.top, transition, bound, args) ?? holds(bound, args);
        },
      });
    },
  });
  const { machine } = copy;
  const { actions } = machine.implementations;
  for (const [name, action] of Object.entries(actions)) {
    if (action) actions[name] = guardImplementation(action as Implementation, chart) as never;
  }
  for (const node of treeOf(machine.root)) {
    if (typeof node.output === 'function') node.output = caught(node.output as Implementation);
    for (const invoke of node.invoke) {
      const { id, input } = invoke;
      if (typeof input !== 'function') continue;
      invoke.input = caught((args) => {
        const engine = stepping(chart);
        if (engine) engine.startedBy = { ...engine.startedBy, [id]: args.event };
        return input(args as never);
      });
    }
  }
  limitChildren(machine);
  chooseTransitions(machine, (event, ask): AnyTransitionDefinition[] => {
    const engine = stepping(chart);
    if (!engine) return ask();
    const chosen = engine.takeChosen();
    if (chosen) return chosen;
    const found = calls.top.halted ? [] : ask();
    if (found.length && engine.admit(calls.top)) return found;
    if (!event.type.startsWith('xstate.error.actor')) return [];
    // XState would end the actor on a child's error that nothing handles.
    report(event.error);
    return [actionsOnly(machine.root, [])];
  });
  const { transition } = machine;
  machine.transition = (snapshot, event, scope) => {
    try {
      return stepping(chart)?.shortcut(snapshot, event) ?? transition(snapshot, event, scope);
    } catch (error) {
      report(error);
      return snapshot;
    }
  };
  // Our snapshots are live ones. XState's own restore would walk the whole of the owner.
  machine.restoreSnapshot = (snapshot) => snapshot as AnyMachineSnapshot;
  copies.set(chart, copy);
  return copy;
}
