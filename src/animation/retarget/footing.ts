import { MathUtils, Quaternion, Vector3 } from 'three';
import { GROUND_BAND, type Stance } from '../skeleton/legs.js';
import type { Bearing } from './bearing.js';
import { type Figure, SIDES } from './figure.js';
import { findTPose } from './t-pose.js';

/** How a figure meets the ground, on the stage. */
export interface Footing extends Stance {
  readonly figure: Figure;
  /** The point on the floor under the hips. */
  readonly home: Vector3;
  /** Of the hips over the floor, with straight legs. */
  readonly height: number;
  /** The measure by which one figure's steps and jumps are scaled to another's. */
  readonly stature: number;
}

/** Finds the T pose and the footing of a figure in its neutral pose, and leaves it on its stage. */
export function takeStage(figure: Figure, { body, stage, origin }: Bearing): Footing {
  figure.setStage(body);
  figure.tPose = findTPose(figure);
  const { bones, skeleton } = figure;
  const leg = figure.legLength();
  const [hips, pelvis, ankles] = [figure.at(bones.hips), figure.middle('UpperLeg'), figure.middle('Foot')];
  const flat = figure.swing(bones.leftFoot, new Quaternion()).invert();
  const toes = bones.leftToes ?? skeleton.below(bones.leftFoot)[0];
  const drop = toes && -figure.way(bones.leftFoot, toes).applyQuaternion(flat).y;
  const guess = Math.max(0.05 * leg, toes ? drop + 0.02 * leg : 0.1 * leg);

  // Most models stand on their origin. Some, and all BVH skeletons, hang from it.
  const isStraight = pelvis.y - ankles.y > 0.98 * leg;
  const isGrounded =
    origin === undefined && ankles.y > guess - 0.12 * leg && ankles.y < guess + (isStraight ? 0.25 : 0.8) * leg;
  const ankleHeight = isGrounded && isStraight ? ankles.y : guess;
  const rise = hips.y - pelvis.y;
  const height = rise + ankleHeight + (isStraight ? pelvis.y - ankles.y : leg);
  const home = hips.setY(isGrounded ? 0 : hips.y - height);

  figure.setStage(stage);
  if (origin !== undefined) home.copy(figure.at(origin));
  // A pose may have moved the top bone without turning it.
  else if (figure.source.isPosed && Math.hypot(home.x, home.z) > 0.2 * leg)
    home.copy(figure.at(groundOf(figure)).setY(isGrounded ? 0 : home.y));
  else home.copy(figure.at(bones.hips).setY(home.y));
  return {
    figure,
    home,
    height,
    stature: Math.abs(rise) < 0.4 * leg ? height : height - rise,
    sides: SIDES.map(([side]) => {
      const ankle = bones[`${side}Foot`];
      return {
        hip: bones[`${side}UpperLeg`],
        knee: bones[`${side}LowerLeg`],
        ankle,
        toes: bones[`${side}Toes`] ?? ankle,
      };
    }),
    up: new Vector3(0, 1, 0),
    length: leg,
    ankleHeight,
    toesHeight: bones.leftToes ? ankleHeight - drop : ankleHeight,
    groundBand: GROUND_BAND * (leg + ankleHeight),
  };
}

/** The nearest node above the hips that is not a bone. */
function groundOf({ skeleton, bones }: Figure): number {
  return skeleton.between(0, bones.hips).findLast((bone) => !skeleton.isBone[bone]) ?? 0;
}

/** How far the lowest part of either foot is above where it would stand. */
export function clearance({ figure, sides, ankleHeight, toesHeight }: Footing, floor: number): number {
  const heights = sides.flatMap(({ ankle, toes }) => [
    figure.at(ankle).y - ankleHeight,
    figure.at(toes).y - toesHeight,
  ]);
  return Math.min(...heights) - floor;
}

/** 1 for a figure that is on its feet, and 0 for one that lies on the floor. */
export function uprightness({ figure, stature }: Footing, floor: number): number {
  return MathUtils.smoothstep((figure.at(figure.bones.hips).y - floor) / stature, 0.2, 0.45);
}
