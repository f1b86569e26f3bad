import { quote } from '../errors.js';

/** A value that survives `JSON.stringify` and `JSON.parse`. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

const MAX_DEPTH = 100;
const MAX_VALUES = 1_000_000;

/** A deep copy of plain JSON. `refuse` is told what is not plain, or past a limit, and where. */
export function copyJson(root: unknown, refuse: (problem: string) => never): Json {
  const path: (string | number)[] = [];
  let count = 0;
  const child = (key: string | number, value: unknown): Json => {
    path.push(key);
    const result = copy(value);
    path.pop();
    return result;
  };
  const copy = (value: unknown): Json => {
    if (++count > MAX_VALUES) refuse('it has over 1,000,000 values');
    if (path.length > MAX_DEPTH) refuse(`${path.slice(0, 4).join('.')} is nested over 100 deep, or holds itself`);
    // Adding 0 turns -0 into 0, as JSON does.
    if (Number.isFinite(value)) return (value as number) + 0;
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
    if (Array.isArray(value)) return Array.from(value, (item, index) => child(index, item));
    const prototype = typeof value === 'object' && Object.getPrototypeOf(value);
    if (prototype === false || (prototype && Object.getPrototypeOf(prototype))) {
      const kind = prototype ? `an instance of ${prototype.constructor?.name}` : quote(value);
      refuse(`${path.join('.') || 'it'} is ${kind}, not plain JSON`);
    }
    // `fromEntries` makes an own property of every key, `__proto__` too.
    const entries = Object.entries(value as object).filter(([, item]) => item !== undefined);
    return Object.fromEntries(entries.map(([key, item]) => [key, child(key, item)]));
  };
  return copy(root);
}
