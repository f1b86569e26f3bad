// Tells a typo from a word of the author's own.
import distance from 'leven';

/** Real words that are one letter from a name of ours. */
const WORDS = new Set(
  `slay clay plan ploy pray pay lay splay lapel onslay onsway onstar onstab onstray onsay
  flame fame framed framer nest newt text neat clap clop chip flip slip beta metal mesa mega meat`.split(/\s+/),
);

/** The longest name that is looked for, and the most characters that a typo adds to it or drops. */
const LONGEST = 64;
const MOST_ADDED = 4;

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
export function isTypo(written: string, meant: string): boolean {
  if (written === meant || Math.abs(written.length - meant.length) > MOST_ADDED || meant.length > LONGEST) return false;
  const [a, b] = [folded(written), folded(meant)];
  if (a === b) return true;
  if (WORDS.has(a) || a.replace(/\D/g, '') !== b.replace(/\D/g, '')) return false;
  if (isSwap(a, b) || undoubled(a) === undoubled(b) || a === `${b}s`) return true;
  return b.length >= 4 && (a[0] === b[0] || a === b.slice(1)) && distance(a, b) === 1;
}

/** Forms of a name, of which it has one in common with each of its typos. A typo keeps the digits. */
function formsOf(name: string, hasLetterTypos: boolean): Set<string> {
  const whole = folded(name);
  const shortened = whole.split('').map((_, at) => whole.slice(0, at) + whole.slice(at + 1));
  const digits = whole.replace(/\D/g, '');
  const forms = hasLetterTypos ? [whole, undoubled(whole), ...shortened] : [whole];
  return new Set(forms.map((form) => `${digits} ${form}`));
}

/** Among many names, finds those that a written one may be a typo of, without comparing it with each. */
export class TypoIndex {
  /** By form, the indices of the names that have it, in order. */
  private readonly holders = new Map<string, number[]>();

  /** A name shorter than `shortest` is found only for a typo of case or separators. */
  constructor(
    private readonly names: readonly string[],
    private readonly shortest: number,
  ) {
    for (const [index, name] of names.entries()) {
      for (const form of name.length > LONGEST ? [] : formsOf(name, name.length >= shortest)) {
        if (!this.holders.get(form)?.push(index)) this.holders.set(form, [index]);
      }
    }
  }

  /** The first name that `written` is a typo of, and that `accepts` takes. */
  find(written: string, accepts: (name: string) => boolean): string | undefined {
    if (written.length > LONGEST + MOST_ADDED) return undefined;
    const whole = folded(written);
    const fits = (name: string): boolean =>
      (name.length >= this.shortest || folded(name) === whole) && isTypo(written, name) && accepts(name);
    let first = Infinity;
    for (const form of formsOf(written, true)) {
      const found = this.holders.get(form)?.find((index) => index >= first || fits(this.names[index]));
      first = Math.min(first, found ?? Infinity);
    }
    return this.names[first];
  }
}
