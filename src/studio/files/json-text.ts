import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';

/** `{},` takes twenty times its size in memory. No controller or recording within its limits has this many. */
const MAX_BRACKETS = 2_000_000;

/** A JSON file's text, from UTF-8 or, as Windows tools save it, UTF-16 with a mark. `refuse` makes the error. */
export function jsonText(file: string | Uint8Array, refuse: (problem: string) => Error): string {
  let text: string;
  try {
    text =
      typeof file === 'string' ? file : new TextDecoder(getBOMEncoding(file) ?? 'utf-8', { fatal: true }).decode(file);
  } catch {
    throw refuse('is not UTF-8 text. It may be in Windows-1252 or the like: save it as UTF-8.');
  }
  const bracket = /[{[]/g;
  for (let count = 0; bracket.test(text); count++) {
    if (count === MAX_BRACKETS) throw refuse('has more than 2,000,000 lists and objects, which is the limit.');
  }
  // To `trim`, a byte order mark is white space.
  return text.trim();
}
