import { type ChartSource, chartsOf, controllerOf } from '../charts.js';
import { checkController } from './controller.js';
import type { Finding } from './finding.js';
import { checkMachine } from './machine.js';
import { type CheckOptions, clipNamesOf, drivenBy, graphFor, missingClips } from './options.js';

export type { Finding, FindingCode } from './finding.js';
export type { CheckOptions } from './options.js';

const RANK = { error: 0, warning: 1, info: 2 };

/**
 * Finds the faults in a chart or a controller, errors first. It runs no guard and no action. What a chart plays is
 * checked against the options or, without them, against a running target's own animator.
 * @throws `BAD_CONTROLLER` for a controller that an Animator would refuse.
 */
export function check(source: ChartSource, options: CheckOptions): Finding[];
/** The same, with no options. */
export function check(source: ChartSource): Finding[];
export function check(source: ChartSource, options: CheckOptions = {}): Finding[] {
  const clips = clipNamesOf(options);
  const controller = controllerOf(source);
  const given = graphFor(controller ?? options.controller, clips);
  const findings = controller
    ? checkController(controller)
    : chartsOf(source).flatMap(({ name, machine }) => checkMachine(name, machine, given ?? drivenBy(source)));
  return [...findings, ...(given && clips ? missingClips(given, clips) : [])].sort(
    (a, b) => RANK[a.severity] - RANK[b.severity],
  );
}
