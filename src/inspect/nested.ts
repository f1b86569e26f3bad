// What the chart of a `StateMachine` says of itself. Its levels ask one after another, outermost first, so a
// transition competes only with those of its own level.
import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import type { NestedMeta } from '../classic/state-machine/chart-writer.js';

/** Whether a state is in such a chart. In any other, `meta.nested` is the author's. */
export function isInTree({ machine }: AnyStateNode): boolean {
  return 'framechart.StateMachine' in machine.implementations.guards;
}

/** The options that a state of such a chart was given. `holds` says what lets its waiting transitions go. */
export function stateTraits(node: AnyStateNode): { ghost?: boolean; holds?: string } {
  return (isInTree(node) && node.meta?.nested) || {};
}

/** The same of a transition. */
export function transitionTraits({ source, meta }: AnyTransitionDefinition): Partial<NestedMeta> {
  return (isInTree(source) && meta?.nested) || {};
}

/** Whether taking one of two transitions can keep the other from being asked. */
export function canCompete(a: AnyTransitionDefinition, b: AnyTransitionDefinition): boolean {
  return transitionTraits(a).level === transitionTraits(b).level;
}
