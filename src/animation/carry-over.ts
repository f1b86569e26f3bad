import { defaultState, type Graph, type GraphState, nodeAt, type StateGraph } from '../controller/graph.js';
import { quote } from '../runtime/errors.js';
import type { ClipSet } from './clips/clip-set.js';
import { channelFor } from './frozen-pose.js';
import type { SavedAnimator, SavedLayer } from './save.js';

/** The state at a path, or the only one of that name if it has been moved to another sub-machine. */
function sameState(chart: StateGraph, path: readonly string[]): GraphState | undefined {
  const namesakes = chart.byName.get(path.at(-1) as string);
  const node = nodeAt(chart, path) ?? (namesakes?.length === 1 ? namesakes[0] : undefined);
  return node?.kind === 'state' ? node : undefined;
}

/** The default state of the innermost sub-machine on a path that is still there. */
function nearestState(chart: StateGraph, path: readonly string[]): GraphState | undefined {
  const node = nodeAt(chart, path);
  return (node && defaultState(node)) ?? (path.length > 0 ? nearestState(chart, path.slice(0, -1)) : undefined);
}

function carryPlaying(
  chart: StateGraph,
  playing: NonNullable<SavedLayer['playing']>,
  warn: (problem: string) => void,
): SavedLayer['playing'] {
  const { current, fade, unannounced } = playing;
  const pathOf = (path: string[] | undefined): string[] | undefined => path && sameState(chart, path)?.path.slice();
  const state = pathOf(current.state);
  if (!state) {
    const nearest = nearestState(chart, current.state);
    const outcome = nearest ? `goes to ${quote(nearest.name)}` : 'plays nothing';
    warn(`the state ${quote(current.state.at(-1))} is gone, so the layer ${quote(chart.root.name)} ${outcome}.`);
    if (!nearest) return undefined;
    const reversed = nearest.speed < 0;
    return {
      current: {
        state: [...nearest.path],
        time: [0, 0],
        position: Number(reversed),
        reversed,
        stage: 'new',
        seconds: 0,
      },
      unannounced: {},
    };
  }
  const source = pathOf(fade?.source.state);
  return {
    current: { ...current, state },
    fade: fade && source && { ...fade, source: { ...fade.source, state: source } },
    unannounced: unannounced && { after: pathOf(unannounced.after) },
  };
}

/** A save, less whatever an edited controller no longer has, so that it is sure to open there. */
export function carryOver(
  saved: SavedAnimator,
  graph: Graph,
  clipSet: ClipSet,
  warn: (problem: string) => void,
): SavedAnimator {
  const parameters = saved.parameters.filter(
    ({ name, type }) => graph.parameters[graph.parameterIndex.get(name) ?? -1]?.type === type,
  );
  const left = [...saved.layers];
  const layers = graph.layers.map(({ definition, chart }): SavedLayer => {
    const { name, weight = 1, sync } = definition;
    const at = left.findIndex((layer) => layer.name === name);
    if (at < 0) return { name, weight };
    const [layer] = left.splice(at, 1);
    const frozen = layer.frozen?.filter((track) => {
      const channel = channelFor(clipSet, track);
      return (
        channel &&
        track.value.every((value) =>
          channel.kind === 'choice' ? channel.choices.includes(value) : typeof value === 'number',
        )
      );
    });
    return { ...layer, frozen, playing: layer.playing && !sync ? carryPlaying(chart, layer.playing, warn) : undefined };
  });
  for (const { name } of left) warn(`the layer ${quote(name)} is gone, and what it played with it.`);
  return { ...saved, parameters, layers };
}
