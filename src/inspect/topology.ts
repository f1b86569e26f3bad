// Which states a transition leaves and enters, by XState's rules, worked out without running anything.
import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { lineOf } from '../runtime/chart/tree.js';
import { memoised } from './memoised.js';

/** A state's children, without history states, which are never active. */
export const childrenOf: (node: AnyStateNode) => readonly AnyStateNode[] = /* @__PURE__ */ memoised(
  (node: AnyStateNode) => Object.values(node.states).filter((child) => child.type !== 'history'),
);

/** Whether `node` is `outer` or lies inside it. */
export function isWithin(node: AnyStateNode, outer: AnyStateNode): boolean {
  return node === outer || (!!node.parent && isWithin(node.parent, outer));
}

/** Whether a state can be active with no active child. */
export function isLeaf(node: AnyStateNode): boolean {
  return node.type !== 'history' && !Object.keys(node.states).length;
}

/** Whether two states can be active at once. */
export function canCoexist(a: AnyStateNode, b: AnyStateNode): boolean {
  const shared = lineOf(a).find((node) => isWithin(b, node));
  return shared === a || shared === b || shared?.type === 'parallel';
}

/** Where a history state leads before it has anything to remember. */
export function historyDefault(node: AnyStateNode): readonly AnyStateNode[] {
  const parent = node.parent as AnyStateNode;
  const targets = [node.config.target ?? []].flat() as string[];
  if (!targets.length) return parent.type === 'parallel' ? childrenOf(parent) : parent.initial.target;
  // XState resolves these only when they are used, so one may name nothing.
  return targets.flatMap((target) => {
    try {
      const found = target.startsWith('#')
        ? node.machine.getStateNodeById(target)
        : (target.match(/(?:\\.|[^.])+/gs) ?? []).reduce((at, key) => at.states[key.replace(/\\(.)/gs, '$1')], parent);
      return found ?? [];
    } catch {
      return [];
    }
  });
}

/** The state inside which a transition changes everything. It is not itself left. */
export function domainOf({ source, target = [], reenter }: AnyTransitionDefinition): AnyStateNode {
  const holdsAll = (outer: AnyStateNode): boolean => target.every((node) => isWithin(node, outer));
  if (!reenter && holdsAll(source)) return source;
  const outer = lineOf(source).find((node) => node !== source && holdsAll(node) && !target.includes(node));
  return outer ?? source.machine.root;
}

/** The states that are active from `domain` down once `targets` are entered, with any history states passed through. */
export function entrySet(targets: readonly AnyStateNode[], domain: AnyStateNode): Set<AnyStateNode> {
  const entered = new Set([domain]);
  const decided = new Set<AnyStateNode | undefined>();
  const add = (target: AnyStateNode): void => {
    if (entered.has(target)) return;
    for (let node: AnyStateNode | undefined = target; node && !entered.has(node); node = node.parent) {
      entered.add(node);
      decided.add(node.parent);
    }
    if (target.type === 'history') historyDefault(target).forEach(add);
  };
  targets.forEach(add);
  for (const node of entered) {
    if (node.type === 'parallel') childrenOf(node).forEach(add);
    else if (node.type === 'compound' && !decided.has(node)) node.initial.target.forEach(add);
  }
  return entered;
}

/** `entrySet` for a transition. A targetless one enters nothing. */
export function entersOf(transition: AnyTransitionDefinition): Set<AnyStateNode> {
  return transition.target?.length ? entrySet(transition.target, domainOf(transition)) : new Set();
}
