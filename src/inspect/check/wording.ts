import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { quote } from '../../runtime/errors.js';
import { eventLabel, guardLabel, statePath } from '../labels.js';

/** A state as a finding names it. */
export function named(node: AnyStateNode): string {
  return node.parent ? quote(statePath(node).join('.')) : 'the root';
}

/** A transition as a finding names it: `"frame [moving]" to "move"`. */
export function described(transition: AnyTransitionDefinition): string {
  const guard = guardLabel(transition);
  const label = quote(`${eventLabel(transition)}${guard === undefined ? '' : ` [${guard}]`}`);
  return transition.target?.length ? `${label} to ${transition.target.map(named).join(' and ')}` : label;
}
