import { quote } from './errors.js';

const MOST_LISTED = 20;
/** Edit distance is quadratic, and a name's start is enough to tell it by. */
const MOST_COMPARED = 128;
/** A typo changes at most one letter in three, and this many in all. */
const MOST_EDITS = 2;

/** A name's words and numbers in lower case, however they are joined. */
function wordsOf(name: string): string[] {
  const spaced = name.slice(0, MOST_COMPARED).replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
  return spaced.toLowerCase().match(/\p{L}+|\p{N}+/gu) ?? [];
}

/** How many letters must be added, dropped, changed or swapped to turn one name into another. The core may import no library for it. */
function distance(from: string, to: string): number {
  const rows = [Array.from({ length: to.length + 1 }, (_, column) => column)];
  for (let line = 0; line < from.length; line++) {
    const [above, row] = [rows[line], [line + 1]];
    for (let column = 0; column < to.length; column++) {
      const changed = above[column] + (from[line] === to[column] ? 0 : 1);
      const isSwap = from[line] === to[column - 1] && from[line - 1] === to[column];
      row.push(Math.min(isSwap ? rows[line - 1][column - 1] + 1 : changed, above[column + 1] + 1, row[column] + 1));
    }
    rows.push(row);
  }
  return rows[from.length][to.length];
}

/**
 * How far a name is from the wanted one, or Infinity if it is not near. Nearest is one that has all the wanted words,
 * then a typo, and then one that has only some of them. Shared words do not count, or a long prefix would make all near.
 */
function remoteness(wanted: string[], words: string[]): number {
  if (wanted.length === 0 || words.length === 0) return Infinity;
  const missing = wanted.filter((word) => !words.includes(word)).join('');
  const extra = words.filter((word) => !wanted.includes(word)).join('');
  if (!missing || extra === missing || extra === `${missing}s`) return extra.length - missing.length;
  if (!extra) return 2 * MOST_COMPARED + missing.length;
  const allowed = Math.min(MOST_EDITS, Math.max(missing.length, extra.length) / 3);
  const edits = Math.abs(missing.length - extra.length) > allowed ? Infinity : distance(missing, extra);
  return edits <= allowed ? MOST_COMPARED + edits : Infinity;
}

/** The sentences that follow "there is no such name": the nearest valid one, if any is near, then the list. */
export function suggest(name: unknown, valid: Iterable<string>): string {
  const names = [...new Set(valid)];
  if (names.length === 0) return 'There are none.';
  const wanted = wordsOf(typeof name === 'string' ? name : '');
  const scores = names.map((each) => remoteness(wanted, wordsOf(each)));
  const least = scores.reduce((a, b) => Math.min(a, b));
  const question = least < Infinity ? `Did you mean ${quote(names[scores.indexOf(least)])}? ` : '';
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : '';
  return `${question}Valid names: ${names.slice(0, MOST_LISTED).map(quote).join(', ')}${more}.`;
}
