import { limitExceeded } from '../controller/json-limits.js';
import { checkJsonText } from '../controller/text/check-json-text.js';
import { decode, SAVE_AS_UTF8 } from '../controller/text/decode.js';
import { lineAt } from '../unity/file-text.js';
import { displayName, fileError } from './files.js';

/** Whether a file is JSON, by its name or else by how it starts. */
export function isJson(file: string, bytes: Buffer): boolean {
  const start = decode(bytes.subarray(0, 2 ** 16));
  return /^\s*[{[]/.test(start) || (/\.json$/i.test(file) && !start.startsWith('%YAML'));
}

/** Room for the most values that a controller may have, indented, with long names. */
const MAX_MEGABYTES = 128;

/** Parses a JSON file: UTF-8 or, as Windows PowerShell's `>` writes it, UTF-16. */
export function parseJson(file: string, bytes: Buffer): unknown {
  if (bytes.length > MAX_MEGABYTES * 2 ** 20)
    throw limitExceeded(`${displayName(file)}: it`, MAX_MEGABYTES, 'MB of JSON');
  let text: string;
  try {
    text = decode(bytes, { fatal: true });
  } catch {
    throw fileError(file, `it is not UTF-8 text. ${SAVE_AS_UTF8}`);
  }
  if (!text.trim()) throw fileError(file, 'it is empty.');
  checkJsonText(`${displayName(file)}: it`, text);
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
