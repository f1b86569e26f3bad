import type { AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from 'xstate';
import type { Graph } from '../../controller/graph.js';
import { lineOf, transitionsOf, treeOf } from '../../runtime/chart/tree.js';
import { quote } from '../../runtime/errors.js';
import { combinatorOf, type Implementation } from '../../runtime/xstate/internals.js';
import { delayOf, statePath } from '../labels.js';
import { checkCycles } from './cycles.js';
import { checkExitTransitions } from './exit-transitions.js';
import type { Finding, Report } from './finding.js';
import { checkHidden } from './hidden.js';
import { checkMissing } from './missing.js';
import { checkEvents } from './misspelt-events.js';
import { checkKeys } from './misspelt-keys.js';
import { checkPlaying, clipEventsOf } from './playing.js';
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

/**
 * XState works out what a transition to a history state exits before it records the history, and what it enters
 * afterwards. The two disagree if the step exits the history's parent unexpectedly, as parallel states can make it.
 */
function checkHistory(node: AnyStateNode, report: Report<AnyStateNode>): void {
  const around = lineOf(node).slice(1);
  const isUnsafe = ({ type, parent }: AnyStateNode): boolean =>
    type === 'history' &&
    !!parent &&
    around.includes(parent) &&
    lineOf(parent).some((each) => each.type === 'parallel');
  for (const transition of transitionsOf(node).filter(({ target }) => target?.some(isUnsafe))) {
    const text =
      `${described(transition)} aims at the history of a state that it is inside. In a parallel state, XState can ` +
      'then end in states that cannot be active together. Aim at a history state only from outside its parent.';
    report('UNSAFE_HISTORY', 'warning', node, text);
  }
}

/** The findings for one XState machine. `animator` is the controller of what it drives, if that is known. */
export function checkMachine(chart: string, machine: AnyStateMachine, animator?: Graph): Finding[] {
  const findings: Finding[] = [];
  const report: Report<AnyStateNode> = (code, severity, node, text) => {
    const message = `Machine ${quote(chart)}${node.parent ? `, state ${named(node)}` : ''}: ${text}`;
    findings.push({ code, severity, chart, path: statePath(node), message });
  };
  const nodes = treeOf(machine.root);
  for (const node of nodes) {
    checkMissing(node, report);
    checkKeys(node, report);
    checkAfters(node, report);
    checkHistory(node, report);
    checkExitTransitions(node, report);
  }
  checkPlaying(nodes, animator, checkEvents(nodes, animator && clipEventsOf(animator), report), report);
  checkReach(nodes, checkHidden(nodes, report), report);
  checkCycles(nodes, report);
  return findings;
}
