import { ANY, checkOptions, FLAG, orNone, type Rule } from '../runtime/options.js';

/** Options of `play` and `crossFade`. */
export interface PlayOptions<Layer = number | string> {
  /** An index or a name. Default, or -1 as in Unity: the first layer that has the state. */
  layer?: Layer;
  /** The normalised time to start at. With it, the state restarts even if it is playing. */
  time?: number;
  /** Takes the place of the state's own `loop`, for this playing. */
  loop?: boolean;
  /** Multiplies the state's own speed, for this playing. */
  speed?: number;
  /** Takes the place of the state's own `rootMotion`, for this playing. False leaves the motion's travel in the pose. */
  rootMotion?: boolean;
  /** For `crossFade`: plays only the new state, and lets the difference in pose and speed die away within the fade. */
  inertial?: boolean;
}

/** Whether a value is a number, and small enough that no time or weight made from it overflows. */
export function isAmount(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) <= 1e9;
}

const PLAY_RULES: Record<keyof PlayOptions, Rule> = {
  layer: ANY,
  time: [isAmount, 'a normalised time'],
  speed: [isAmount, 'a number'],
  ...orNone({ loop: FLAG, rootMotion: FLAG, inertial: FLAG }),
};

/** A `meta.play` object, which names its state and its fade too, may be passed as the options. */
const META_PLAY_RULES = { state: ANY, fade: ANY, ...PLAY_RULES };

/** `checkOptions` allocates, and a game may pass the same object in every frame. */
const accepted = new WeakSet<PlayOptions>();

/** Refuses an option that does not exist, or that holds the wrong kind of value. */
export function checkPlayOptions(who: string, options: PlayOptions): void {
  // Its numbers may have changed since, and one NaN would spread through the pose.
  if (accepted.has(options) && isAmount(options.time ?? 0) && isAmount(options.speed ?? 1)) return;
  checkOptions(who, options, 'state' in Object(options) ? META_PLAY_RULES : PLAY_RULES);
  accepted.add(options);
}
