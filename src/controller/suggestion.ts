import distance from 'leven';
import { quote } from '../runtime/errors.js';

const MOST_LISTED = 20;
/** Edit distance is quadratic, and a name's start is enough to tell it by. */
const MOST_COMPARED = 64;

function folded(name: string): string {
  return name.slice(0, MOST_COMPARED).toLowerCase();
}

/** The sentences that follow "there is no such name": the nearest valid one, then the list. */
export function suggest(name: unknown, valid: Iterable<string>): string {
  const names = [...new Set(valid)];
  if (names.length === 0) return 'There are none.';
  const wanted = folded(typeof name === 'string' ? name : '');
  const distances = names.map((each) => distance(wanted, folded(each)));
  const nearest = names[distances.indexOf(distances.reduce((a, b) => Math.min(a, b)))];
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : '';
  return `Did you mean ${quote(nearest)}? Valid names: ${names.slice(0, MOST_LISTED).map(quote).join(', ')}${more}.`;
}
