import { Matrix4, Quaternion, Vector3 } from 'three';
import { type BodyAxes, withinBone } from '../skeleton/body-axes.js';
import type { SkeletonPose } from '../skeleton/pose.js';
import { SIDES, type Skeleton } from '../skeleton/skeleton.js';
import { evenSpace } from './even-space.js';

/** Below this sine of its bend, a limb is too straight to show which way it bends. */
const STRAIGHT = 0.3;

/** An uneven scale within a limb changes its lengths as it bends, so it is solved again, this many times at most. */
const MOST_PASSES = 12;

const vectors = Array.from({ length: 11 }, () => new Vector3());
const [root, upper, lower, played, way, hinge, newHinge, newUpper, spare, other, target] = vectors;
const space = new Matrix4();
const swing = new Quaternion();
const roll = new Quaternion();

/** The angle about `axis` from `from` to `to`, both at right angles to it. */
function angleAbout(axis: Vector3, from: Vector3, to: Vector3): number {
  return Math.atan2(other.crossVectors(from, to).dot(axis), from.dot(to));
}

/** Where a limb is sent. */
export class Goal {
  readonly target = new Vector3();
  /** A point for the elbow or knee to lean toward, if `hasPole`. */
  readonly pole = new Vector3();
  hasPole = false;
  weight = 0.5;
}

/** Two-bone IK: bends an arm or a leg so that its end is at a point. */
export class Limb {
  /** The way that the elbow or knee points, in the upper bone's space. */
  private readonly joint: Vector3;
  /** The middle of its range, in the space of the bone that it hangs from. */
  private readonly neutral: Vector3 | undefined;

  constructor(
    skeleton: Skeleton,
    readonly top: number,
    readonly middle: number,
    readonly end: number,
    /** At rest and in the model's space: the way that the elbow or knee points, and the middle of the limb's range. */
    joint: Vector3,
    neutral: Vector3 | undefined,
  ) {
    const [start, bend, tip] = [top, middle, end].map((bone) => skeleton.rest.getWorldPosition(bone, new Vector3()));
    const [first, second] = [bend.clone().sub(start).normalize(), tip.sub(bend).normalize()];
    const points = second.projectOnPlane(first).negate();
    if (points.length() < STRAIGHT) points.copy(joint).projectOnPlane(first);
    if (points.length() < 1e-6) points.set(first.y - first.z, first.z + first.x, -first.x - first.y);
    this.joint = withinBone(skeleton, top, points);
    this.neutral = neutral && withinBone(skeleton, skeleton.parents[top], neutral);
  }

  solve(pose: SkeletonPose, goal: Goal): void {
    evenSpace(pose, pose.parents[this.top], space);
    pose.getWorldPosition(this.end, target).lerp(goal.target, goal.weight).applyMatrix4(space);
    this.measure(pose);
    for (let pass = 0; pass < MOST_PASSES; pass++) if (this.bend(pose, goal, pass === 0)) return;
  }

  /** Bends the limb as it was last measured toward `target`. True if it came out as was meant. */
  private bend(pose: SkeletonPose, goal: Goal, isFirst: boolean): boolean {
    const near = upper.length();
    const far = lower.length();
    if (near === 0 || far === 0) return true;
    played.addVectors(upper, lower);
    way.subVectors(target, root);
    const distance = Math.max(Math.abs(near - far), 1e-6 * near, Math.min(near + far, way.length()));
    if (played.lengthSq() === 0) played.copy(upper);
    if (way.lengthSq() === 0) way.copy(played);
    played.normalize();
    way.normalize();
    hinge.crossVectors(upper.normalize(), lower.normalize());
    spare.copy(this.joint).transformDirection(pose.matrixOf(this.top)).transformDirection(space).cross(upper);
    hinge
      .addScaledVector(spare, Math.max(1e-9, STRAIGHT - hinge.length()))
      .projectOnPlane(upper)
      .normalize();
    this.carryHinge(pose);
    if (goal.hasPole && isFirst) this.leanToPole(goal);

    const cosine = Math.max(-1, Math.min(1, (near * near + distance * distance - far * far) / (2 * near * distance)));
    newUpper
      .crossVectors(way, newHinge)
      .multiplyScalar(Math.sqrt(1 - cosine * cosine))
      .addScaledVector(way, cosine);
    // The upper bone rolls to keep the joint a hinge, so that the elbow never bends sideways.
    swing.setFromUnitVectors(upper, newUpper);
    roll.setFromAxisAngle(newUpper, angleAbout(newUpper, hinge.applyQuaternion(swing), newHinge));
    pose.rotate(this.top, roll.multiply(swing));
    this.measure(pose);
    way.copy(played.copy(way).multiplyScalar(distance)).sub(upper).normalize();
    // Most of the way about the hinge itself: between opposite directions, the shortest turn has no axis.
    spare.copy(lower.normalize()).projectOnPlane(newHinge);
    roll.setFromAxisAngle(newHinge, angleAbout(newHinge, spare, way));
    pose.rotate(this.middle, swing.setFromUnitVectors(lower.applyQuaternion(roll), way).multiply(roll));
    this.measure(pose);
    return played.sub(upper).sub(lower).length() < 1e-4 * distance;
  }

