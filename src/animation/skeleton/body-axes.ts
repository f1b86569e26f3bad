import { Vector3 } from 'three';
import type { Skeleton } from './skeleton.js';

/** The way that a body stands at rest, in its model's space. */
export interface BodyAxes {
  readonly left: Vector3;
  readonly up: Vector3;
  readonly forward: Vector3;
}

/** The axis that a direction lies nearest to, as a new unit vector with its sign. */
export function nearestAxis(direction: Vector3): Vector3 {
  const sizes = direction.toArray().map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  return axis < 0 ? new Vector3() : new Vector3().setComponent(axis, Math.sign(direction.getComponent(axis)));
}

/** A humanoid's axes come from its bones. Any other model is taken to stand along Y and face Z, as glTF asks. */
export function bodyAxes({ rest, humanoid }: Skeleton): BodyAxes {
  const { hips, head, leftFoot, rightFoot, leftToes, rightToes, leftUpperLeg, rightUpperLeg } = humanoid;
  if (hips === undefined)
    return { left: new Vector3(1, 0, 0), up: new Vector3(0, 1, 0), forward: new Vector3(0, 0, 1) };
  const at = (bone = 0): Vector3 => rest.getWorldPosition(bone, new Vector3());
  const ankles = at(leftFoot).lerp(at(rightFoot), 0.5);
  const up = nearestAxis(at(head).sub(ankles));
  const left = at(leftUpperLeg).sub(at(rightUpperLeg)).projectOnPlane(up).normalize();
  const forward = left.clone().cross(up);
  // A negative scale may have put the left side on the right. If so, the toes show it.
  const toes = leftToes && rightToes ? at(leftToes).lerp(at(rightToes), 0.5).sub(ankles) : undefined;
  if (rest.isMirrored(hips) && !(toes && toes.dot(forward) > 0)) forward.negate();
  return { left, up, forward };
}

/** A direction of the rest pose, in the space of one of its bones. */
export function withinBone({ rest }: Skeleton, bone: number, direction: Vector3): Vector3 {
  return direction.clone().transformDirection(rest.matrixOf(bone).clone().invert());
}
