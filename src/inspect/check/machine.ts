import type { AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { treeOf } from '../../runtime/chart.js';
import { quote } from '../../runtime/errors.js';
import { combinatorOf, type Implementation } from '../../runtime/xstate-internals.js';
import { delayOf, statePath } from '../labels.js';
import { checkCycles } from './cycles.js';
import type { Finding, Report } from './finding.js';
import { checkHidden } from './hidden.js';
import { checkMissing } from './missing.js';
import { checkReach } from './reach.js';
import { described, named } from './wording.js';

/** Whether one of these is sure to pass: it has no guard, or its guard is the `not` of another's. */
function isExhaustive(list: readonly AnyTransitionDefinition[]): boolean {
  return list.some(({ guard }) => {
    if (typeof guard !== 'function') return !guard;
    const inner = guard as Implementation;
    return !!inner.check && combinatorOf(inner) === 'not' && list.some((other) => other.guard === inner.guards?.[0]);
  });
}

/** A timer fires once, so a guard that is false at that moment is never asked again. */
function checkAfters(node: AnyStateNode, report: Report<AnyStateNode>): void {
  const lists = [...node.transitions.values()].filter(([first]) => first && delayOf(first) !== undefined);
  const sure = lists.filter(isExhaustive);
  for (const list of lists) {
    // With a later deadline that is sure to move on, an early chance that passes by is the design.
    const hasDeadline = sure.some(
      (other) => Number(delayOf(other[0])) > Number(delayOf(list[0])) && other.every((each) => each.target?.length),
    );
    if (sure.includes(list) || hasDeadline) continue;
    const text =
      `${described(list[0])} is lost if its guard is false at the deadline, because a timer fires once. ` +
      'Add an unguarded transition after it, or use a frame transition whose guard reads timing(event).timeInState.';
    report('LOST_AFTER', 'warning', node, text);
  }
}

/** The findings for one XState machine. */
export function checkMachine(chart: string, machine: AnyStateMachine): Finding[] {
  const findings: Finding[] = [];
  const report: Report<AnyStateNode> = (code, severity, node, text) => {
    const message = `Machine ${quote(chart)}${node.parent ? `, state ${named(node)}` : ''}: ${text}`;
    findings.push({ code, severity, chart, path: statePath(node), message });
  };
  const nodes = treeOf(machine.root);
  for (const node of nodes) {
    checkMissing(node, report);
    checkAfters(node, report);
  }
  checkReach(nodes, checkHidden(nodes, report), report);
  checkCycles(nodes, report);
  return findings;
}
