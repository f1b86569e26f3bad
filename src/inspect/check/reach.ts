// The states that a machine can never enter, and those that it can never leave. Any guard is taken to pass sometimes.
import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { lineOf } from '../../runtime/chart/tree.js';
import { shownTransitions } from '../labels.js';
import { memoised } from '../memoised.js';
import { canCoexist, childrenOf, domainOf, entersOf, entrySet, isLeaf, isWithin } from '../topology.js';
import { type Report, TERMINAL_TAG } from './finding.js';
import { isOpenIn } from './hidden.js';
import { described } from './wording.js';

type Transition = AnyTransitionDefinition;

const isOnDone = ({ eventType, source }: Transition): boolean => eventType === `xstate.done.state.${source.id}`;

function canFinish(node: AnyStateNode, reached: (node: AnyStateNode) => boolean): boolean {
  const children = childrenOf(node);
  return node.type === 'parallel'
    ? children.every((child) => child.type === 'final' || canFinish(child, reached))
    : children.some((child) => child.type === 'final' && reached(child));
}

/** The states that can be entered, and the transitions that can be taken, using only those that `allowed` accepts. */
function explore(
  root: AnyStateNode,
  allowed: (transition: Transition) => boolean,
): { reached: Set<AnyStateNode>; live: Set<Transition> } {
  const reached = entrySet([], root);
  const live = new Set<Transition>();
  const add = (nodes: Set<AnyStateNode>): void => {
    for (const node of nodes) reached.add(node);
  };
  // `onDone` and shallow history depend on what else is reached, so a pass can open the way for another.
  for (let known = -1; known !== reached.size + live.size; ) {
    known = reached.size + live.size;
    for (const node of reached) {
      if (node.type === 'history' && node.history !== 'deep' && node.parent) {
        for (const child of childrenOf(node.parent)) if (reached.has(child)) add(entrySet([], child));
      }
      for (const transition of shownTransitions(node)) {
        if (live.has(transition) || !allowed(transition)) continue;
        if (isOnDone(transition) && !canFinish(node, (child) => reached.has(child))) continue;
        live.add(transition);
        add(entersOf(transition));
      }
    }
  }
  return { reached, live };
}

function hasWayOut(
  leaf: AnyStateNode,
  live: ReadonlySet<Transition>,
  movesOf: (node: AnyStateNode) => Transition[],
): boolean {
  const leaves = (transition: Transition): boolean => {
    if (!transition.target?.length || !isWithin(leaf, domainOf(transition))) return false;
    const entered = entersOf(transition);
    return !entered.has(leaf) || transition.target.some((node) => node.type === 'history');
  };
  const line = lineOf(leaf);
  if (line.some((node) => movesOf(node).some((each) => leaves(each) && isOpenIn(each, leaf)))) {
    return true;
  }
  // Another region may take the whole parallel state with it.
  return (
    line.some((node) => node.type === 'parallel') &&
    [...live].some((each) => !line.includes(each.source) && canCoexist(each.source, leaf) && leaves(each))
  );
}

/** Reports unreachable states, dead ends, and `onDone` on a state that cannot finish. */
export function checkReach(
  nodes: readonly AnyStateNode[],
  hidden: ReadonlySet<Transition>,
  report: Report<AnyStateNode>,
): void {
  const [root] = nodes;
  const { reached, live } = explore(root, (each) => !hidden.has(each));
  // What only an interrupt leads to, such as death, is an ending by design.
  const ordinary = explore(root, (each) => !hidden.has(each) && each.eventType !== 'interrupt').reached;
  const interrupted = new Set([...live].flatMap((each) => (each.eventType === 'interrupt' && each.target) || []));
  const movesOf = memoised((node: AnyStateNode) =>
    shownTransitions(node).filter((each) => live.has(each) && each.target?.length),
  );
  for (const node of nodes) {
    if (node.type === 'history') continue;
    if (!reached.has(node)) {
      if (!reached.has(node.parent as AnyStateNode)) continue;
      report(
        'UNREACHABLE_STATE',
        'warning',
        node,
        'no transition that can be taken leads here. Add one, or remove the state. ' +
          `For nextState to reach it, another state needs a "next.${node.key}" transition.`,
      );
      continue;
    }
    const onDone = shownTransitions(node).find(isOnDone);
    if (onDone && !canFinish(node, () => true)) {
      const lacking = node.type === 'parallel' ? 'each of its regions' : 'it';
      const text = `${described(onDone)} is never taken, because the state cannot finish. Give ${lacking} a child of type "final".`;
      report('IMPOSSIBLE_TRANSITION', 'warning', node, text);
    }
    if (!isLeaf(node) || node.type === 'final' || !ordinary.has(node) || interrupted.has(node)) continue;
    if (hasWayOut(node, live, movesOf)) continue;
    const line = lineOf(node);
    const hasElsewhere = line.slice(1).some((outer) => outer.type === 'compound' && childrenOf(outer).length > 1);
    if (!hasElsewhere || line.some((outer) => outer.tags.includes(TERMINAL_TAG))) continue;
    report(
      'DEAD_END',
      'warning',
      node,
      `nothing leads out of it. Add a transition or, if it is an ending, give it type: "final" or tags: "${TERMINAL_TAG}".`,
    );
  }
}
