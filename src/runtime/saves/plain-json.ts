import { quote } from '../errors.js';

/** A value that survives `JSON.stringify` and `JSON.parse`. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** Bounds on a document. */
export interface JsonLimits {
  /** Objects and arrays inside one another. */
  readonly depth: number;
  /** Objects, arrays, numbers and strings in all. */
  readonly values: number;
  /** Characters in one string or key. */
  readonly text: number;
}

/** The first thing wrong with a document: a limit that it passes, or a value that is not plain JSON. */
export interface JsonFault {
  readonly kind: keyof JsonLimits | 'notPlain';
  readonly path: (string | number)[];
  readonly value: unknown;
}

/** Whether JSON has such values: a finite number, a boolean, null, an array or a plain object. Text is not asked about. */
export function isPlain(value: unknown): boolean {
  if (typeof value !== 'object') return Number.isFinite(value) || typeof value === 'boolean';
  const prototype = value && !Array.isArray(value) && Object.getPrototypeOf(value);
  return !prototype || !Object.getPrototypeOf(prototype);
}

/** Walks a document until it meets a fault. One that holds itself is too deep. An undefined property is let through. */
export function findFault(root: unknown, limits: JsonLimits, mustBePlain: boolean): JsonFault | undefined {
  let budget = limits.values;
  const visit = (value: unknown, depth: number): JsonFault | undefined => {
    let kind: JsonFault['kind'] | undefined;
    if (--budget < 0) kind = 'values';
    else if (typeof value === 'string') kind = value.length > limits.text ? 'text' : undefined;
    else if (mustBePlain && !isPlain(value)) kind = 'notPlain';
    else if (typeof value !== 'object' || value === null) return undefined;
    else if (depth >= limits.depth) kind = 'depth';
    else {
      const keys = Array.isArray(value) ? undefined : Object.keys(value);
      for (let index = 0; index < (keys ?? (value as unknown[])).length; index++) {
        if (keys && keys[index].length > limits.text) return { kind: 'text', path: [], value };
        const key = keys ? keys[index] : index;
        const item = (value as Record<string, unknown>)[key];
        const fault = keys && item === undefined ? undefined : visit(item, depth + 1);
        fault?.path.unshift(key);
        if (fault) return fault;
      }
    }
    return kind && { kind, path: [], value };
  };
  return visit(root, 0);
}

const SAVE_LIMITS: JsonLimits = { depth: 101, values: 1_000_000, text: Infinity };

/** Whether a save can hold a value. */
export function isSavable(value: unknown): boolean {
  return !findFault(value, SAVE_LIMITS, true);
}

/** A deep copy of a save's plain JSON. `refuse` is told what is not plain, or past a limit, and where. */
export function copyJson(root: unknown, refuse: (problem: string) => never): Json {
  const fault = findFault(root, SAVE_LIMITS, true);
  if (!fault) return JSON.parse(JSON.stringify(root));
  const { kind, path, value } = fault;
  if (kind === 'values') refuse('it has over 1,000,000 values');
  if (kind === 'depth') refuse(`${path.slice(0, 4).join('.')} is nested over 100 deep, or holds itself`);
  const what = typeof value === 'object' ? `an instance of ${value?.constructor?.name}` : quote(value);
  return refuse(`${path.join('.') || 'it'} is ${what}, not plain JSON`);
}
