import { LIMITS, limitExceeded } from '../controller/json-limits.js';
import { decode } from '../controller/text/decode.js';
import { lineAt } from '../unity/file-text.js';
import { displayName, fileError } from './files.js';

/** Whether a file is JSON, by its name or else by how it starts. */
export function isJson(file: string, bytes: Buffer): boolean {
  const start = decode(bytes.subarray(0, 2 ** 16));
  return /^\s*[{[]/.test(start) || (/\.json$/i.test(file) && !start.startsWith('%YAML'));
}

/** Room for the most values that a controller may have, indented, with long names. */
const MAX_MEGABYTES = 128;
const MAX_CHARACTERS = 20 * LIMITS.values;

/**
 * Holds text to the controller format's limits before it is parsed: `{},` takes twenty times its size in memory, so
 * `JSON.parse` would run out long before a file reached the limit on its size.
 */
function checkLimits(file: string, text: string): void {
  const subject = `${displayName(file)}: it`;
  let values = 0;
  let depth = 0;
  let characters = 0;
  let opened = false;
  for (let at = 0; at < text.length; at++) {
    const mark = text[at];
    if (mark <= ' ') continue;
    const closes = mark === '}' || mark === ']';
    // A value is the first in its list or object, or follows a comma.
    if (mark === ',' || (opened && !closes)) values++;
    if (values > LIMITS.values) throw limitExceeded(subject, LIMITS.values, 'values');
    opened = mark === '{' || mark === '[';
    depth += Number(opened) - Number(closes);
    if (depth > LIMITS.depth) throw limitExceeded(subject, LIMITS.depth, 'levels of nesting');
    if (mark !== '"') continue;
    let length = 0;
    for (at++; at < text.length && text[at] !== '"' && text[at] !== '\n'; at++) {
      if (text[at] === '\\') at += text[at + 1] === 'u' ? 5 : 1;
      if (++length > LIMITS.text) throw limitExceeded(subject, LIMITS.text, 'characters in one name or string');
    }
    characters += length;
    if (characters > MAX_CHARACTERS) throw limitExceeded(subject, MAX_CHARACTERS, 'characters of names and strings');
  }
}

/** Parses a JSON file: UTF-8 or, as Windows PowerShell's `>` writes it, UTF-16. */
export function parseJson(file: string, bytes: Buffer): unknown {
  if (bytes.length > MAX_MEGABYTES * 2 ** 20)
    throw limitExceeded(`${displayName(file)}: it`, MAX_MEGABYTES, 'MB of JSON');
  let text: string;
  try {
    text = decode(bytes, { fatal: true });
  } catch {
    throw fileError(file, 'it is not UTF-8 text. It may be in Windows-1252 or the like: save it as UTF-8.');
  }
  if (!text.trim()) throw fileError(file, 'it is empty.');
  checkLimits(file, text);
  try {
    return JSON.parse(text);
  } catch (error) {
    if (/^<{7} /m.test(text)) throw fileError(file, 'it holds merge-conflict marks. Resolve the conflict first.');
    const { message } = error as Error;
    const position = /at position (\d+)/.exec(message)?.[1];
    if (/end of JSON/.test(message) || Number(position) >= text.trimEnd().length) {
      throw fileError(file, 'it is not valid JSON: it is cut short. Copy or save it again.');
    }
    const reason = message.replace(/\s+/g, ' ').replace(/ in JSON at position \d+.*/, () => {
      const before = text.slice(0, Number(position)).replace(/\r\n?/g, '\n');
      return ` at line ${lineAt(before, before.length)}, column ${before.length - before.lastIndexOf('\n')}`;
    });
    throw fileError(file, `it is not valid JSON: ${reason}. JSON takes no comments and no trailing commas.`);
  }
}
