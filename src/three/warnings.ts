import { quote } from '../runtime/errors.js';

/** Is told of something that the Animator accepts, but that is very likely a mistake: the cause, then the fix. */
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
