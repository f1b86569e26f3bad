// Near misses of the events that framechart sends. Any other event may be one that the game sends.
import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { actionsOf } from '../../runtime/chart/tree.js';
import { quote } from '../../runtime/errors.js';
import type { Implementation } from '../../runtime/xstate/internals.js';
import { playsOf } from '../plays.js';
import type { Report } from './finding.js';
import { folded, isTypo, TypoIndex } from './typos.js';

/** The events that the chart's own actions raise. */
function raisedIn(nodes: readonly AnyStateNode[]): Set<unknown> {
  const actions = [...nodes.flatMap(actionsOf), ...Object.values(nodes[0].machine.implementations.actions)];
  return new Set(actions.map((action) => Object((action as Implementation | undefined)?.event).type));
}

/** A request may have a name of its own, so it must be near a state that it leads to, or be too long to be near by chance. */
function meantState(name: string, list: readonly AnyTransitionDefinition[], keys: TypoIndex): string | undefined {
  const isNoInflection = (key: string): boolean => !/^[drs]$/.test(key.replace(name, ''));
  const targets = list.flatMap(({ target = [] }) => target.flatMap(({ path }) => path));
  return targets.find((key) => isTypo(name, key) && isNoInflection(key)) ?? keys.find(name, isNoInflection);
}

/**
 * Reports events that are nearly `frame`, `interrupt`, `next.<state>` or `clip.end`. `clipEvents` are known to be real.
 * One that the chart itself raises is left alone, and one in capitals gets only an `info`.
 */
export function checkEvents(
  nodes: readonly AnyStateNode[],
  clipEvents: ReadonlySet<string> | undefined,
  report: Report<AnyStateNode>,
): Set<string> {
  const keys = new Set(nodes.slice(1).map(({ key }) => key));
  let index: TypoIndex | undefined;
  const raised = raisedIn(nodes);
  const isAnimated = !!clipEvents || nodes.some((node) => playsOf(node).length > 0);
  const meantEvent = (type: string, list: readonly AnyTransitionDefinition[]): string | undefined => {
    const [, prefix = '', separator, name = ''] = /^([^.:/]+)([.:/])(.+)$/s.exec(type) ?? [];
    const hasPrefix = (ours: string): boolean => prefix === ours || isTypo(prefix, ours);
    const isOurs = (ours: string): boolean => prefix === ours && separator === '.';
    if (hasPrefix('next')) {
      if (keys.has(name)) return isOurs('next') ? undefined : `next.${name}`;
      index ??= new TypoIndex([...keys], 5);
      const state = meantState(name, list, index);
      return state && `next.${state}`;
    }
    if (isOurs('clip') && (name === 'end' || clipEvents?.has(name))) return undefined;
    if (isAnimated && (folded(type) === 'clipend' || hasPrefix('clip'))) {
      // Without the controller, `clip.done` may be one of its events.
      const endings = clipEvents ? /^(clipend|end(ed)?|done|finish(ed)?|completed?)$/i : /^(clipend|end(ed)?)$/i;
      if (endings.test(name || folded(type)) || isTypo(name, 'end')) return 'clip.end';
      return isOurs('clip') || clipEvents?.has(name) === false ? undefined : `clip.${name}`;
    }
    return ['frame', 'interrupt'].find((ours) => isTypo(type, ours));
  };
  const misspelt = new Set<string>();
  for (const node of nodes) {
    for (const [type, list] of node.transitions) {
      if (list.every(({ meta }) => meta?.hidden)) continue;
      const meant = raised.has(type) || type.endsWith('*') ? undefined : meantEvent(type, list);
      if (!meant || node.transitions.has(meant)) continue;
      // Many who use XState write all their own events in capitals.
      const severity = type === type.toUpperCase() ? 'info' : 'warning';
      const text = `it waits for ${quote(type)}, which framechart ${
        type.startsWith('next.') ? 'asks only for a nextState spelt the same way' : 'never sends'
      }. Did you mean ${quote(meant)}?`;
      report('MISSPELT_NAME', severity, node, text);
      misspelt.add(type);
    }
  }
  return misspelt;
}
