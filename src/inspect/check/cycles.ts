// Loops of transitions that take no time and that no guard can end.
import type { AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { nameOf } from '../../runtime/chart/implementations.js';
import { lineOf } from '../../runtime/chart/tree.js';
import type { Implementation, Reference } from '../../runtime/xstate/internals.js';
import { authoredActions, authoredGuard, delayOf } from '../labels.js';
import { stateTraits } from '../nested.js';
import { entersOf, isLeaf, isWithin } from '../topology.js';
import type { Report } from './finding.js';
import { described, named } from './wording.js';

type Transition = AnyTransitionDefinition;

/** The transition that is taken at once whenever `leaf` is entered, if no guard has a say. */
function forcedFrom(leaf: AnyStateNode): Transition | undefined {
  const { parent } = leaf;
  const { ghost, holds } = stateTraits(leaf);
  const first =
    (ghost && !holds ? leaf.transitions.get('frame')?.[0] : undefined) ??
    lineOf(leaf)
      .flatMap((node) => node.always ?? [])
      .find(({ meta }) => !meta?.hidden) ??
    (leaf.type === 'final' && parent?.type === 'compound'
      ? parent.transitions.get(`xstate.done.state.${parent.id}`)?.[0]
      : leaf.after.find((each) => delayOf(each) === 0));
  return first && authoredGuard(first) ? undefined : first;
}

/** XState asks `always` again only after a step that changed the snapshot or raised an event. */
function keepsGoing(machine: AnyStateMachine, actions: readonly unknown[]): boolean {
  return authoredActions(actions).some((reference: Reference) => {
    const action = typeof reference === 'function' ? reference : machine.implementations.actions[nameOf(reference)];
    const { type, delay } = (action ?? {}) as Implementation;
    return type === 'xstate.assign' || (type === 'xstate.raise' && delay === undefined);
  });
}

function checkLoopOnSelf(leaf: AnyStateNode, transition: Transition, report: Report<AnyStateNode>): void {
  const reentered = transition.reenter || transition.source !== leaf ? [...leaf.exit, ...leaf.entry] : [];
  const endless = transition.eventType
    ? transition.reenter || transition.source !== leaf
    : keepsGoing(leaf.machine, [...transition.actions, ...(transition.target?.length ? reentered : [])]);
  if (!endless && (transition.eventType || !transition.target?.length)) return;
  const effect = endless ? 'repeats without end' : 'is taken again after every event';
  const text = `${described(transition)} has no guard and stays in this state, so it ${effect}. Give it a guard or a delay.`;
  report('ALWAYS_CYCLE', endless ? 'error' : 'warning', leaf, text);
}

/** Reports each unguarded cycle among `nodes` once. */
export function checkCycles(nodes: readonly AnyStateNode[], report: Report<AnyStateNode>): void {
  const following = new Map<AnyStateNode, AnyStateNode[]>();
  for (const leaf of nodes.filter(isLeaf)) {
    const transition = forcedFrom(leaf);
    // A top-level final state ends the machine. Where a history state leads is known only at run time.
    if (!transition || (leaf.type === 'final' && !leaf.parent?.parent)) continue;
    const entered = [...entersOf(transition)];
    if (entered.some((node) => node.type === 'history')) continue;
    const targets = transition.target ?? [];
    if (!targets.length || (entered.includes(leaf) && targets.some((target) => isWithin(leaf, target)))) {
      checkLoopOnSelf(leaf, transition, report);
    } else {
      following.set(
        leaf,
        entered.filter((node) => node !== leaf && isLeaf(node)),
      );
    }
  }
  const visited = new Set<AnyStateNode>();
  for (const start of following.keys()) {
    const trail = visited.has(start) ? [] : [start];
    while (trail.length) {
      const node = trail[trail.length - 1];
      visited.add(node);
      const next = following.get(node)?.pop();
      if (!next) trail.pop();
      else if (!visited.has(next)) trail.push(next);
      else if (trail.includes(next)) {
        const cycle = [...trail.slice(trail.indexOf(next)), next].map(named).join(' → ');
        const text = `unguarded transitions that take no time go round for ever: ${cycle}. Give one of them a guard or a delay.`;
        report('ALWAYS_CYCLE', 'error', next, text);
      }
    }
  }
}
