// Which of a machine's transitions can never win, under the Runner's order of asking.
import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { isWildcardFor, lineOf, transitionsOf } from '../../runtime/chart/tree.js';
import { authoredActions, authoredGuard } from '../labels.js';
import { memoised } from '../memoised.js';
import { canCompete, isInTree, isRule, transitionTraits } from '../nested.js';
import { canCoexist, childrenOf, isLeaf, isWithin } from '../topology.js';
import type { Report } from './finding.js';
import { described, named } from './wording.js';

type Transition = AnyTransitionDefinition;

const isPolled = (type: string): boolean => type === 'frame' || type === 'interrupt' || type.startsWith('next.');

const isUnguarded = (transition: Transition): boolean => !authoredGuard(transition) && !isRule(transition);

/** A state's unguarded transitions for an event: those of the exact name, and then the wildcards'. */
const unguardedOf = memoised((node: AnyStateNode) => {
  const wildcards = [...node.transitions.keys()].filter((key) => key.endsWith('*'));
  const known = new Map<string, Transition[]>();
  return (type: string): Transition[] => {
    const keys = [type, ...wildcards.filter((key) => key !== type && isWildcardFor(key, type, isPolled(type)))];
    const all = (): Transition[] =>
      type ? keys.flatMap((key) => node.transitions.get(key) ?? []) : (node.always ?? []);
    if (!known.has(type)) known.set(type, all().filter(isUnguarded));
    return known.get(type) as Transition[];
  };
});

/** Whether an interrupt is sure to be asked while `node` is active. One whose targets are active is skipped. */
function isAskedIn({ reenter, target }: Transition, node: AnyStateNode): boolean {
  return reenter || !target?.length || target.some((each) => !canCoexist(each, node));
}

const sureInterrupt = memoised((node: AnyStateNode) =>
  memoised((at: AnyStateNode) => unguardedOf(node)('interrupt').find((each) => isAskedIn(each, at))),
);

/** An unguarded handler of `node`, which answers the event whenever it gets that far while `at` is active. */
function catchAll(node: AnyStateNode, type: string, at: AnyStateNode): Transition | undefined {
  return type === 'interrupt' ? sureInterrupt(node)(at) : unguardedOf(node)(type)[0];
}

/** A catch-all below `node`, if there is one whichever of its children are active. */
function caughtBelow(node: AnyStateNode, type: string): Transition | undefined {
  let found: Transition | undefined;
  for (const child of childrenOf(node)) {
    const own = catchAll(child, type, child) ?? caughtBelow(child, type);
    // One region is enough to answer an event, but the `always` transitions of each region are asked apart.
    if (node.type === 'parallel' && type) {
      if (own) return own;
    } else if (!own) return undefined;
    found ??= own;
  }
  return found;
}

/** The unguarded `always` that leaves `node` before any event can reach it. */
function passingThrough(node: AnyStateNode): Transition | undefined {
  for (const outer of lineOf(node)) {
    for (const each of outer.always ?? []) {
      if (!each.target?.length || each.target.some((target) => isWithin(target, outer))) return undefined;
      if (isUnguarded(each)) return each;
    }
  }
  return undefined;
}

/** The transitions so far in one list that could hide a later one, filed so that a long list is not read through. */
class Earlier {
  /** By guard: a name, or undefined for none. Then by target, or under undefined if it is always asked. */
  private readonly filed = new Map<unknown, Map<AnyStateNode | undefined, [Transition, number][]>>();

  add(transition: Transition, index: number): void {
    const { eventType, source, target = [] } = transition;
    const guard = authoredGuard(transition);
    if (guard && typeof guard !== 'string') return;
    const byTarget = this.filed.get(guard || undefined) ?? new Map();
    this.filed.set(guard || undefined, byTarget);
    // In a nested StateMachine, a trigger's transition from any state is skipped in its target as well.
    const isFromAny = eventType === 'interrupt' || (isInTree(source) && target[0]?.parent === source);
    for (const key of !isFromAny || isAskedIn(transition, source) ? [undefined] : target) {
      if (!byTarget.get(key)?.push([transition, index])) byTarget.set(key, [[transition, index]]);
    }
  }

  /** The first that passes whenever this one would. An interrupt that can be skipped counts if they are skipped together. */
  hiderOf({ guard, target, reenter }: Transition): Transition | undefined {
    const found = [undefined, guard].flatMap((key) => {
      const byTarget = this.filed.get(key);
      const alike = reenter || !target ? undefined : byTarget?.get(target[0]);
      const skippedTogether = alike?.find(([other]) => target?.every((node) => other.target?.includes(node)));
      return [byTarget?.get(undefined)?.[0], skippedTogether].filter((each) => each !== undefined);
    });
    return found.sort((a, b) => a[1] - b[1])[0]?.[0];
  }
}

