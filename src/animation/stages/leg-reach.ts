import { Vector3 } from 'three';
import type { Leg } from '../skeleton/legs.js';
import type { SkeletonPose } from '../skeleton/pose.js';
import { by, distance, lengthOf, scale } from '../skeleton/unboxed.js';

/** As shares of a straight leg: where the knee starts to resist straightening, and what it never passes. */
const RESISTING = 0.87;
const STRAIGHTEST = 0.995;

const [hip, knee, ankle] = [new Vector3(), new Vector3(), new Vector3()];

/**
 * How far a leg may be stretched. Near its full length, the last centimetre swings the knee through many degrees, and
 * that is seen as a pop. So a leg goes as far as the clips have it freely, and ever more slowly past that.
 */
export class LegReach {
  /** From `measure`: the length from hip to ankle that it takes freely, and what it may gain past that. */
  freeLength = 0;
  extraLength = 0;
  /** For `limit`: how far a foot may rise to stay over its place, rather than be drawn toward the hip. */
  mostRise = 0;

  constructor(private readonly leg: Leg) {}

  /** Takes the leg as the clips have it. */
  measure(pose: SkeletonPose): void {
    pose.getWorldPosition(this.leg.hip, hip);
    pose.getWorldPosition(this.leg.knee, knee);
    pose.getWorldPosition(this.leg.ankle, ankle);
    const straight = distance(hip, knee).value + distance(knee, ankle).value;
    this.freeLength = Math.max(distance(hip, ankle).value, RESISTING * straight);
    this.extraLength = Math.max(1e-9, STRAIGHTEST * straight - this.freeLength);
  }

  /** Brings a place for the ankle within reach of the hip, in a world where Y is up. */
  limit(pose: SkeletonPose, target: Vector3): void {
    const { freeLength, extraLength, mostRise } = this;
    const { x, y, z } = target.sub(pose.getWorldPosition(this.leg.hip, hip));
    const aside = x * x + z * z;
    const excess = Math.sqrt(aside + y * y) - freeLength;
    if (excess > 0) {
      const reach = freeLength + extraLength * (1 - Math.exp(-excess / extraLength));
      const lacking = -y - Math.sqrt(Math.max(reach * reach - aside, 0.2 * reach * reach));
      if (lacking > 0 && mostRise > 0) target.y += mostRise * Math.tanh(lacking / mostRise);
      scale(target, by(Math.min(1, reach / lengthOf(target).value)));
    }
    target.add(hip);
  }
}
