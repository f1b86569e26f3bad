import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { treeOf } from '../../runtime/chart/tree.js';
import { delayOf, invokeLabel, routedState, shownTransitions } from '../labels.js';
import type { PortableChart } from './portable-chart.js';

type Fields = Record<string, unknown>;

/** What differs between the configs of XState's versions. */
export interface Dialect {
  /** The fields that hold a transition's guard and say whether it leaves its source. */
  transition(guard: string | undefined, transition: AnyTransitionDefinition): Fields;
  /** The event types that this version makes up. */
  after(delay: number | string, stateId: string): string;
  done(stateId: string): string;
  invoked: { readonly [Field in InvokeField]?: string };
}

type InvokeField = keyof typeof INVOKE_EVENTS;

const INVOKE_EVENTS = { onDone: 'xstate.done.actor.', onError: 'xstate.error.actor.', onSnapshot: 'xstate.snapshot.' };

/** XState 5, which Stately's editor and `@statelyai/inspect` read. */
export const XSTATE_5: Dialect = {
  transition: (guard, { reenter }) => ({ guard, reenter: reenter || undefined }),
  after: (delay, stateId) => `xstate.after.${delay}.${stateId}`,
  done: (stateId) => `xstate.done.state.${stateId}`,
  invoked: INVOKE_EVENTS,
};

/** A list as a config gives it: nothing, the item alone, or the list. */
const compact = <T>(list: readonly T[]): T | readonly T[] | undefined => (list.length > 1 ? list : list[0]);

const objectOf = (entries: [string, unknown][]): Fields | undefined =>
  entries.length ? Object.fromEntries(entries) : undefined;

function invokeId(chart: PortableChart, node: AnyStateNode, index: number): string {
  const { id } = node.invoke[index];
  return id === `${index}.${node.id}` ? `${index}.${chart.id(node)}` : id;
}

/** A chart as a machine config of plain JSON. Fields that do not apply are undefined. */
export function machineConfig(chart: PortableChart, dialect: Dialect, node = chart.machine.root): Fields {
  const lists = new Map<string, AnyTransitionDefinition[]>();
  const hasRoutes = dialect === XSTATE_5;
  for (const transition of shownTransitions(node)) {
    if (hasRoutes && routedState(transition)) continue;
    lists.set(transition.eventType, [...(lists.get(transition.eventType) ?? []), transition]);
  }
  const fieldsOf = (transition: AnyTransitionDefinition): Fields => ({
    ...dialect.transition(chart.guard(transition), transition),
    actions: compact(chart.effects(transition)),
    description: transition.description,
  });
  /** Each event's transitions go in one place. Those that nothing else takes end up under `on`. */
  const take = (eventType: string): unknown => {
    const configs = (lists.get(eventType) ?? []).map((transition) => ({
      target: compact((transition.target ?? []).map((target) => chart.target(node, target))),
      ...fieldsOf(transition),
    }));
    lists.delete(eventType);
    return compact(configs);
  };
  const always = take('');
  const onDone = node.parent && take(`xstate.done.state.${node.id}`);
  const after = [...lists].flatMap(([eventType, [first]]): [string, unknown][] =>
    delayOf(first) === undefined ? [] : [[String(delayOf(first)), take(eventType)]],
  );
  const invoke = node.invoke.map((each, index) => ({
    id: invokeId(chart, node, index),
    src: invokeLabel(each),
    ...Object.fromEntries(
      Object.keys(dialect.invoked).map((field) => [field, take(INVOKE_EVENTS[field as InvokeField] + each.id)]),
    ),
  }));
  const initial = node.type === 'compound' ? chart.key(node.initial.target[0]) : undefined;
  const routes = hasRoutes && node.config.route ? shownTransitions(chart.machine.root) : [];
  const route = routes.find((transition) => routedState(transition) === node);
  const initialActions = dialect === XSTATE_5 ? compact(chart.actions(node.initial.actions)) : undefined;
  return {
    id: chart.ownId(node),
    description: node.description,
    type: node.type === 'atomic' || node.type === 'compound' ? undefined : node.type,
    route: route && fieldsOf(route),
    history: node.history || undefined,
    target: chart.historyTarget(node),
    initial: initialActions ? { target: initial, actions: initialActions } : initial,
    tags: node.tags.length ? node.tags : undefined,
    entry: compact(chart.entry(node)),
    exit: compact(chart.actions(node.exit)),
    meta: chart.meta(node),
    invoke: compact(invoke),
    always,
    after: objectOf(after),
    on: objectOf([...lists.keys()].map((eventType) => [eventType, take(eventType)])),
    onDone,
    states: objectOf(
      Object.values(node.states).map((child) => [chart.key(child), machineConfig(chart, dialect, child)]),
    ),
  };
}

/** The event types that XState makes from ids, each with the type that it has in `machineConfig`'s machine. */
export function renamedEvents(chart: PortableChart, dialect: Dialect): Map<string, string> {
  const types = new Map<string, string>();
  for (const node of treeOf(chart.machine.root)) {
    types.set(`xstate.done.state.${node.id}`, dialect.done(chart.id(node)));
    for (const { eventType, delay } of node.after) types.set(eventType, dialect.after(delay as string, chart.id(node)));
    node.invoke.forEach(({ id }, index) => {
      for (const [field, prefix] of Object.entries(dialect.invoked)) {
        types.set(INVOKE_EVENTS[field as InvokeField] + id, prefix + invokeId(chart, node, index));
      }
    });
  }
  return types;
}
