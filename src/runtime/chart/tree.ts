import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import type { Reference } from '../xstate/internals.js';

/** Every transition that a state declares. */
export function transitionsOf(node: AnyStateNode): AnyTransitionDefinition[] {
  return [...node.transitions.values(), node.always ?? []].flat();
}

/** Every action that a state declares, stay actions apart. */
export function actionsOf(node: AnyStateNode): Reference[] {
  return [node.entry, node.exit, ...[node.initial, ...transitionsOf(node)].map((each) => each.actions)].flat() as [];
}

/** A state and all below it, in document order. */
export function treeOf(node: AnyStateNode): AnyStateNode[] {
  return [node, ...Object.values(node.states).flatMap(treeOf)];
}

/** A state and those around it, out to the root. */
export function lineOf(node: AnyStateNode): AnyStateNode[] {
  return node.parent ? [node, ...lineOf(node.parent)] : [node];
}

/** Whether two states are the same, or one is inside the other. */
export function areRelated(a: AnyStateNode, b: AnyStateNode): boolean {
  return a.path.every((key, depth) => (b.path[depth] ?? key) === key);
}

/** The states that can be active together: each is left out if one before it rules it out. */
export function compatible(nodes: AnyStateNode[]): AnyStateNode[] {
  const chosen = new Map<AnyStateNode | undefined, AnyStateNode>();
  return nodes.filter((node) => {
    const line = lineOf(node).filter(({ parent }) => parent?.type !== 'parallel');
    if (line.some((each) => (chosen.get(each.parent) ?? each) !== each)) return false;
    for (const each of line) chosen.set(each.parent, each);
    return true;
  });
}

/** Whether a key of `on` is a wildcard that covers an event. `'*'` never matches a polled one. */
export function isWildcardFor(key: string, type: string, polled: boolean): boolean {
  return key === '*' ? !polled : key.endsWith('.*') && `${type}.`.startsWith(key.slice(0, -1));
}
