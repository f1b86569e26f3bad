// What a chart asks of its animator: the names that it plays and sets, and the clip events that it waits for.
import type { AnyStateNode } from 'xstate';
import { findDotted } from '../../animation/playback/find-state.js';
import {
  type Graph,
  type GraphLayer,
  type GraphMotion,
  type GraphState,
  isWithin,
  nodeAt,
} from '../../controller/graph.js';
import { nameOf } from '../../runtime/chart/implementations.js';
import { lineOf, transitionsOf, treeOf } from '../../runtime/chart/tree.js';
import { quote } from '../../runtime/errors.js';
import type { Playing } from '../../runtime/link/animator-adapter.js';
import type { Implementation, Reference } from '../../runtime/xstate/internals.js';
import { playsOf, setsOf } from '../plays.js';
import { canCoexist } from '../topology.js';
import type { Report } from './finding.js';
import { type Hint, hints } from './hints.js';
import { described, named } from './wording.js';

/** The states that a playing may turn out to be, since a name may be a sub-machine's, or be used twice. */
interface Played {
  readonly layer: GraphLayer;
  readonly states: GraphState[];
}

function eventsOf({ events, tree }: GraphMotion): string[] {
  return [...events.map(({ name }) => name), ...(tree?.children.flatMap(eventsOf) ?? [])];
}

/** The names of all of a controller's clip events. */
export function clipEventsOf(graph: Graph): Set<string> {
  return new Set(graph.layers.flatMap(({ motions }) => motions.flatMap(eventsOf)));
}

/** The layers in which a playing is looked for. */
function layersOf({ layers }: Graph, { layer = -1 }: Playing): readonly GraphLayer[] {
  return layer === -1 ? layers : layers.filter(({ index, definition }) => index === layer || definition.name === layer);
}

function locate(graph: Graph, playing: Playing): Played | undefined {
  const { state } = playing;
  for (const isDotted of [false, true]) {
    for (const layer of layersOf(graph, playing)) {
      const { chart } = layer;
      const exact = typeof state === 'string' ? chart.byName.get(state) : state.length > 0 && nodeAt(chart, state);
      const nodes = [(isDotted ? findDotted({ chart } as never, state) : exact) || []].flat();
      const within = (node: (typeof nodes)[number]): GraphState[] =>
        node.kind === 'state' ? [node] : chart.states.filter((each) => isWithin(each, node));
      if (nodes.length > 0) return { layer, states: nodes.flatMap(within) };
    }
  }
  return undefined;
}

function checkNames(node: AnyStateNode, graph: Graph, suggest: Hint, report: Report<AnyStateNode>): void {
  for (const playing of playsOf(node)) {
    const { state, layer } = playing;
    const layers = layersOf(graph, playing);
    if (layers.length === 0) {
      const hint = suggest(layer, () => graph.layers.map(({ definition }) => definition.name));
      report('UNKNOWN_LAYER', 'error', node, `meta.play names the layer ${quote(layer)}, which is not there. ${hint}`);
    } else if (!locate(graph, playing)) {
      const hint = suggest([state].flat().at(-1), () => layers.flatMap(({ chart }) => [...chart.byName.keys()]));
      const where = layers === graph.layers ? 'the animator' : `the layer ${quote(layers[0].definition.name)}`;
      const text = `meta.play names ${quote([state].flat().join('.'))}, which ${where} does not have. ${hint}`;
      report('UNKNOWN_CLIP', 'error', node, text);
    }
  }
  for (const [name] of setsOf(node).filter(([key]) => !graph.parameterIndex.has(key))) {
    const text = `meta.set names the parameter ${quote(name)}, which is not there. ${suggest(name, () => graph.parameterIndex.keys())}`;
    report('UNKNOWN_PARAMETER', 'error', node, text);
  }
}

const plays = (node: AnyStateNode): boolean => node.meta?.play !== undefined;

