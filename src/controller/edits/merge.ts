// Bringing a new import of a Unity file together with what the user has done to the last one.
import type { Controller } from '../controller.js';
import { isSame } from './copying.js';
import { renameClips } from './motions.js';

type Fields = Map<string, unknown>;

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** An object's fields, a list's items by name if each has its own, or any other list's by index. */
function fieldsOf(value: object): Fields {
  const named = Array.isArray(value) && new Map(value.map((item) => [item?.name, item]));
  return named && named.size === (value as unknown[]).length && !named.has(undefined)
    ? named
    : new Map(Object.entries(value));
}

function merge(base: unknown, theirs: unknown, mine: unknown): unknown {
  if (isSame(base, theirs)) return mine;
  if (isSame(base, mine)) return theirs;
  if (!isObject(base) || !isObject(theirs) || !isObject(mine)) return mine;
  const [old, next, own] = [base, theirs, mine].map(fieldsOf);
  // Once the user has added to or taken from a list with no names, its indexes mean other items.
  if (Array.isArray(mine) && old.has('0') && (own.size !== old.size || next.size !== old.size)) return mine;
  const entries = [...new Set([...own.keys(), ...next.keys()])]
    .map((key) => [key, merge(old.get(key), next.get(key), own.get(key))] as const)
    .filter(([, value]) => value !== undefined);
  return Array.isArray(mine) ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}

/** The clips that have another name in `next` than in the same place of `base`. */
export function renamedClips(base: Controller, next: Controller): Map<string, string> {
  const names = new Map<string, string>();
  const visit = (a: unknown, b: unknown): void => {
    if (!isObject(a) || !isObject(b)) return;
    const others = fieldsOf(b);
    for (const [key, value] of fieldsOf(a)) {
      const other = others.get(key);
      if (key !== 'clip' || typeof value !== 'string') visit(value, other);
      else if (typeof other === 'string' && other !== value && !names.has(value)) names.set(value, other);
    }
  };
  visit(base.layers, next.layers);
  return names;
}

/** `mine` with the changes from `base` to `theirs`. Where both changed a field, mine stands. Check the result. */
export function merged(base: Controller, theirs: Controller, mine: Controller): Controller {
  if (isSame(base, mine)) return theirs;
  const names = renamedClips(base, theirs);
  return merge(renameClips(base, names), theirs, renameClips(mine, names)) as Controller;
}
