import type { AnyStateNode } from 'xstate';
import type { Probe } from '../probe-types.js';

/** Gives the test of whether a request for a state would be heard now. A guard may still refuse it. */
export function requestableIn({ layer, active, snapshot }: Probe): (state: AnyStateNode) => boolean {
  if (layer) return () => true;
  const heard = (snapshot.status === 'active' ? active : [])
    .flatMap((node) => [...node.transitions.values()].flat())
    .filter(({ eventType, target, actions }) => eventType.startsWith('next.') && (target || actions.length > 0));
  const targets = new Set(heard.flatMap(({ eventType, target }) => (eventType === 'next.*' ? [] : (target ?? []))));
  // A transition with a target is heard for that state alone, and not for another of the same name.
  const names = new Set(heard.flatMap(({ eventType, target }) => (namesTarget(eventType, target) ? [] : eventType)));
  return (state) => targets.has(state) || names.has(`next.${state.key}`) || names.has('next.*');
}

function namesTarget(eventType: string, target: readonly AnyStateNode[] = []): boolean {
  return target.some(({ key }) => eventType === `next.${key}`);
}
