import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';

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
  obstacle(transition: AnyTransitionDefinition): Obstacle | undefined;
  /** Fades to a state of this layer's chart. */
  request(state: AnyStateNode): void;
}

/** Why an animator's transition did not start. */
export type Obstacle =
  | { readonly kind: 'condition'; readonly text: string }
  | { readonly kind: 'exitTime'; readonly exitTime: number; readonly normalizedTime: number }
  /** A running fade may not be interrupted by it. */
  | { readonly kind: 'fade' };

/** What `animator[Symbol.for('framechart.layers')]()` returns, one for each layer. */
export interface AnimatorLayerHandle {
  readonly name: string;
  /** The Runner of this layer's machine. A synced layer gives its source's. */
  readonly runner: object;
  readonly view: LayerView;
}
