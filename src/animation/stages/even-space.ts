import { Matrix4, Vector3 } from 'three';
import type { SkeletonPose } from '../skeleton/pose.js';
import { transformDirection } from '../skeleton/unboxed.js';

const MIRROR = new Vector3(-1, 1, 1);
const inverse = new Matrix4();

/**
 * Writes the matrix from the world to a bone's own space, turned to lie as the world does. Under an uneven scale, what
 * hangs from the bone keeps its lengths and angles there as it turns, and a turn worked out there is one for `rotate`.
 */
export function evenSpace(pose: SkeletonPose, bone: number, target: Matrix4): Matrix4 {
  target.makeRotationFromQuaternion(pose.rotationOf(bone));
  if (pose.isMirrored(bone)) target.scale(MIRROR);
  return target.multiply(inverse.copy(pose.matrixOf(bone)).invert());
}

/** Writes a direction that is given in a bone's own space, as it lies in a `space` from `evenSpace`. */
export function evenDirection(
  pose: SkeletonPose,
  bone: number,
  local: Vector3,
  space: Matrix4,
  target: Vector3,
): Vector3 {
  return transformDirection(transformDirection(target.copy(local), pose.matrixOf(bone)), space);
}
