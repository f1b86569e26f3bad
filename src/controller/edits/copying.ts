// An edit copies only what it changes. So a history of thousands is small, and `===` says what is the same.
import { FramechartError } from '../../runtime/errors.js';

/** New values for some fields. `undefined` removes a field. */
export type Patch<T> = { readonly [Field in keyof T]?: T[Field] | undefined };

/** Whether two pieces of JSON say the same, in whatever order their fields are. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || Array.isArray(a) !== Array.isArray(b)) return false;
  const others = new Map(Object.entries(b));
  return (
    Object.keys(a).length === others.size && Object.entries(a).every(([key, value]) => isSame(value, others.get(key)))
  );
}

/** An object with a patch applied, or the same object if that changes nothing. Its fields keep their order. */
export function patched<T extends object>(target: T, patch: Patch<NoInfer<T>>): T {
  const own = (key: string): unknown => (Object.hasOwn(target, key) ? target[key as keyof T] : undefined);
  const changes = Object.entries(patch).filter(([key, value]) => !isSame(own(key), value));
  if (changes.length === 0) return target;
  const fields = new Map<string, unknown>(Object.entries(target));
  for (const [key, value] of changes) {
    if (value === undefined) fields.delete(key);
    else fields.set(key, value);
  }
  return Object.fromEntries(fields) as T;
}

/** A list with each item changed or, for `undefined`, removed. It is the same list if no item is. */
export function mapped<T>(list: readonly T[], change: (item: T, index: number) => T | undefined): readonly T[] {
  const items = list.map(change);
  return items.every((item, index) => item === list[index]) ? list : items.filter((item) => item !== undefined);
}

/** As `mapped`, for a list that is optional. One that loses its last item is left out. */
export function thinned<T>(
  list: readonly T[] | undefined,
  change: (item: T, index: number) => T | undefined,
): readonly T[] | undefined {
  const result = list && mapped(list, change);
  return result === list || result?.length ? result : undefined;
}

/** A list with one item moved to another index, which is clamped to its ends. */
export function reordered<T>(list: readonly T[], from: number, to: number): readonly T[] {
  const place = Math.max(0, Math.min(list.length - 1, to));
  return place === from || !(from in list) ? list : list.toSpliced(from, 1).toSpliced(place, 0, list[from]);
}

/** `wanted`, or that with the lowest number that makes it differ from every name in `taken`. */
export function freeName(wanted: string, taken: Iterable<string>): string {
  const names = new Set(taken);
  const stem = wanted.replace(/ \d+$/, '');
  let name = wanted;
  for (let number = 2; names.has(name); number++) name = `${stem} ${number}`;
  return name;
}

/** The error for an edit that cannot be made. */
export function refusal(problem: string): FramechartError {
  return new FramechartError('BAD_ARGUMENT', problem);
}
