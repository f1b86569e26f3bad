import { type ChartSource, chartsOf, controllerOf } from '../charts.js';
import { checkController } from './controller.js';
import type { Finding } from './finding.js';
import { checkMachine } from './machine.js';

export type { Finding, FindingCode } from './finding.js';

const RANK = { error: 0, warning: 1, info: 2 };

/**
 * Finds the faults in a chart or a controller, errors first. It runs no guard and no action.
 * @throws `BAD_CONTROLLER` for a controller that an Animator would refuse.
 */
export function check(source: ChartSource): Finding[] {
  const controller = controllerOf(source);
  const findings = controller
    ? checkController(controller)
    : chartsOf(source).flatMap(({ name, machine }) => checkMachine(name, machine));
  return findings.sort((a, b) => RANK[a.severity] - RANK[b.severity]);
}
