// Tells a slip of the fingers from a word of the author's own.
import distance from 'leven';

/** Real words that are one letter from a name of ours. */
const WORDS = new Set(
  `slay clay plan ploy pray pay lay splay lapel onslay onsway onstar onstab onstray onsay
  flame fame framed framer nest newt text neat clap clop chip flip slip beta metal mesa mega meat`.split(/\s+/),
);

/** A name without its case and separators. */
export function folded(name: string): string {
  return name.toLowerCase().replace(/[\s_.:/-]/g, '');
}

function isSwap(a: string, b: string): boolean {
  const at = [...a].findIndex((_, index) => a[index] !== b[index]);
  return at >= 0 && a.slice(0, at) + a.charAt(at + 1) + a[at] + a.slice(at + 2) === b;
}

const undoubled = (name: string): string => name.replace(/(.)\1/g, '$1');

/**
 * Whether `written` differs from `meant` only by case, separators, a doubled letter, two swapped letters or, in a name
 * of four letters or more, any one letter. Another first letter makes another word, and another number another thing.
 */
export function isSlip(written: string, meant: string): boolean {
  if (written === meant || Math.abs(written.length - meant.length) > 4 || meant.length > 64) return false;
  const [a, b] = [folded(written), folded(meant)];
  if (a === b) return true;
  if (WORDS.has(a) || a.replace(/\D/g, '') !== b.replace(/\D/g, '')) return false;
  if (isSwap(a, b) || undoubled(a) === undoubled(b) || a === `${b}s`) return true;
  return b.length >= 4 && (a[0] === b[0] || a === b.slice(1)) && distance(a, b) === 1;
}
