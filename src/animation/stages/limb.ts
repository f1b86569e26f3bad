import { Matrix4, Quaternion, Vector3 } from 'three';
import { type BodyAxes, withinBone } from '../skeleton/body-axes.js';
import type { SkeletonPose } from '../skeleton/pose.js';
import { SIDES, type Skeleton } from '../skeleton/skeleton.js';
import {
  addScaled,
  angleAbout,
  by,
  flatten,
  lengthOf,
  normalize,
  scale,
  turnAbout,
  turnBetween,
} from '../skeleton/unboxed.js';
import { evenDirection, evenSpace } from './even-space.js';

/** Below this sine of its bend, a limb is too straight to show which way it bends. */
const STRAIGHT = 0.3;

/** An uneven scale within a limb changes its lengths as it bends, so it is solved again, this many times at most. */
const MOST_PASSES = 12;

const vectors = Array.from({ length: 10 }, () => new Vector3());
const [root, upper, lower, played, way, hinge, newHinge, newUpper, spare, target] = vectors;
const space = new Matrix4();
const swing = new Quaternion();
const roll = new Quaternion();

/** Where a limb is sent. */
export class Goal {
  readonly target = new Vector3();
  /** A point for the elbow or knee to lean toward, if `hasPole`. */
  readonly pole = new Vector3();
  hasPole = false;
  weight = 0;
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
    way.subVectors(goal.target, pose.getWorldPosition(this.end, target));
    addScaled(target, way, by(goal.weight)).applyMatrix4(space);
    this.measure(pose);
    for (let pass = 0; pass < MOST_PASSES; pass++) if (this.bend(pose, goal, pass === 0)) return;
  }

  /** Bends the limb as it was last measured toward `target`. True if it came out as was meant. */
  private bend(pose: SkeletonPose, goal: Goal, isFirst: boolean): boolean {
    const near = lengthOf(upper).value;
    const far = lengthOf(lower).value;
    if (near === 0 || far === 0) return true;
    const wanted = lengthOf(way.subVectors(target, root)).value;
    const reach = Math.max(Math.abs(near - far), 1e-6 * near, Math.min(near + far, wanted));
    if (lengthOf(played.addVectors(upper, lower)).value === 0) played.copy(upper);
    normalize(played);
    normalize(wanted === 0 ? way.copy(played) : way);
    hinge.crossVectors(normalize(upper), normalize(lower));
    evenDirection(pose, this.top, this.joint, space, spare).cross(upper);
    normalize(flatten(addScaled(hinge, spare, by(Math.max(1e-9, STRAIGHT - lengthOf(hinge).value))), upper));
    this.carryHinge(pose);
    if (goal.hasPole && isFirst) this.leanToPole(goal);

    const cosine = Math.max(-1, Math.min(1, (near * near + reach * reach - far * far) / (2 * near * reach)));
    scale(newUpper.crossVectors(way, newHinge), by(Math.sqrt(1 - cosine * cosine)));
    addScaled(newUpper, way, by(cosine));
    // The upper bone rolls to keep the joint a hinge, so that the elbow never bends sideways.
    turnBetween(swing, upper, newUpper);
    turnAbout(roll, newUpper, angleAbout(newUpper, hinge.applyQuaternion(swing), newHinge));
    pose.rotate(this.top, roll.multiply(swing));
    this.measure(pose);
    normalize(way.subVectors(scale(played.copy(way), by(reach)), upper));
    // Most of the way about the hinge itself: between opposite directions, the shortest turn has no axis.
    turnAbout(roll, newHinge, angleAbout(newHinge, flatten(spare.copy(normalize(lower)), newHinge), way));
    pose.rotate(this.middle, turnBetween(swing, lower.applyQuaternion(roll), way).multiply(roll));
    this.measure(pose);
    return lengthOf(played.sub(upper).sub(lower)).value < 1e-4 * reach;
  }

  /**
   * Sets `newHinge` for a limb that points along `way`. Any rule for it must jump at some direction. Going by way of the
   * middle of the range puts that one where no limb can point.
   */
  private carryHinge(pose: SkeletonPose): void {
    normalize(flatten(newHinge.copy(hinge), played));
    if (this.neutral) evenDirection(pose, pose.parents[this.top], this.neutral, space, spare);
    else spare.copy(played);
    newHinge.applyQuaternion(turnBetween(swing, played, spare)).applyQuaternion(turnBetween(swing, spare, way));
    normalize(flatten(newHinge, way));
  }

  private leanToPole(goal: Goal): void {
    normalize(spare.copy(goal.pole).applyMatrix4(space).sub(root)).cross(way);
    // A pole on the limb's own line says nothing.
    if (lengthOf(spare).value < 1e-6) return;
    newHinge.applyQuaternion(turnAbout(swing, way, by(angleAbout(way, newHinge, spare).value * goal.weight)));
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
