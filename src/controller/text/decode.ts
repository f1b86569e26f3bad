import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';

/** What to tell of a text file that cannot be decoded. */
export const SAVE_AS_UTF8 = 'It may be in Windows-1252 or the like: save it as UTF-8.';

/** YAML defines UTF-16 with no mark: a file starts with ASCII, so the zero bytes give the byte order. */
function unmarked([a, b, c, d]: Uint8Array): string {
  if (a && b === 0 && c && d === 0) return 'utf-16le';
  return a === 0 && b && c === 0 && d ? 'utf-16be' : 'utf-8';
}

/** UTF-8 or UTF-16 as text. Bytes that are neither become U+FFFD or, with `fatal`, throw. */
export function decode(bytes: Uint8Array, options?: { fatal: boolean }): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? unmarked(bytes), options).decode(bytes);
}