/** Whether a guard is `clipPast` or has it as a part. */
function asksClip(guard: unknown, node: AnyStateNode, seen = new Set<unknown>()): boolean {
  if (!guard || seen.has(guard)) return false;
  seen.add(guard);
  if (typeof guard !== 'function')
    return asksClip(node.machine.implementations.guards[nameOf(guard as Reference)], node, seen);
  return (
    guard.name.startsWith('clipPast(') || !!(guard as Implementation).guards?.some((part) => asksClip(part, node, seen))
  );
}

/** Why no playing that a state hears can end, if that is so. */
function whyNoEnd(heard: AnyStateNode[], graph: Graph | undefined): string | undefined {
  const standsStill = (node: AnyStateNode): boolean => {
    const [first] = playsOf(node);
    const states = (first && graph && locate(graph, first)?.states) ?? [];
    return first?.speed === 0 || (states.length > 0 && states.every(({ speed }) => speed === 0));
  };
  if (heard.length === 0) return 'neither it nor any state that is active with it plays anything. Give it a meta.play.';
  if (heard.every(standsStill)) return `${named(heard[0])} plays at a speed of 0. Give it a speed, or use "after".`;
  return undefined;
}

/** Why a clip event cannot reach a state, if that is so. `heard` is undefined for a state that hears every playing. */
function whyNoEvent(
  name: string,
  heard: AnyStateNode[] | undefined,
  graph: Graph,
  all: Set<string>,
  suggest: Hint,
): string | undefined {
  if (all.size === 0)
    return "the animator has no events. Add one to a motion's events in a controller, or use clipPast().";
  if (!all.has(name)) return `no motion has the event ${quote(name)}. ${suggest(name, () => [...all, 'end'])}`;
  const played = heard?.flatMap(playsOf).map((playing) => locate(graph, playing));
  // A synced layer plays motions of its own in the same states. A name that is not there has its own finding.
  const hasIt = (each: Played | undefined): boolean =>
    !each ||
    graph.layers.some(
      ({ source, motions }) =>
        source === each.layer.source && each.states.some(({ index }) => eventsOf(motions[index]).includes(name)),
    );
  if (!heard || played?.some(hasIt)) return undefined;
  return `it hears only what ${named(heard[0])} plays, which has no event ${quote(name)}. Add the event to that motion, or wait for it in the state that plays it.`;
}

/** Reports names that the animator lacks, and waits for what cannot come. `misspelt` events have been reported. */
export function checkPlaying(
  nodes: readonly AnyStateNode[],
  graph: Graph | undefined,
  misspelt: ReadonlySet<string>,
  report: Report<AnyStateNode>,
): void {
  const suggest = hints();
  const players = nodes.filter(plays);
  const events = graph ? clipEventsOf(graph) : new Set<string>();
  for (const node of nodes) {
    if (graph) checkNames(node, graph, suggest, report);
    const player = lineOf(node).find(plays);
    const asking = transitionsOf(node).filter(({ guard }) => asksClip(guard, node));
    for (const transition of asking.length > 0 && !players.some((each) => canCoexist(each, node)) ? asking : []) {
      const text = `${described(transition)} asks clipPast, but neither this state nor any that is active with it plays a clip. Give it a meta.play.`;
      report('UNKNOWN_CLIP', 'error', node, text);
    }
    for (const type of node.transitions.keys()) {
      if (!type.startsWith('clip.') || type.endsWith('*') || misspelt.has(type)) continue;
      const heard = player && (player === node ? [node] : [player, ...treeOf(node).filter(plays)]);
      const name = type.slice('clip.'.length);
      const why =
        name === 'end'
          ? whyNoEnd(heard ?? players.filter((each) => canCoexist(each, node)), graph)
          : graph && whyNoEvent(name, heard, graph, events, suggest);
      if (why) report('MISSING_CLIP_EVENT', 'warning', node, `${quote(type)} cannot come: ${why}`);
    }
  }
}
