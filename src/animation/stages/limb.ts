import { Quaternion, Vector3 } from 'three';
import type { EditedPose } from '../skeleton/pose.js';
import type { Skeleton } from '../skeleton/skeleton.js';

/** Below this sine of its bend, a limb is too straight to show which way it bends. */
const STRAIGHT = 0.3;

const vectors = Array.from({ length: 10 }, () => new Vector3());
const [root, upper, lower, played, way, hinge, newHinge, newUpper, spare, other] = vectors;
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
  /** At rest, in the model's space. */
  readonly length: number;
  /** The axis that it bends about, in the upper bone's space. */
  private readonly hinge: Vector3;
  /** The middle of its range, in the space of the bone that it hangs from. */
  private readonly neutral: Vector3 | undefined;

  constructor(
    { rest, parents }: Skeleton,
    readonly top: number,
    readonly middle: number,
    readonly end: number,
    /** At rest and in the model's space: the way that the elbow or knee points, and the middle of the limb's range. */
    joint: Vector3,
    neutral: Vector3 | undefined,
  ) {
    this.measure(rest);
    this.length = upper.length() + lower.length();
    this.hinge = new Vector3().crossVectors(upper.normalize(), lower.normalize());
    if (this.hinge.length() < STRAIGHT) this.hinge.crossVectors(joint, upper);
    if (this.hinge.length() < 1e-6) this.hinge.set(upper.y - upper.z, upper.z + upper.x, -upper.x - upper.y);
    this.hinge.normalize().applyQuaternion(rest.rotationOf(top).clone().conjugate());
    this.neutral = neutral?.clone().normalize().applyQuaternion(rest.rotationOf(parents[top]).clone().conjugate());
  }

  solve(pose: EditedPose, goal: Goal): void {
    this.measure(pose);
    const near = upper.length();
    const far = lower.length();
    if (near === 0 || far === 0) return;
    played.addVectors(upper, lower);
    way.subVectors(goal.target, root).lerp(played, 1 - goal.weight);
    const distance = Math.max(Math.abs(near - far), 1e-6 * near, Math.min(near + far, way.length()));
    if (played.lengthSq() === 0) played.copy(upper);
    if (way.lengthSq() === 0) way.copy(played);
    played.normalize();
    way.normalize();
    hinge.crossVectors(upper.normalize(), lower.normalize());
    spare.copy(this.hinge).applyQuaternion(pose.rotationOf(this.top));
    hinge
      .addScaledVector(spare, Math.max(1e-9, STRAIGHT - hinge.length()))
      .projectOnPlane(upper)
      .normalize();
    this.carryHinge(pose, goal);

    const cosine = Math.max(-1, Math.min(1, (near * near + distance * distance - far * far) / (2 * near * distance)));
    newUpper
      .crossVectors(way, newHinge)
      .multiplyScalar(Math.sqrt(1 - cosine * cosine))
      .addScaledVector(way, cosine);
    // The upper bone rolls to keep the joint a hinge, so that the elbow never bends sideways.
    swing.setFromUnitVectors(upper, newUpper);
    roll.setFromAxisAngle(newUpper, angleAbout(newUpper, hinge.applyQuaternion(swing), newHinge));
    pose.turn(this.top, roll.multiply(swing));
    this.measure(pose);
    way.multiplyScalar(distance).sub(upper).normalize();
    // Most of the way about the hinge itself: between opposite directions, the shortest turn has no axis.
    spare.copy(lower.normalize()).projectOnPlane(newHinge);
    roll.setFromAxisAngle(newHinge, angleAbout(newHinge, spare, way));
    pose.turn(this.middle, swing.setFromUnitVectors(lower.applyQuaternion(roll), way).multiply(roll));
  }

  /**
   * Sets `newHinge` for a limb that points along `way`. Any rule for it must jump at some direction. Going by way of the
   * middle of the range puts that one where no limb can point.
   */
  private carryHinge(pose: EditedPose, goal: Goal): void {
    newHinge.copy(hinge).projectOnPlane(played).normalize();
    if (this.neutral) spare.copy(this.neutral).applyQuaternion(pose.rotationOf(pose.parents[this.top]));
    else spare.copy(played);
    newHinge
      .applyQuaternion(swing.setFromUnitVectors(played, spare))
      .applyQuaternion(swing.setFromUnitVectors(spare, way));
    newHinge.projectOnPlane(way).normalize();
    if (!goal.hasPole) return;
    spare.subVectors(goal.pole, root).normalize().cross(way);
    // A pole on the limb's own line says nothing.
    if (spare.lengthSq() > 1e-12) newHinge.applyAxisAngle(way, angleAbout(way, newHinge, spare) * goal.weight);
  }

  private measure(pose: Skeleton['rest']): void {
    pose.positionOf(this.top, root);
    pose.positionOf(this.end, lower).sub(pose.positionOf(this.middle, upper));
    upper.sub(root);
  }
}
