// What the chart of a `StateMachine` says of itself. Its levels ask one after another, outermost first, so a
// transition competes only with those of its own level.
import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import type { TransitionMeta } from '../classic/state-machine/write-transitions.js';
import { transitionsOf, treeOf } from '../runtime/chart/tree.js';
import { memoised } from './memoised.js';

/** Whether a state is in such a chart. In any other, `meta.nested` is the author's. */
export function isInTree({ machine }: AnyStateNode): boolean {
  return 'framechart.StateMachine' in machine.implementations.guards;
}

/** The options that a state of such a chart was given. `holds` says what lets its waiting transitions go. */
export function stateTraits(node: AnyStateNode): { ghost?: boolean; holds?: string } {
  return (isInTree(node) && node.meta?.nested) || {};
}

/** The same of a transition. */
export function transitionTraits({ source, meta }: AnyTransitionDefinition): Partial<TransitionMeta> {
  return (isInTree(source) && meta?.nested) || {};
}

/** Whether a transition is one of those by which such a chart carries out its rules. The user wrote the others. */
export function isRule({ source, meta }: AnyTransitionDefinition): boolean {
  return isInTree(source) && !!meta?.hidden;
}

const shownByNumber = memoised((root: AnyStateNode) => {
  const shown = treeOf(root)
    .flatMap(transitionsOf)
    .filter((each) => !isRule(each));
  return new Map(shown.map((each) => [transitionTraits(each).number, each]));
});

/** The transition that diagrams show for one of the user's, by its number. */
export function shownTransition(
  { machine }: AnyStateNode,
  number: number | undefined,
): AnyTransitionDefinition | undefined {
  return number === undefined ? undefined : shownByNumber(machine.root).get(number);
}

/** Whether taking one of two transitions can keep the other from being asked. */
export function canCompete(a: AnyTransitionDefinition, b: AnyTransitionDefinition): boolean {
  return transitionTraits(a).level === transitionTraits(b).level;
}
