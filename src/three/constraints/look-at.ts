import { Vector3 } from 'three';
import { Gaze } from '../../animation/stages/gaze.js';
import { ANY, checkOptions } from '../../runtime/options.js';
import type { Pose } from '../pose.js';
import { AMOUNT, checkTarget, WEIGHT } from './arguments.js';
import {
  badLimit,
  locate,
  type Solver,
  type Target,
  type Weight,
  WeightedConstraint,
  type WeightType,
} from './built-in.js';
import { chainOf, checkShares, type Shares } from './chain.js';

/** Options of `lookAt`. Angles are radians, measured from the way that the hips face. */
export interface LookAtOptions {
  /** From 0 to 1, or the name of a float parameter. Default 1. */
  weight?: Weight;
  /** How far it may look to either side. Default 90°. */
  maxYaw?: number;
  /** How far it may look up or down. Default 60°. */
  maxPitch?: number;
  /** The bones that turn, each with its share, as in `{ neck: 1, head: 2 }`. Default: a humanoid's spine, neck and head. */
  bones?: Shares;
}

const SHARES = { spine: 0.1, chest: 0.1, upperChest: 0.1, neck: 0.25, head: 0.45 };

/** A constraint made by `lookAt`. Its fields may be changed at any time. */
export class LookAt<W extends Weight = number> extends WeightedConstraint<W> {
  maxYaw: number;
  maxPitch: number;
  private readonly bones: Shares | undefined;

  /** @internal */
  constructor(
    public target: Target,
    { weight = 1, maxYaw = Math.PI / 2, maxPitch = Math.PI / 3, bones }: LookAtOptions,
  ) {
    super(weight as W);
    this.maxYaw = maxYaw;
    this.maxPitch = maxPitch;
    this.bones = bones;
  }

  /** @internal */
  protected makeSolver(pose: Pose): Solver {
    const gaze = new Gaze(pose.skeleton, chainOf(pose, 'lookAt', this.bones, SHARES));
    const point = new Vector3();
    return {
      solve: (_, update) => {
        if (!(this.maxYaw >= 0)) throw badLimit(pose, 'maxYaw', this.maxYaw);
        if (!(this.maxPitch >= 0)) throw badLimit(pose, 'maxPitch', this.maxPitch);
        gaze.solve(pose, locate(pose, this.target, point), this, update);
      },
    };
  }
}

/**
 * Turns a character's head toward a point or an object, and its neck and spine part of the way. Give it to
 * `animator.addConstraint`. A target straight behind is let go of, so the head never snaps from side to side.
 */
export function lookAt<W extends Weight = number>(
  target: Target,
  options: LookAtOptions & { weight?: W } = {},
): LookAt<WeightType<W>> {
  checkTarget('lookAt', 'the target', target);
  checkOptions('lookAt', options, { weight: WEIGHT, maxYaw: AMOUNT, maxPitch: AMOUNT, bones: ANY });
  checkShares('lookAt', options.bones);
  return new LookAt(target, options);
}
