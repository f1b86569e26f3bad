import { Quaternion, type Vector3 } from 'three';
import type { Bearing } from './bearing.js';
import { type Figure, SIDES } from './figure.js';
import { between, type Link, way } from './link.js';
import { findTPose } from './t-pose.js';

/** How a figure meets the ground, on the stage. */
export interface Footing {
  /** The point on the floor under the hips. */
  home: Vector3;
  /** Of the hips over the floor, with straight legs. */
  height: number;
  /** The measure by which one figure's steps and jumps are scaled to another's. */
  stature: number;
  /** The ankles and toes, each with its height over the floor when the foot stands flat. */
  soles: [Link, number][];
}

/** Finds the T pose and the footing of a figure in its neutral pose, and leaves it on its stage. */
export function takeStage(figure: Figure, { body, stage, origin }: Bearing): Footing {
  figure.stage.turn.copy(body).invert();
  figure.place();
  findTPose(figure);
  const { bones } = figure;
  const [thigh, shin] = [way(bones.leftUpperLeg, bones.leftLowerLeg), way(bones.leftLowerLeg, bones.leftFoot)];
  const leg = thigh.length() + shin.length();
  const pelvis = between(bones.leftUpperLeg, bones.rightUpperLeg);
  const ankles = between(bones.leftFoot, bones.rightFoot);
  const drop = (foot: Link, link: Link): number =>
    -way(foot, link).applyQuaternion(foot.swing(new Quaternion()).invert()).y;
  const toes = bones.leftToes ?? figure.below(bones.leftFoot)[0];
  const guess = Math.max(0.05 * leg, toes ? drop(bones.leftFoot, toes) + 0.02 * leg : 0.1 * leg);

  // Most models stand on their origin. Some, and all BVH skeletons, hang from it.
  const isStraight = pelvis.y - ankles.y > 0.98 * leg;
  const isGrounded = !origin && ankles.y > guess - 0.12 * leg && ankles.y < guess + (isStraight ? 0.25 : 0.8) * leg;
  const ankle = isGrounded && isStraight ? ankles.y : guess;
  const rise = bones.hips.at.y - pelvis.y;
  const height = rise + ankle + (isStraight ? pelvis.y - ankles.y : leg);
  const home = bones.hips.at.clone().setY(isGrounded ? 0 : bones.hips.at.y - height);
  const soles = SIDES.flatMap(([side]) => {
    const foot = bones[`${side}Foot`];
    const links = [foot, bones[`${side}Toes`]].filter((link) => !!link);
    return links.map((link): [Link, number] => [link, ankle - drop(foot, link)]);
  });

  figure.stage.turn.copy(stage).invert();
  figure.place();
  if (origin) home.copy(origin.at);
  // A pose may have moved the top bone without turning it.
  else if (figure.isPosed && Math.hypot(home.x, home.z) > 0.2 * leg)
    home.copy(groundOf(figure).at).setY(isGrounded ? 0 : home.y);
  else home.setX(bones.hips.at.x).setZ(bones.hips.at.z);
  return { home, height, stature: Math.abs(rise) < 0.4 * leg ? height : height - rise, soles };
}

/** The nearest link above the hips that is not a bone. */
function groundOf(figure: Figure): Link {
  let link = figure.bones.hips.parent;
  while (link !== figure.stage && 'isBone' in (figure.nodes.get(link) ?? {})) link = link.parent;
  return link;
}

/** How far the lowest part of either foot is above where it would stand. */
export function clearance({ soles }: Footing, floor: number): number {
  let lowest = Infinity;
  for (const [link, height] of soles) lowest = Math.min(lowest, link.at.y - height - floor);
  return lowest;
}
