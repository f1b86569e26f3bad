// Transitions of a nested `StateMachine` that would wait for ever, and exits that nothing can ask for.
import type { AnyStateNode } from 'xstate';
import { authoredActions, shownTransitions } from '../labels.js';
import { isInTree, stateTraits, transitionTraits } from '../nested.js';
import { childrenOf } from '../topology.js';
import type { Report } from './finding.js';
import { described } from './wording.js';

/** The state whose waiting transitions a machine's exits let go: its own, or the parallel states that it is in. */
function heldBy(node: AnyStateNode): AnyStateNode {
  return node.parent?.type === 'parallel' ? heldBy(node.parent) : node;
}

/** Reports what cannot work in one state: a machine that holds with no exit, or has exits and does not hold. */
export function checkExitTransitions(node: AnyStateNode, report: Report<AnyStateNode>): void {
  if (!isInTree(node)) return;
  const isOwn = (each: Parameters<typeof transitionTraits>[0]): boolean =>
    transitionTraits(each).level === node.path.join('.');
  const own = node.type === 'history' ? [] : [node, ...childrenOf(node)].flatMap(shownTransitions).filter(isOwn);
  const exits = own.filter(({ actions }) => actions.includes('exit'));
  if (exits.length === 0 && stateTraits(node).holds === 'an exit transition') {
    const text =
      'it has needsExitTime and no exit transition, so a transition out of it waits until the game calls its ' +
      'RequestExit. Add one with AddExitTransition, or drop needsExitTime.';
    report('IMPOSSIBLE_TRANSITION', 'warning', node, text);
  }
  for (const exit of stateTraits(heldBy(node)).holds ? [] : exits) {
    const fix = node.parent ? 'Add its machine with needsExitTime' : 'Add its machine to another, with needsExitTime';
    const text = `${described(exit)} is an exit that is never taken, because no transition can be waiting for it. ${fix}.`;
    report('IMPOSSIBLE_TRANSITION', 'warning', exit.source, text);
  }
  for (const lost of own.filter(({ target, actions }) => !target?.length && authoredActions(actions).length === 0)) {
    const text = `${described(lost)} leads to a state that has not been added. Check its key, or add the state.`;
    report('IMPOSSIBLE_TRANSITION', 'error', lost.source, text);
  }
}
