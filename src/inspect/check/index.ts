import { type ChartSource, chartsOf } from '../charts.js';
import type { Finding } from './finding.js';
import { checkMachine } from './machine.js';

export type { Finding, FindingCode } from './finding.js';

/** Finds the faults in a chart or a controller, errors first. It runs no guard and no action. */
export function check(source: ChartSource): Finding[] {
  return chartsOf(source).flatMap(({ name, machine }) => checkMachine(name, machine));
}
