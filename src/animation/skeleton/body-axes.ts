import { Vector3 } from 'three';
import { type HumanoidIndexes, nearestAxis, type Skeleton } from './skeleton.js';

/** The way that a body stands at rest, in its model's space. */
export interface BodyAxes {
  readonly left: Vector3;
  readonly up: Vector3;
  readonly forward: Vector3;
}

/** A humanoid's axes come from its bones. Any other model is taken to stand along Y and face Z, as glTF asks. */
export function bodyAxes({ rest }: Skeleton, bones: HumanoidIndexes): BodyAxes {
  const { head, leftFoot, rightFoot, leftUpperLeg, rightUpperLeg } = bones;
  const at = (bone = 0): Vector3 => rest.positionOf(bone, new Vector3());
  const up =
    head === undefined ? new Vector3(0, 1, 0) : nearestAxis(at(head).sub(at(leftFoot).lerp(at(rightFoot), 0.5)));
  const left =
    head === undefined ? new Vector3(1, 0, 0) : at(leftUpperLeg).sub(at(rightUpperLeg)).projectOnPlane(up).normalize();
  return { left, up, forward: left.clone().cross(up) };
}