function hiderOf(transition: Transition, earlier: Earlier): Transition | undefined {
  const { source, eventType } = transition;
  const before = earlier.hiderOf(transition);
  if (isInTree(source)) {
    // Its level's transitions from any state come first, and those of other levels have turns of their own.
    const type = eventType === 'frame' ? 'interrupt' : eventType;
    const isSure = (each: Transition): boolean => canCompete(each, transition) && each.target?.[0] !== source;
    return (source.parent && unguardedOf(source.parent)(type).find(isSure)) || before;
  }
  if (before) return before;
  if (isPolled(eventType)) {
    const outer = lineOf(source).slice(eventType === 'interrupt' ? 1 : 0);
    const interrupt = outer.map((node) => catchAll(node, 'interrupt', source)).find(Boolean);
    if (interrupt) return interrupt;
  }
  const below = eventType === 'interrupt' ? undefined : caughtBelow(source, eventType);
  return below ?? (eventType ? passingThrough(source) : undefined);
}

/** Whether a transition of a state around `leaf` can be taken while `leaf` is active. */
export function isOpenIn(transition: Transition, leaf: AnyStateNode): boolean {
  const { source, eventType } = transition;
  if (eventType === 'interrupt' || isInTree(leaf)) return true;
  const line = lineOf(leaf);
  return !line.slice(0, line.indexOf(source)).some((node) => catchAll(node, eventType, leaf));
}

const staysPut = ({ source, target }: Transition): boolean => !target?.length || target.every((to) => to === source);

function fixFor(transition: Transition, hider: Transition): string {
  if (hider.eventType === 'frame' && staysPut(hider) && !hider.guard && authoredActions(hider.actions).length) {
    return hider.source === transition.source
      ? 'Move that one to the end of the list, or its work to meta.onStay.'
      : 'Move that work to meta.onStay, or make this transition an interrupt.';
  }
  if (authoredGuard(hider)) return 'Give one of them another guard, or remove this one.';
  const sameList = hider.source === transition.source && hider.eventType === transition.eventType;
  return `Give that one a guard, or ${sameList ? 'move it to the end of the list' : 'remove this one'}.`;
}

/**
 * Reports the transitions that others hide. Returns those that can never be taken. One is hidden when:
 * - an earlier one in its list has no guard, or has the same named guard;
 * - every child state handles the same event with no guard;
 * - it is for a polled event, and an `interrupt` with no guard comes first;
 * - an `always` with no guard leaves the state first;
 * - it is a parent's `frame` transition, and one child has an unguarded one that only runs actions.
 */
export function checkHidden(nodes: readonly AnyStateNode[], report: Report<AnyStateNode>): Set<Transition> {
  const hidden = new Set<Transition>();
  for (const node of nodes) {
    for (const list of [...node.transitions.values(), node.always ?? []]) {
      const byLevel = new Map<string | undefined, Earlier>();
      list.forEach((transition, index) => {
        if (isRule(transition)) return;
        const { level } = transitionTraits(transition);
        const earlier = byLevel.get(level) ?? new Earlier();
        byLevel.set(level, earlier);
        const hider = hiderOf(transition, earlier);
        earlier.add(transition, index);
        if (!hider) return;
        hidden.add(transition);
        const where = hider.source === node ? '' : ` in ${named(hider.source)}`;
        const why = authoredGuard(hider)
          ? 'has the same guard'
          : `has no guard${hider.target?.length ? '' : ' and no target'}`;
        report(
          'HIDDEN_TRANSITION',
          'warning',
          node,
          `${described(transition)} is never taken, because ${described(hider)}${where} comes first and ${why}. ` +
            fixFor(transition, hider),
        );
      });
    }
  }
  // Overriding a parent's event in one child is ordinary. Doing each frame's work in a `frame` transition is the trap.
  for (const node of nodes) {
    const hider = transitionsOf(node).find((each) => each.eventType === 'frame' && !each.guard);
    if (!hider || hidden.has(hider) || !staysPut(hider) || !authoredActions(hider.actions).length) continue;
    const starved = lineOf(node)
      .slice(1)
      .flatMap((outer) => outer.transitions.get('frame') ?? [])
      .find((each) => each.target?.length && !hidden.has(each) && canCompete(hider, each));
    if (!starved) continue;
    report(
      'HIDDEN_TRANSITION',
      'warning',
      node,
      `its unguarded ${described(hider)} counts as taken on every frame, so ${described(starved)} in ` +
        `${named(starved.source)} is never asked ${isLeaf(node) ? 'in' : 'inside'} this state. ` +
        'Move the work to meta.onStay, or make the outer transition an interrupt.',
    );
  }
  return hidden;
}
