import { Matrix4, Quaternion, Vector3 } from 'three';
import type { SkeletonPose } from '../skeleton/pose.js';
import { evenSpace } from './even-space.js';

/** A line that is to pass through a point. All are in world space. */
export class Sight {
  readonly origin = new Vector3();
  readonly direction = new Vector3();
  readonly target = new Vector3();
  /** How much of the turn is made. */
  weight = 0.5;
}

const space = new Matrix4();
const [joint, origin, direction, target] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
const turn = new Quaternion();

/** Turns a bone, by the shortest way, so that a line which it carries passes through the target. */
export function turnOnto(pose: SkeletonPose, bone: number, sight: Sight): void {
  evenSpace(pose, pose.parents[bone], space);
  pose.getWorldPosition(bone, joint).applyMatrix4(space);
  origin.copy(sight.origin).applyMatrix4(space).sub(joint);
  target.copy(sight.target).applyMatrix4(space).sub(joint);
  direction.copy(sight.direction).transformDirection(space);
  // The point of the line that is as far from the joint as the target is. A target that is too near has none.
  const along = origin.dot(direction);
  const distance = Math.sqrt(Math.max(0, along * along - origin.lengthSq() + target.lengthSq())) - along;
  origin.addScaledVector(direction, Math.max(0, distance));
  if (origin.lengthSq() === 0 || target.lengthSq() === 0) return;
  turn.setFromUnitVectors(origin.normalize(), target.normalize());
  const half = Math.acos(Math.min(1, turn.w));
  const share = half > 1e-9 ? Math.sin(half * sight.weight) / Math.sin(half) : sight.weight;
  pose.rotate(bone, turn.set(turn.x * share, turn.y * share, turn.z * share, Math.cos(half * sight.weight)));
}
