import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { runningMachine } from '../animation/playback/layer-machine.js';
import { addCaptions } from '../animation/playback/layer-text.js';
import type { LayerHandle } from '../animation/playback/layer-view.js';
import { fadeOf, normalizedTimeOf } from '../animation/playback/layer-view.js';

/** Seconds that a fade asked for from an inspector takes. */
const REQUEST_FADE = 0.2;

/** What an animator's layer shows beyond its chart. */
export interface LayerView {
  readonly weight: number;
  /** Of the current state. */
  readonly normalizedTime: number;
  /** The running fade: the name of the state being left, and progress from 0 to 1. */
  readonly fade: { readonly from: string; readonly progress: number } | undefined;
  /** The clips that make up this layer's pose. */
  readonly clips: readonly { readonly name: string; readonly weight: number }[];
  /** The whole animator's. */
  readonly parameters: readonly {
    readonly name: string;
    readonly type: 'float' | 'int' | 'bool' | 'trigger';
    readonly value: number | boolean;
  }[];
  /** What held a transition back when its guard last failed, from what was recorded then. */
  obstacle(transition: AnyTransitionDefinition): BlockReason | undefined;
  /** Fades to a state of this layer's chart. */
  request(state: AnyStateNode): void;
}

/** Why an animator's transition did not start. */
export type BlockReason =
  | { readonly kind: 'condition'; readonly text: string }
  | { readonly kind: 'exitTime'; readonly exitTime: number; readonly normalizedTime: number }
  /** A running fade may not be interrupted by it. */
  | { readonly kind: 'fade' };

/** Opens a layer to inspectors. From now on its guards note why they fail. */
export function viewOf({ playback, playing, player, fadeTo }: LayerHandle): LayerView {
  const { links } = player.chart;
  if (!player.hindrances) addCaptions(runningMachine(player.chart).machine, player.chart);
  player.hindrances ??= { causes: links.map(() => undefined), times: new Float64Array(links.length) };
  const { causes, times } = player.hindrances;
  return {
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
    obstacle(transition: AnyTransitionDefinition): BlockReason | undefined {
      const id: number | undefined = transition.meta?.link;
      const cause = id === undefined ? undefined : causes[id];
      if (id === undefined || cause === undefined) return undefined;
      if (cause === 'exitTime') return { kind: cause, exitTime: links[id].exitTime, normalizedTime: times[id] };
      return cause === 'fade' ? { kind: cause } : { kind: 'condition', text: cause.text };
    },
    request(state: AnyStateNode): void {
      const path = state.path.join('.');
      const found = [...player.runner.keys].find(([node, keys]) => node.parent && keys.join('.') === path);
      if (found) fadeTo(found[0], REQUEST_FADE);
    },
  };
}
