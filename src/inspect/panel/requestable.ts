import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import type { Probe } from '../probe-types.js';

/** Gives the test of whether a request for a state would be heard now. A guard may still refuse it. */
export function requestableIn({ layer, active, snapshot }: Probe): (state: AnyStateNode) => boolean {
  if (layer) return () => true;
  const heard = (snapshot.status === 'active' ? active : [])
    .filter((node) => !active.some(({ parent }) => parent === node))
    .flatMap((innermost) => requestsFrom(innermost))
    .filter(({ target, actions }) => target || actions.length > 0);
  const targets = new Set(heard.flatMap(({ eventType, target }) => (eventType === 'next.*' ? [] : (target ?? []))));
  // A transition with a target is heard for that state alone, and not for another of the same name.
  const names = new Set(heard.flatMap(({ eventType, target }) => (namesTarget(eventType, target) ? [] : eventType)));
  return (state) => targets.has(state) || names.has(`next.${state.key}`) || names.has('next.*');
}

/** The `next` transitions of a state and of those around it. One with no guard hides those further out. */
function requestsFrom(node: AnyStateNode | undefined): AnyTransitionDefinition[] {
  if (!node) return [];
  const own = [...node.transitions.values()].flat().filter(({ eventType }) => eventType.startsWith('next.'));
  const isHidden = (outer: AnyTransitionDefinition): boolean =>
    own.some(({ eventType, guard }) => !guard && (eventType === outer.eventType || eventType === 'next.*'));
  return [...own, ...requestsFrom(node.parent).filter((outer) => !isHidden(outer))];
}

function namesTarget(eventType: string, target: readonly AnyStateNode[] = []): boolean {
  return target.some(({ key }) => eventType === `next.${key}`);
}
