import { suggest } from '../../runtime/suggestion.js';

const MOST_HINTS = 100;

/** What follows "there is no such name". `valid` lists the names that there are. */
export type Hint = (name: unknown, valid: () => Iterable<string>) => string;

/** Suggests names for one pass of a check. Each suggestion reads every valid name, so only the first faults get one. */
export function hints(): Hint {
  let given = 0;
  return (name, valid) =>
    given++ < MOST_HINTS ? suggest(name, valid()) : `Only the first ${MOST_HINTS} such names get a suggestion.`;
}
