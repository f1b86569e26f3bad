import { Matrix4, Quaternion, Vector3 } from 'three';
import type { SkeletonPose } from '../skeleton/pose.js';
import { addScaled, angleAbout, by, dot, normalize, transformDirection, turnAbout } from '../skeleton/unboxed.js';
import { evenSpace } from './even-space.js';

/** A line that is to pass through a point. All are in world space. */
export class AimLine {
  readonly origin = new Vector3();
  readonly direction = new Vector3();
  readonly target = new Vector3();
  /** How much of the turn is made. */
  weight = 0;
}

const space = new Matrix4();
const [joint, origin, direction, target] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
const turn = new Quaternion();

/** Turns a bone, by the shortest way, so that a line which it carries passes through the target. */
export function turnOnto(pose: SkeletonPose, bone: number, line: AimLine): void {
  evenSpace(pose, pose.parents[bone], space);
  pose.getWorldPosition(bone, joint).applyMatrix4(space);
  origin.copy(line.origin).applyMatrix4(space).sub(joint);
  target.copy(line.target).applyMatrix4(space).sub(joint);
  transformDirection(direction.copy(line.direction), space);
  // The point of the line that is as far from the joint as the target is. A target that is too near has none.
  const along = dot(origin, direction).value;
  const square = along * along - dot(origin, origin).value + dot(target, target).value;
  addScaled(origin, direction, by(Math.max(0, Math.sqrt(Math.max(0, square)) - along)));
  normalize(direction.crossVectors(origin, target));
  pose.rotate(bone, turnAbout(turn, direction, by(angleAbout(direction, origin, target).value * line.weight)));
}
