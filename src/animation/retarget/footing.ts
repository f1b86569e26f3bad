import { MathUtils, Quaternion, Vector3 } from 'three';
import { GROUND_BAND, type Stance } from '../skeleton/legs.js';
import type { ClipPoses } from './clip-poses.js';
import { type Figure, SIDES } from './figure.js';
import type { Orientation } from './orientation.js';
import { findTPose } from './t-pose.js';

/** How a figure meets the ground, in standard space. */
export interface Footing extends Stance {
  readonly figure: Figure;
  /** The point on the floor under the hips. */
  readonly home: Vector3;
  /** Of the hips over the floor, with straight legs. */
  readonly height: number;
  /** The measure by which one figure's steps and jumps are scaled to another's. */
  readonly stature: number;
}

/**
 * Finds the T pose and the footing of a figure in its neutral pose, and leaves it in standard space. `poses` are for
 * a figure whose own pose does not show where the floor is.
 */
export function standardize(figure: Figure, { body, standardAxes, origin }: Orientation, poses?: ClipPoses): Footing {
  figure.setAxes(body);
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
  const standsOn = ({ y }: Vector3): boolean =>
    ankles.y - y > guess - 0.12 * leg && ankles.y - y < guess + (isStraight ? 0.25 : 0.8) * leg;
  // A pose may have carried the top bone off, but the skin still knows where the floor was under it.
  const { skin, isPosed } = figure.source;
  const bound = isPosed ? skin?.origin.clone().applyMatrix4(figure.pose.matrixOf(bones.hips)) : undefined;
  const isBound = bound && standsOn(bound) && Math.hypot(hips.x - bound.x, hips.z - bound.z) < 0.3 * leg;
  const ground = isBound ? bound : new Vector3();
  const isGrounded = isBound || (origin === undefined && standsOn(ground));
  // Where nothing says otherwise, the hip joints are over the origin.
  const ahead = hips
    .clone()
    .sub(isBound ? bound : pelvis)
    .setY(0);

  figure.setAxes(standardAxes);
  const ankleHeight =
    isGrounded && isStraight ? ankles.y - ground.y : ((poses && plantedHeight(figure, poses, guess)) ?? guess);
  const rise = hips.y - pelvis.y;
  const height = rise + ankleHeight + (isStraight ? pelvis.y - ankles.y : leg);
  const floor = isGrounded ? 0 : hips.y - height;
  const isAway = isPosed && Math.hypot(hips.x, hips.z) > 0.2 * leg;
  const home =
    isBound || isAway || origin !== undefined
      ? figure.at(groundOf(figure, origin)).add(ahead)
      : figure.at(bones.hips).setY(0);
  if (origin === undefined) home.y = floor;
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

/** The height, near `guess`, at which the clips hold the ankle of a flat foot again and again. */
function plantedHeight(figure: Figure, poses: ClipPoses, guess: number): number | undefined {
  const leg = figure.legLength();
  const isFlat = (foot: number): boolean =>
    new Vector3(0, 1, 0).applyQuaternion(figure.swing(foot, new Quaternion())).y > Math.cos(0.05);
  const heights = poses
    .each(() => [figure.bones.leftFoot, figure.bones.rightFoot].filter(isFlat).map((foot) => figure.at(foot).y))
    .flat()
    .filter((height) => height > guess - 0.03 * leg && height < guess + 0.07 * leg)
    .sort((a, b) => a - b);
  return heights.find((height, at) => heights[at + 4] - height < 0.001 * leg);
}

/** The nearest node above the hips, from `origin` up, that is no bone and is on the model's floor. */
function groundOf(figure: Figure, origin = figure.bones.hips): number {
  const { skeleton, bones } = figure;
  const isGround = (bone: number): boolean =>
    bone <= origin && !skeleton.isBone[bone] && Math.abs(figure.at(bone).y) < 0.3 * figure.legLength();
  return skeleton.between(0, bones.hips).findLast(isGround) ?? 0;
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
