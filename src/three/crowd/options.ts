import type { Object3D } from 'three';
import { suggest } from '../../controller/suggestion.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import { type RootMotionOptions, rootMotionOptionsOf } from '../root-motion-option.js';
import type { Warn } from '../warnings.js';

/** What members look like from some distance on. */
export interface CrowdLevel {
  /** From the camera, in world units. A camera's `zoom` divides it, as with three.js's `LOD`. */
  distance: number;
  /** A simpler copy of the model, with the same names for its bones. With `null`, members this far off are not drawn. */
  model: Object3D | null;
}

/** Options of an `AnimatorCrowd`. */
export interface AnimatorCrowdOptions {
  /** The most members that it may have at once. Default 10,000. */
  capacity?: number;
  /** Levels of detail, in order of distance. Nearer than the first, the model itself is drawn. */
  levels?: readonly CrowdLevel[];
  /** Up to 24 nodes of the model that each member can show or hide, with `showProp`. */
  props?: readonly string[];
  /** As an Animator's: a node's travel is taken out of the pose, and given in each member's `deltaPosition`. */
  rootMotion?: string | RootMotionOptions;
  /** How many poses are baked for each second of a clip. Default 60. */
  sampleRate?: number;
  /** How far outside the view a member still casts its shadow, in world units. Default: ten times the model's reach. */
  shadowReach?: number;
  /** The largest texture that it may make. Default 4096. `renderer.capabilities.maxTextureSize` gives a GPU's own. */
  maxTextureSize?: number;
  /** Is given each warning, such as of a track that a crowd cannot play. Default: `console.warn`. */
  onWarning?: (message: string) => void;
}

/** The options, checked, with their defaults. */
export interface CrowdSettings
  extends Required<Omit<AnimatorCrowdOptions, 'rootMotion' | 'shadowReach' | 'onWarning'>> {
  readonly rootMotion: RootMotionOptions | undefined;
  readonly shadowReach: number | undefined;
}

/** The names of the options. */
export const OPTIONS: readonly string[] = [
  'capacity',
  'levels',
  'props',
  'rootMotion',
  'sampleRate',
  'shadowReach',
  'maxTextureSize',
  'onWarning',
];

/** A float holds this many bits. */
const MOST_PROPS = 24;

/** Checks the options. */
export function settingsOf(options: AnimatorCrowdOptions, title: string, warn: Warn): CrowdSettings {
  const need = (holds: boolean, what: string, value: unknown, wanted: string): void => {
    if (!holds) throw new FramechartError('BAD_ARGUMENT', `${title}: ${what} is ${quote(value)}. Pass ${wanted}.`);
  };
  const isPositive = (value: unknown): boolean => typeof value === 'number' && value > 0;
  need(Object(options) === options, 'options', options, 'an object, such as { capacity: 5000 }');
  const { capacity = 10_000, levels = [], props = [], sampleRate = 60, maxTextureSize = 4096 } = options;
  const { rootMotion, shadowReach, onWarning } = options;
  need(Number.isInteger(capacity) && capacity > 0, 'capacity', capacity, 'a whole number, 1 or more');
  need(isPositive(sampleRate) && sampleRate < Infinity, 'sampleRate', sampleRate, 'poses a second, such as 30');
  need(isPositive(maxTextureSize), 'maxTextureSize', maxTextureSize, 'a size in texels, such as 8192');
  need((shadowReach ?? 0) === 0 || isPositive(shadowReach), 'shadowReach', shadowReach, 'a distance, 0 or more');
  need(onWarning === undefined || typeof onWarning === 'function', 'onWarning', onWarning, 'a function');
  need(Array.isArray(props), 'props', props, "an array of the names of the model's nodes");
  need(props.length <= MOST_PROPS, 'the number of props', props.length, `${MOST_PROPS} at most`);
  need(Array.isArray(levels), 'levels', levels, 'an array of { distance, model }');
  for (const [i, level] of levels.entries()) {
    const least = levels[i - 1]?.distance ?? 0;
    need(
      isPositive(level?.distance) && level.distance > least,
      `levels[${i}].distance`,
      level?.distance,
      `more than ${least}`,
    );
    need(level.model === null || level.model?.isObject3D, `levels[${i}].model`, level.model, 'an Object3D, or null');
  }
  for (const name of Object.keys(options)) {
    if (name === 'onMove')
      warn("a crowd has no onMove. Move each member by its deltaPosition after the crowd's update.");
    else if (!OPTIONS.includes(name)) warn(`there is no option ${quote(name)}. ${suggest(name, OPTIONS)}`);
  }
  return {
    capacity,
    levels,
    props,
    sampleRate,
    maxTextureSize,
    shadowReach,
    rootMotion: rootMotionOptionsOf(rootMotion),
  };
}
