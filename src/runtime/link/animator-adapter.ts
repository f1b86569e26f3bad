// All that the runtime knows of an animator, so that the core needs no three.js.
import type { Json } from '../saves/plain-json.js';

/** The key of the method by which an animator links itself to a machine. */
export const LINK: unique symbol = /* @__PURE__ */ Symbol.for('framechart.link');

/** The key under which an animator keeps its adapter, once a chart has asked for one. */
export const ADAPTER: unique symbol = /* @__PURE__ */ Symbol.for('framechart.adapter');

/** What the `animator` option takes: an `Animator`, or a member of an `AnimatorCrowd`. */
export interface Animated {
  crossFade(state: never, seconds: number): void;
  current(): { name: string };
}

/** What a chart's state plays, in full. */
export interface Playing<Name extends string = string, Layer extends string = string> {
  /** A state of the controller or, with no controller, a clip. */
  readonly state: Name | readonly string[];
  /** Seconds. Default 0. */
  readonly fade?: number;
  /** Takes the place of the state's own. */
  readonly loop?: boolean;
  /** An index or a name. Default: the first layer that has the state. */
  readonly layer?: number | Layer;
  /** Multiplies the state's own. */
  readonly speed?: number;
  /** Plays only this state, and lets the difference in pose and speed die away within `fade`. Default false. */
  readonly inertial?: boolean;
  /** Takes the place of the state's own. False leaves the motion's travel in the pose. */
  readonly rootMotion?: boolean;
}

/** The same, ready to be passed to `crossFade` as its options. */
export type PlayFromStart = Playing & { readonly time: 0 };

/** A clip event that the chart has yet to hear. */
export interface Heard {
  readonly name: string;
  readonly argument: unknown;
  readonly weight: number;
  /** The id of the cue that started its clip, if a chart did. */
  readonly cue: string | undefined;
}

/**
 * An animator as a chart drives it. A frame is `beginFrame`, then `lookAhead` and `advance` in turn until its time is used up, then
 * `endFrame` and `checkIdle`. Fractions come back in fields, since returning one can allocate.
 */
export interface AnimatorAdapter {
  /** The chart that runs it, if any. */
  readonly driver: object | undefined;
  readonly heard: Heard[];
  /** From `lookAhead`: seconds until the next clip event can come. `advance` plays this many, so shorten it as need be. */
  deltaTime: number;
  /** From `measure`: a clip's normalised time, and the seconds that one pass of it takes. */
  readonly progress: number;
  readonly length: number;
  setDriver(driver: object | undefined): void;
  /** Throws if it has no such state or layer, or no such parameter. */
  checkPlay(playing: Playing): void;
  checkSet(name: string): void;
  /** Starts a state. Its clip and that clip's events are marked with `cue` until `forget`. */
  play(playing: PlayFromStart, cue: string): void;
  /** It also takes the cue's events out of `heard`. */
  forget(cue: string): void;
  set(name: string, value: unknown): void;
  /** Sets `progress` and `length`. False if something else has taken the place of the cue's clip. */
  measure(cue: string, playing: Playing): boolean;
  beginFrame(frame: { readonly deltaTime: number }): void;
  lookAhead(): void;
  advance(): void;
  /** Poses the model, and calls the animator's listeners. */
  endFrame(): void;
  /** Works out how many of the coming frames it can `skip`. */
  checkIdle(): void;
  /**
   * Takes the place of `beginFrame`, `lookAhead` and `advance` for a frame in which nothing happens to the animator, and returns whether
   * this is one. It never is for an animator that poses a model.
   */
  skip(frame: { readonly deltaTime: number }): boolean;
  /** Ends a skipped frame. False if it was not skipped or the animator has been called since: then it needs `endFrame`. */
  endSkip(): boolean;
  save(): Json;
  /** Checks a save, changing nothing, and gives the function that applies it. */
  planRestore(saved: unknown): () => void;
}
