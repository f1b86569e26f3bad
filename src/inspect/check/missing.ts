// Names that `setup()` does not provide. A Runner stops at the first; this lists them all.
import distance, { closestMatch } from 'leven';
import type { AnyStateNode } from 'xstate';
import { nameOf } from '../../runtime/chart/implementations.js';
import { actionsOf, transitionsOf } from '../../runtime/chart/tree.js';
import { quote } from '../../runtime/errors.js';
import type { Implementation, Reference } from '../../runtime/xstate/internals.js';
import { authoredActions } from '../labels.js';
import type { Report } from './finding.js';

type Kind = 'actions' | 'guards' | 'delays' | 'actors';

/** Reports each action, guard, delay and actor that a state names and its machine lacks, and bad stay actions. */
export function checkMissing(node: AnyStateNode, report: Report<AnyStateNode>): void {
  const reported = new Set<string>();
  const lookUp = (kind: Kind, name: string): unknown => {
    const all: Record<string, unknown> = node.machine.implementations[kind];
    if (Object.hasOwn(all, name) && all[name] != null) return all[name];
    if (reported.has(kind + name)) return undefined;
    reported.add(kind + name);
    const near = closestMatch(name, Object.keys(all));
    const hint =
      near && near !== name && distance(name, near) <= 2 ? `Did you mean ${quote(near)}? Otherwise add` : 'Add';
    const text = `the ${kind.slice(0, -1)} ${quote(name)} is not provided. ${hint} it to setup({ ${kind} }).`;
    report('MISSING_IMPLEMENTATION', 'error', node, text);
    return undefined;
  };
  const actionOf = (reference: Reference): Implementation | undefined =>
    typeof reference === 'function' ? reference : (lookUp('actions', String(nameOf(reference))) as Implementation);
  const seen = new Set<unknown>();
  const visitGuard = (guard: Reference | undefined): void => {
    if (!guard || seen.has(guard)) return;
    seen.add(guard);
    if (typeof guard === 'function') guard.guards?.forEach(visitGuard);
    else visitGuard(lookUp('guards', String(nameOf(guard))) as Reference);
  };

  for (const reference of actionsOf(node)) {
    const action = reference == null ? undefined : actionOf(reference);
    if (action?.resolve && typeof action.delay === 'string') lookUp('delays', action.delay);
  }
  for (const { guard } of transitionsOf(node)) visitGuard(guard as Reference);
  for (const { src } of node.invoke) {
    if (typeof src === 'string' && !src.startsWith('xstate.invoke.')) lookUp('actors', src);
  }
  for (const field of ['onStay', 'onFixedStay']) {
    for (const reference of authoredActions(node.meta?.[field])) {
      const action = actionOf(reference);
      if (!action?.resolve) continue;
      const text =
        `meta.${field} names ${quote(nameOf(reference))}, an ${action.type} action, but stay actions are plain functions. ` +
        'Put it on a frame transition.';
      report('BAD_STAY_ACTION', 'error', node, text);
    }
  }
}