  /**
   * Sets `newHinge` for a limb that points along `way`. Any rule for it must jump at some direction. Going by way of the
   * middle of the range puts that one where no limb can point.
   */
  private carryHinge(pose: SkeletonPose): void {
    newHinge.copy(hinge).projectOnPlane(played).normalize();
    if (this.neutral)
      spare.copy(this.neutral).transformDirection(pose.matrixOf(pose.parents[this.top])).transformDirection(space);
    else spare.copy(played);
    newHinge
      .applyQuaternion(swing.setFromUnitVectors(played, spare))
      .applyQuaternion(swing.setFromUnitVectors(spare, way));
    newHinge.projectOnPlane(way).normalize();
  }

  private leanToPole(goal: Goal): void {
    spare.copy(goal.pole).applyMatrix4(space).sub(root).normalize().cross(way);
    // A pole on the limb's own line says nothing.
    if (spare.lengthSq() > 1e-12) newHinge.applyAxisAngle(way, angleAbout(way, newHinge, spare) * goal.weight);
  }

  private measure(pose: SkeletonPose): void {
    pose.getWorldPosition(this.top, root).applyMatrix4(space);
    pose.getWorldPosition(this.middle, upper).applyMatrix4(space);
    pose.getWorldPosition(this.end, lower).applyMatrix4(space).sub(upper);
    upper.sub(root);
  }
}

/** For a humanoid's limbs: their bones, and the middle of their range as outward, upward and forward. */
const KINDS = [
  { bones: ['UpperArm', 'LowerArm', 'Hand'], bends: -1, neutral: [0.45, -0.3, 1] },
  { bones: ['UpperLeg', 'LowerLeg', 'Foot'], bends: 1, neutral: [0.2, -1, 0.5] },
] as const;

/**
 * The limb that ends in a bone: a humanoid's arm or leg, whatever twist bones it has, or else the two bones above.
 * Undefined if there are no two such bones with a length.
 */
export function limbEndingIn(skeleton: Skeleton, end: number, { left, up, forward }: BodyAxes): Limb | undefined {
  for (const side of SIDES) {
    for (const { bones, bends, neutral } of KINDS) {
      const [top, middle, last] = bones.map((bone) => skeleton.humanoid[`${side}${bone}`] as number);
      if (last !== end) continue;
      const range = new Vector3()
        .addScaledVector(left, side === 'left' ? neutral[0] : -neutral[0])
        .addScaledVector(up, neutral[1])
        .addScaledVector(forward, neutral[2]);
      return new Limb(skeleton, top, middle, end, forward.clone().multiplyScalar(bends), range);
    }
  }
  const middle = skeleton.parents[end];
  const top = skeleton.parents[middle];
  const at = (bone: number): Vector3 => skeleton.rest.getWorldPosition(bone, new Vector3());
  if (!(top > 0) || at(top).equals(at(middle)) || at(middle).equals(at(end))) return undefined;
  return new Limb(skeleton, top, middle, end, forward, undefined);
}
