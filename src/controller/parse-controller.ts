import { FramechartError, quote } from '../runtime/errors.js';
import { suggest } from '../runtime/suggestion.js';
import type { Controller, Layer, Sync } from './controller.js';
import type { Graph, GraphLayer, GraphMotion, StateGraph } from './graph.js';
import { checkSize, LIMITS, limitExceeded } from './json-limits.js';
import { NO_MOTION, readMotion } from './read-motion.js';
import { readStates, resolveRef } from './read-states.js';
import { controllerShape } from './schema.js';
import { Site } from './site.js';

function titleOf(json: unknown): string {
  const name = (json as Controller | null | undefined)?.name;
  return typeof name === 'string' ? `Controller ${quote(name.slice(0, 200))}` : 'Controller';
}

const itemsOf = (list: unknown): unknown[] => (Array.isArray(list) ? list : []);

function countStates(machines: unknown): number {
  return itemsOf(machines).reduce<number>((sum, machine) => {
    const { states } = Object(machine);
    return sum + itemsOf(states).length + countStates(states);
  }, 0);
}

/** Refuses too many parts before their shapes are checked, which is slower than counting them. */
function checkCounts(json: unknown): void {
  const { parameters, layers } = Object(json);
  const counts = {
    parameters: Object.keys(Object(parameters)).length,
    layers: itemsOf(layers).length,
    states: countStates(layers),
  };
  for (const part of ['parameters', 'layers', 'states'] as const) {
    if (counts[part] > LIMITS[part]) throw limitExceeded(titleOf(json), LIMITS[part], part);
  }
}

function checkShape(json: unknown): asserts json is Controller {
  const refuse = (problem: string): FramechartError => new FramechartError('BAD_CONTROLLER', titleOf(json) + problem);
  if (typeof json === 'string') throw refuse(': this is text. Pass it through JSON.parse first.');
  const { version } = Object(json) as { version?: unknown };
  if (typeof version === 'number' && version > 1) {
    throw refuse(`: it is version ${version}, and this framechart reads version 1. Upgrade framechart.`);
  }
  const fault = controllerShape(json);
  if (fault) throw refuse(fault);
}

function syncSource(layers: readonly Layer[], index: number, sync: Sync, site: Site): number {
  const { states, anyState, entry, initial } = layers[index];
  if (states?.length || anyState?.length || entry?.length || initial !== undefined) {
    throw site.fault('a synced layer takes its states from its source. Remove its own, or remove "sync".');
  }
  const ref = sync.layer;
  const source = typeof ref === 'number' ? ref : layers.findIndex((layer) => layer.name === ref && !layer.sync);
  if (layers[source] && !layers[source].sync) return source;
  const names = layers.filter((layer) => !layer.sync).map((layer) => layer.name);
  throw site.at('sync', 'layer').fault(`there is no unsynced layer ${quote(ref)}. ${suggest(ref, names)}`);
}

function syncedMotions(chart: StateGraph, sync: Sync, site: Site): GraphMotion[] {
  const motions = chart.states.map(() => NO_MOTION);
  sync.motions?.forEach((motion, i) => {
    const here = site.at('sync', 'motions', i);
    const state = resolveRef(chart, motion.state, chart.root, here.at('state'));
    if (state.kind !== 'state') throw here.fault(`${quote(state.name)} is a sub-machine. Name a state in it.`);
    if (motions[state.index] !== NO_MOTION) throw here.fault(`${quote(state.name)} is listed twice. Keep one.`);
    motions[state.index] = readMotion(motion, here, { ...NO_MOTION, loop: state.motion.loop });
  });
  return motions;
}

function readGraph(controller: Controller): Graph {
  const title = titleOf(controller);
  const parameters = Object.entries(controller.parameters ?? {}).map(([name, parameter]) => ({ ...parameter, name }));
  const parameterIndex = new Map(parameters.map(({ name }, index) => [name, index]));
  const scope = { title, parameters, parameterIndex, clips: new Map<string, string>(), mirrors: false };
  const sites = controller.layers.map((layer, i) => new Site(scope).at('layers', i).named(layer.name));
  const charts = controller.layers.map((layer, i) => readStates(layer, sites[i]));
  let states = 0;
  const layers = controller.layers.map((definition, index): GraphLayer => {
    const { sync } = definition;
    const source = sync ? syncSource(controller.layers, index, sync, sites[index]) : index;
    const chart = charts[source];
    // A synced layer has its source's states over again.
    for (const namesakes of chart.byName.values()) states += namesakes.length;
    if (states > LIMITS.states) throw limitExceeded(title, LIMITS.states, 'states');
    const motions = sync ? syncedMotions(chart, sync, sites[index]) : chart.states.map((state) => state.motion);
    return { index, definition, source, chart, motions };
  });
  return { ...scope, layers };
}

// Keyed by content, so that equal literals share one graph and an edited controller never gets a stale one.
const graphs = new Map<string, WeakRef<Graph>>();
const forget = new FinalizationRegistry<string>((text) => {
  if (!graphs.get(text)?.deref()) graphs.delete(text);
});

/** Checks a controller and resolves its names. Equal controllers give the same graph while anything holds it. */
export function graphOf(json: unknown): Graph {
  checkSize(titleOf(json), json);
  checkCounts(json);
  let text: string;
  try {
    text = JSON.stringify(json);
  } catch (cause) {
    checkShape(json);
    throw new FramechartError('BAD_CONTROLLER', `${titleOf(json)}: it is not plain JSON.`, { cause });
  }
  const known = graphs.get(text)?.deref();
  if (known) return known;
  checkShape(json);
  const copy: unknown = JSON.parse(text);
  // Inherited fields and getters pass the check above, and are lost in the copy.
  if (Object.getPrototypeOf(json) !== Object.prototype) checkShape(copy);
  const graph = readGraph(copy as Controller);
  graphs.set(text, new WeakRef(graph));
  forget.register(graph, text);
  return graph;
}

/**
 * Checks a controller's shape, size and inner names, and returns it unchanged. Clips and nodes are checked later,
 * by the Animator that has them.
 * @throws `BAD_CONTROLLER` with the path of the fault and the nearest valid name, or `LIMIT_EXCEEDED`.
 */
export function parseController(json: unknown): Controller {
  graphOf(json);
  return json as Controller;
}
