import { actionsOf, type Chart, treeOf } from '../chart/chart.js';
import { actionOf } from '../chart/implementations.js';
import type { Implementation } from '../xstate/internals.js';

/** Whether a function takes or calls XState's `spawn`. Nothing but its text can tell before it runs. */
function spawns(value: unknown): boolean {
  return typeof value === 'function' && /(?<!owner\.)\bspawn\s*\(|^[^)]*[{,]\s*spawn\b/.test(String(value));
}

function featureOf(chart: Chart, action: Implementation): string | undefined {
  const { type, resolve, assignment = {} } = action;
  if (!resolve || type === 'xstate.cancel') return undefined;
  if (type === 'xstate.assign') return [assignment, ...Object.values(assignment)].some(spawns) ? 'spawn' : undefined;
  if (type === 'xstate.raise') return typeof chart.delayOf(action) === 'function' ? 'a computed delay' : undefined;
  return type?.replace('xstate.', '');
}

/** Why a chart's steps cannot be replayed without an actor, if they cannot. */
export function whyActorsAreNeeded(chart: Chart): string | undefined {
  const { machine } = chart;
  for (const node of treeOf(machine.root)) {
    const feature = [
      !node.parent && spawns(machine.config.context) && 'spawn',
      node.invoke.length > 0 && 'invoke',
      typeof node.output === 'function' && 'a computed output',
      ...actionsOf(node).map((reference) => featureOf(chart, actionOf(machine, reference, ''))),
    ].find(Boolean);
    if (feature) return `${chart.where(node)} uses ${feature}, which needs a live actor.`;
  }
  return undefined;
}
