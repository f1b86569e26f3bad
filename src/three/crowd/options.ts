import type { Object3D } from 'three';
import {
  ANY,
  badArgument,
  CALLBACK,
  checkArgument,
  checkOptions,
  numberRule,
  type Rule,
} from '../../runtime/options.js';
import { type RootMotionOptions, rootMotionOptionsOf } from '../root-motion-option.js';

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

const isPositive = (value: unknown): boolean => typeof value === 'number' && value > 0;

/** The checks of the options. */
export const RULES: Readonly<Record<keyof AnimatorCrowdOptions, Rule>> = {
  capacity: [(value) => Number.isInteger(value) && isPositive(value), 'a whole number, 1 or more'],
  levels: [Array.isArray, 'an array of { distance, model }'],
  props: [Array.isArray, "an array of the names of the model's nodes"],
  rootMotion: ANY,
  sampleRate: [(value) => isPositive(value) && value !== Infinity, 'poses a second, such as 30'],
  shadowReach: /* @__PURE__ */ numberRule(0, Infinity, 'a distance, 0 or more'),
  maxTextureSize: [isPositive, 'a size in texels, such as 8192'],
  onWarning: CALLBACK,
};

/** A float holds this many bits. */
const MOST_PROPS = 24;

/** Checks the options. */
export function settingsOf(options: AnimatorCrowdOptions, title: string): CrowdSettings {
  const need = (holds: boolean, what: string, value: unknown, wanted: string): void =>
    checkArgument(title, what, value, [() => holds, wanted]);
  if ('onMove' in Object(options)) {
    throw badArgument(title, "a crowd has no onMove. Move each member by its deltaPosition after the crowd's update.");
  }
  checkOptions(title, options, RULES);
  const { capacity = 10_000, levels = [], props = [], sampleRate = 60, maxTextureSize = 4096 } = options;
  const { rootMotion, shadowReach } = options;
  need(props.length <= MOST_PROPS, 'the number of props', props.length, `${MOST_PROPS} at most`);
  for (const [i, level] of levels.entries()) {
    checkOptions(`${title}, in levels[${i}]`, Object(level), { distance: ANY, model: ANY });
    const least = levels[i - 1]?.distance ?? 0;
    need(
      isPositive(level?.distance) && level.distance > least,
      `levels[${i}].distance`,
      level?.distance,
      `more than ${least}`,
    );
    need(level.model === null || level.model?.isObject3D, `levels[${i}].model`, level.model, 'an Object3D, or null');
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
