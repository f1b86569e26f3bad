import { Vector3 } from 'three';
import type { SkeletonPose } from '../skeleton/pose.js';
import type { Skeleton } from '../skeleton/skeleton.js';
import { addScaled, by, distance, dot, lengthOf, normalize, smoothstep } from '../skeleton/unboxed.js';
import type { AimLine } from './aim.js';

/** In arms' lengths from the barrel: a hand that is nearer than the first holds it, and one beyond the second is free. */
const HOLDING = 0.4;
const FREE = 0.8;
/** The greatest turn of the spine, in radians. It lets go over as much again before a target is straight behind. */
const SPINE_RANGE = Math.PI / 3;

const [shoulder, elbow, wrist, way] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];

/** Tells from a humanoid's pose whether what it aims with one hand is held by the other too. */
export class TwoHandedGrip {
  /** From `measure`: 1 if the other hand is on the barrel, and 0 if it is far from it. */
  firmness = 0;
  /** Also from `measure`: the part of the turn onto the target that is within the spine's range. */
  spineShare = 0;
  private readonly hand: number;
  private readonly otherArm: readonly number[];

  constructor({ humanoid }: Skeleton, side: 'left' | 'right') {
    const other = side === 'left' ? 'right' : 'left';
    this.hand = humanoid[`${side}Hand`] as number;
    this.otherArm = (['UpperArm', 'LowerArm', 'Hand'] as const).map((part) => humanoid[`${other}${part}`] as number);
  }

  measure(pose: SkeletonPose, { origin, direction, target }: AimLine): void {
    pose.getWorldPosition(this.otherArm[0], shoulder);
    pose.getWorldPosition(this.otherArm[1], elbow);
    pose.getWorldPosition(this.otherArm[2], wrist);
    const length = distance(shoulder, elbow).value + distance(elbow, wrist).value;
    // The barrel is taken to run for an arm's length from the hand.
    wrist.sub(pose.getWorldPosition(this.hand, way));
    addScaled(wrist, direction, by(-Math.max(0, Math.min(length, dot(wrist, direction).value))));
    this.firmness = smoothstep(by((FREE - lengthOf(wrist).value / length) / (FREE - HOLDING) || 0)).value;
    const cosine = dot(normalize(way.subVectors(target, origin)), direction).value;
    const miss = Math.acos(Math.max(-1, Math.min(1, cosine)));
    this.spineShare = Math.min(1, SPINE_RANGE / miss) * smoothstep(by((Math.PI - miss) / SPINE_RANGE)).value;
  }
}
