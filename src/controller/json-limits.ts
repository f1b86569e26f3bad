import { FramechartError } from '../runtime/errors.js';
import { findFault } from '../runtime/saves/plain-json.js';

/** Bounds on a controller or an animator's save, far above real use. */
export const LIMITS = {
  /** Objects and arrays inside one another. A sub-machine takes two levels, and a blend tree three. */
  depth: 128,
  /** Objects, arrays, numbers and strings in all. */
  values: 2_000_000,
  /** States and sub-machines in all layers. */
  states: 20_000,
  layers: 1000,
  /** Children of one blend tree. */
  children: 2000,
  parameters: 10_000,
  /** Characters in one string. */
  text: 10_000,
} as const;

/** The error for passing one of `LIMITS`. */
export function limitExceeded(subject: string, limit: number, unit: string): FramechartError {
  return new FramechartError(
    'LIMIT_EXCEEDED',
    `${subject} has more than ${limit.toLocaleString('en-US')} ${unit}, which is the limit.`,
  );
}

const UNITS = { values: 'values', text: 'characters in one string', depth: 'levels of nesting' } as const;

/** Refuses data that is too large, too deep or circular, before anything slower reads it. */
export function checkSize(subject: string, json: unknown): void {
  const kind = findFault(json, LIMITS, false)?.kind;
  if (kind && kind !== 'notPlain') throw limitExceeded(subject, LIMITS[kind], UNITS[kind]);
}
