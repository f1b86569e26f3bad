// A save cannot copy an actor, nor a part of the owner that a child machine was handed. It writes where to find them instead,
// as `{ "framechart.ref": [kind, ...path] }`.
import { isPlain } from './plain-json.js';

const KEY = 'framechart.ref';

/**
 * - `actor`: the ids that lead to it. `ended`: the same and then its status, for one that is no machine's child any more.
 * - `owner`: the keys that lead to a part of the owner.
 * - `input`: the ids that lead to an invoked machine, and then a field of its input, or '' for the whole.
 */
export type Reference = ['actor' | 'ended' | 'owner' | 'input', ...path: string[]];

/** How far into the owner its parts are looked for, and among how many of each one's keys. */
const MAX_DEPTH = 4;
const MAX_KEYS = 200;

const isObject = (value: unknown): value is Record<string, unknown> => Object(value) === value;

/** What the last item of an `input` reference stands for. */
export function fieldOf(input: unknown, field: string): unknown {
  return field === '' ? input : Object(input)[field];
}

/** The owner and the objects that it holds, each with the shortest way to it. No getter is run. */
export function partsOf(owner: unknown): Map<unknown, Reference> {
  const parts = new Map<unknown, Reference>(isObject(owner) ? [[owner, ['owner']]] : []);
  for (const [part, reference] of parts) {
    if (reference.length > MAX_DEPTH || ArrayBuffer.isView(part)) continue;
    for (const key of Object.keys(part as object).slice(0, MAX_KEYS)) {
      // A scene node's parent is no part of it, and the way from there to another node changes as the game goes on.
      if (key === 'parent') continue;
      const { value } = Object.getOwnPropertyDescriptor(part, key) as PropertyDescriptor;
      if (isObject(value) && !parts.has(value)) parts.set(value, [...reference, key]);
    }
  }
  return parts;
}

/** A copy of some data in which each object that has a reference is replaced by it. */
export function withReferences(data: unknown, referenceOf: (value: object) => Reference | undefined): unknown {
  const copies = new Map<unknown, unknown>();
  const copyOf = (value: unknown, depth: number): unknown => {
    const reference = isObject(value) && referenceOf(value);
    if (reference) return { [KEY]: reference };
    // What is not plain, or is too deep, is left for the check of the whole save to refuse.
    if (!isObject(value) || !isPlain(value) || depth > 200) return value;
    if (copies.has(value)) return copies.get(value);
    const copy = Array.isArray(value) ? [...value] : { ...value };
    copies.set(value, copy);
    for (const key of Object.keys(copy)) (copy as typeof value)[key] = copyOf(value[key], depth + 1);
    return copy;
  };
  return copyOf(data, 0);
}

/** The references in the copy of a save, to be filled in as what they stand for comes to exist. */
export class References {
  /** By each reference as JSON, where it is used. */
  private readonly uses = new Map<string, [holder: Record<string, unknown>, key: string][]>();

  constructor(saved: object) {
    this.collect(saved as Record<string, unknown>);
  }

  /** Those that have yet to be filled in. */
  get open(): Reference[] {
    return [...this.uses.keys()].map((text) => JSON.parse(text));
  }

  fill(reference: Reference, value: unknown): void {
    const text = JSON.stringify(reference);
    for (const [holder, key] of this.uses.get(text) ?? []) holder[key] = value;
    this.uses.delete(text);
  }

  private collect(holder: Record<string, unknown>): void {
    for (const key in holder) {
      const value = holder[key];
      if (!isObject(value)) continue;
      const text = Array.isArray(value[KEY]) && JSON.stringify(value[KEY]);
      if (!text) this.collect(value);
      else if (!this.uses.get(text)?.push([holder, key])) this.uses.set(text, [[holder, key]]);
    }
  }
}
