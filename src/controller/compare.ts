import type { Comparison } from './controller.js';

/** A condition on one parameter's value. Bools and triggers compare as 0 and 1. */
export interface Threshold {
  readonly comparison: Comparison;
  readonly value: number;
}

/** Whether a parameter's value meets a condition. The player, the checker and the importer all ask here. */
export function compare(actual: number, { comparison, value }: Threshold): boolean {
  switch (comparison) {
    case '==':
      return actual === value;
    case '!=':
      return actual !== value;
    case '>':
      return actual > value;
    case '>=':
      return actual >= value;
    case '<':
      return actual < value;
    default:
      return actual <= value;
  }
}
