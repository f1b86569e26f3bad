import { quote } from '../runtime/errors.js';

/**
 * Is told of something that the Animator accepts, but that is very likely a mistake: the cause, then the fix.
 * - Tracks find no node or property: the clips are for another rig, only a part of the model was passed, a morph target
 *   is missing, or the tracks name nodes by uuid and the model is a copy.
 * - Clips find their nodes, but are in other units, or the bones have the same names and other axes.
 * - Two clips have one name, and the first plays. A clip is empty or has damaged keys, an additive clip is in an
 *   override layer, or a `range` goes past the end.
 * - A skinned model was copied with `clone()`, two characters are under one animator, or `matrixAutoUpdate` is off.
 * - A mask holds nothing that its layer moves, or `mirror` is used on a model with no left and right.
 * - Two animators have the same model, or copies that share an animated material.
 */
export type Warn = (problem: string) => void;

const MOST_LISTED = 5;

/** A few names, and how many more there are. */
export function listed(names: Iterable<string>): string {
  const all = [...new Set(names)];
  const more = all.length > MOST_LISTED ? ` and ${all.length - MOST_LISTED} more` : '';
  return all.slice(0, MOST_LISTED).map(quote).join(', ') + more;
}

const said = new WeakMap<object, Set<string>>();

/** Logs a warning, unless it has been logged about `subject`: a hundred copies of a character make one mistake. */
export function warnOnce(subject: object, message: string): void {
  const messages = said.get(subject) ?? new Set<string>();
  if (!messages.has(message)) console.warn(message);
  said.set(subject, messages.add(message));
}
