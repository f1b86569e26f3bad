import type { AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { transitionsOf, treeOf } from './chart/chart.js';
import { marker, type Reference } from './xstate/internals.js';

/** How a copy differs from its machine. States and transitions given to these are the original's. */
export interface Rewrites {
  action(reference: Reference): Reference;
  guard(transition: AnyTransitionDefinition): unknown;
  /** Actions to run before a state's entry actions, and before a transition's own. */
  entering(node: AnyStateNode): Parameters<typeof marker>[0];
  taking(transition: AnyTransitionDefinition): Parameters<typeof marker>[0];
}

/** A private copy of a machine. The user's own is never changed. */
export interface MachineCopy {
  readonly machine: AnyStateMachine;
  /** The copy's twin of a transition of the original, or of one made by `actionsOnly`. */
  twin(transition: AnyTransitionDefinition): AnyTransitionDefinition;
}

/** Copies a machine, with the same states and transitions, and rewrites its actions and guards. */
export function copyMachine(original: AnyStateMachine, rewrites: Rewrites): MachineCopy {
  const machine = original.provide({});
  const twins = new Map<AnyTransitionDefinition, AnyTransitionDefinition>();
  const rewrite = (actions: readonly unknown[]): never[] =>
    actions.map((action) => rewrites.action(action as Reference) as never);
  const originals = treeOf(original.root);
  treeOf(machine.root).forEach((node, index) => {
    const source = originals[index];
    node.entry = [marker(rewrites.entering(source)) as never, ...rewrite(source.entry)];
    node.exit = rewrite(source.exit);
    node.initial.actions = rewrite(source.initial.actions);
    const copies = transitionsOf(node);
    transitionsOf(source).forEach((transition, position) => {
      const twin = copies[position];
      // A transition with no target and no action must stay empty: that is how `can()` knows that it forbids.
      const isEmpty = !transition.target && !transition.actions.length;
      twin.actions = isEmpty ? [] : [marker(rewrites.taking(transition)) as never, ...rewrite(transition.actions)];
      twin.guard = rewrites.guard(transition) as never;
      twins.set(transition, twin);
    });
  });
  return {
    machine,
    twin: (transition) =>
      twins.get(transition) ?? { ...transition, source: machine.root, actions: rewrite(transition.actions) },
  };
}
