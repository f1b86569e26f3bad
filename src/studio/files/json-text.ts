import { checkJsonText } from '../../controller/text/check-json-text.js';
import { decode, SAVE_AS_UTF8 } from '../../controller/text/decode.js';

/** A JSON file's text, within a controller's limits, which a recording also keeps to. `refuse` makes the error. */
export function jsonText(file: string | Uint8Array, refuse: (problem: string) => Error): string {
  let text: string;
  try {
    text = typeof file === 'string' ? file : decode(file, { fatal: true });
  } catch {
    throw refuse(`is not UTF-8 text. ${SAVE_AS_UTF8}`);
  }
  try {
    checkJsonText('', text);
  } catch (error) {
    throw refuse((error as Error).message.trimStart());
  }
  // To `trim`, a byte order mark is white space.
  return text.trim();
}
