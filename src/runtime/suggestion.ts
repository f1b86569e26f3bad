import { quote } from './errors.js';

const MOST_LISTED = 20;
/** Edit distance is quadratic, and a name's start is enough to tell it by. */
const MOST_COMPARED = 64;

function folded(name: string): string {
  return name.slice(0, MOST_COMPARED).toLowerCase();
}

/** How many letters must be added, dropped or changed to turn one name into another. The core may import no library for it. */
function distance(from: string, to: string): number {
  const row = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (let line = 0; line < from.length; line++) {
    let diagonal = row[0]++;
    for (let column = 1; column <= to.length; column++) {
      const changed = diagonal + (from[line] === to[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = Math.min(changed, row[column] + 1, row[column - 1] + 1);
    }
  }
  return row[to.length];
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
