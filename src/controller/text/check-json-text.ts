import { LIMITS, limitExceeded } from '../json-limits.js';

/** Bounds on JSON that has not been parsed yet. One that is left out does not apply. */
export interface TextLimits {
  /** Objects and arrays inside one another. */
  readonly depth: number;
  /** Objects, arrays, numbers and strings in all. */
  readonly values: number;
  /** Objects and arrays in all. */
  readonly containers?: number;
  /** Characters in one string or key. */
  readonly text?: number;
  /** Characters in all strings and keys. */
  readonly characters?: number;
}

/** The controller format's, with room for long names in all its values. */
const CONTROLLER: TextLimits = { ...LIMITS, characters: 20 * LIMITS.values };

/**
 * Holds text to its limits before it is parsed: `{},` takes twenty times its size in memory, so `JSON.parse` would run
 * out long before a file reached the limit on its size. `subject` starts the message.
 */
export function checkJsonText(subject: string, json: string, limits: TextLimits = CONTROLLER): void {
  const {
    containers: maxContainers = Infinity,
    text: maxText = Infinity,
    characters: maxCharacters = Infinity,
  } = limits;
  // A string may be hundreds of megabytes of base64, which a search crosses faster than a loop.
  const stop = /["\\\n]/g;
  let values = 0;
  let containers = 0;
  let depth = 0;
  let characters = 0;
  let opened = false;
  for (let at = 0; at < json.length; at++) {
    const mark = json[at];
    if (mark <= ' ') continue;
    const closes = mark === '}' || mark === ']';
    // A value is the first in its list or object, or follows a comma.
    if (mark === ',' || (opened && !closes)) values++;
    if (values > limits.values) throw limitExceeded(subject, limits.values, 'values');
    opened = mark === '{' || mark === '[';
    if (opened && ++containers > maxContainers) throw limitExceeded(subject, maxContainers, 'lists and objects');
    depth += Number(opened) - Number(closes);
    if (depth > limits.depth) throw limitExceeded(subject, limits.depth, 'levels of nesting');
    if (mark !== '"') continue;
    let length = 0;
    for (let from = at + 1; ; from = at + (json[at + 1] === 'u' ? 6 : 2)) {
      stop.lastIndex = from;
      at = stop.exec(json)?.index ?? json.length;
      const isEscape = json[at] === '\\';
      length += at - from + Number(isEscape);
      if (length > maxText) throw limitExceeded(subject, maxText, 'characters in one name or string');
      if (!isEscape) break;
    }
    characters += length;
    if (characters > maxCharacters) throw limitExceeded(subject, maxCharacters, 'characters of names and strings');
  }
}
