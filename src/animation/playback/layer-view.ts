import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import type { GraphNode } from '../../controller/graph.js';
import type { LayerPlayer } from './layer-player.js';
import type { AnimatorLayerHandle, LayerView, Obstacle } from './layer-view-types.js';
import type { Playback } from './playback.js';
import { SAME_POINT } from './playhead.js';
import type { PlayingLayer } from './playing-layer.js';

/** Seconds that a fade asked for from an inspector takes. */
const REQUEST_FADE = 0.2;

/** The normalised time that a layer reports: its time parameter's value, where the state has one. */
export function normalizedTimeOf({ current }: LayerPlayer): number {
  if (!current.state) return 0;
  if (current.state.timeParameter >= 0) return current.position;
  // Games ask `normalizedTime >= 1`, which must hold on the frame in which an exit time of 1 does.
  const whole = Math.round(current.time) + 0;
  return Math.abs(current.time - whole) <= SAME_POINT ? whole : current.time;
}

/** The running fade of a layer: the name of the state being left, and progress from 0 to 1. */
export function fadeOf({ fade, source }: LayerPlayer): { from: string; progress: number } | undefined {
  return fade.active ? { from: source.state.name, progress: fade.progress } : undefined;
}

/** Opens a layer to inspectors. From now on its guards note why they fail. */
export function layerHandle(
  playback: Playback,
  playing: PlayingLayer,
  fadeTo: (node: GraphNode, seconds: number) => void,
): AnimatorLayerHandle {
  const player = playback.playerOf(playing);
  const { links } = player.chart;
  player.hindrances ??= { causes: links.map(() => undefined), times: new Float64Array(links.length) };
  const { causes, times } = player.hindrances;
  const view: LayerView = {
    get weight() {
      return playing.weight;
    },
    get normalizedTime() {
      return normalizedTimeOf(player);
    },
    get fade() {
      return fadeOf(player);
    },
    get clips() {
      const weights = new Map<string, number>();
      playing.eachPlay({ read: ({ take: { name }, weight }) => weights.set(name, (weights.get(name) ?? 0) + weight) });
      return [...weights].map(([name, weight]) => ({ name, weight }));
    },
    get parameters() {
      return playback.graph.parameters.map(({ name, type }, index) => {
        const value = playback.parameters.values[index];
        return { name, type, value: type === 'float' || type === 'int' ? value : value !== 0 };
      });
    },
    obstacle(transition: AnyTransitionDefinition): Obstacle | undefined {
      const id: number | undefined = transition.meta?.link;
      const cause = id === undefined ? undefined : causes[id];
      if (id === undefined || cause === undefined) return undefined;
      if (cause === 'exitTime') return { kind: cause, exitTime: links[id].exitTime, normalizedTime: times[id] };
      return cause === 'fade' ? { kind: cause } : { kind: 'condition', text: cause.text };
    },
    request(state: AnyStateNode): void {
      const node = player.runner.nodeOf(state);
      if (node) fadeTo(node, REQUEST_FADE);
    },
  };
  return { name: playing.layer.definition.name, runner: player.runner.inspected, view };
}
