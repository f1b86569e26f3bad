// Which way a figure stands and faces within its model.
import { Matrix4, Quaternion, Vector3 } from 'three';
import { best } from '../../runtime/best.js';
import { type Figure, SIDES } from './figure.js';

const AXES = [0, 1, 2].flatMap((axis) => [1, -1].map((sign) => new Vector3().setComponent(axis, sign)));

/** The axis of `space` that is nearest to a direction. */
export function snap(direction: Vector3, space: Quaternion): Vector3 {
  return best(
    AXES.map((axis) => axis.clone().applyQuaternion(space)),
    (axis) => axis.dot(direction),
  ) as Vector3;
}

/** The turn that takes +Y to `up`, and +X as near to `left` as it can. */
export function frameOf(up: Vector3, left: Vector3): Quaternion {
  const y = up.clone().normalize();
  const x = left.clone().projectOnPlane(y).normalize();
  return new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(x, y, x.clone().cross(y))).normalize();
}

/** The frame along the axes of `space` that is nearest to a frame. */
function squared(frame: Quaternion, space: Quaternion): Quaternion {
  const up = snap(new Vector3(0, 1, 0).applyQuaternion(frame), space);
  return frameOf(up, snap(new Vector3(1, 0, 0).applyQuaternion(frame).projectOnPlane(up), space));
}

/** From between the feet to between the shoulders, and from the right hip to the left. */
export function bodyAxes(figure: Figure): { up: Vector3; left: Vector3 } {
  return {
    up: figure.middle('UpperArm').sub(figure.middle('Foot')),
    left: figure.way(figure.bones.rightUpperLeg, figure.bones.leftUpperLeg),
  };
}

/** How far the present pose is from standing straight and square, in radians over several joints. Arms hardly count. */
export function awkwardness(figure: Figure): number {
  const { bones } = figure;
  const { up, left } = bodyAxes(figure);
  const pelvis = figure.middle('UpperLeg');
  const back = figure.middle('UpperArm').sub(pelvis);
  const offSquare = (direction: Vector3): number => Math.abs(direction.angleTo(left) - Math.PI / 2);
  let sum =
    offSquare(back) +
    offSquare(figure.at(bones.head).sub(pelvis)) +
    figure.way(bones.rightUpperArm, bones.leftUpperArm).angleTo(left);
  sum += back.angleTo(up) + 0.2 * offSquare(figure.middle('Hand').sub(pelvis).add(back));
  for (const [side] of SIDES) {
    const knee = bones[`${side}LowerLeg`];
    for (const part of [figure.way(knee, bones[`${side}UpperLeg`]), figure.way(bones[`${side}Foot`], knee)]) {
      sum += 0.5 * part.projectOnPlane(left).angleTo(up);
    }
  }
  return sum;
}

/** A pose more awkward than this was not made to be a rest pose. */
export const POSED = 0.9;

/** Whether the toes point away from where the names say that the body faces. */
export function isMirrored(figure: Figure): boolean {
  const { up, left } = bodyAxes(figure);
  const forward = left.cross(up);
  return SIDES.every(([side]) => {
    const toes = figure.bones[`${side}Toes`];
    return toes && figure.way(figure.bones[`${side}Foot`], toes).angleTo(forward) > 2;
  });
}

/** How a figure's neutral pose lies in its model. Both rotations go from standard space (see `Figure`) to the model's. */
export interface Orientation {
  /** The way that the neutral pose stands and faces. */
  body: Quaternion;
  /**
   * The way that the model is meant to stand and face. The two differ if it was saved or caught in the middle of a
   * clip.
   */
  standardAxes: Quaternion;
  /** What the skeleton hangs from, if the pose has carried the body off. */
  origin?: number;
}

/** The orientation of a figure that is placed in its model's space. */
export function orientationOf(figure: Figure): Orientation {
  const isNeutral = awkwardness(figure) < POSED;
  if (isNeutral && isMirrored(figure)) figure.swapSides();
  const { bones, skeleton, pose } = figure;
  const { skin, isPosed } = figure.source;
  const { up, left } = bodyAxes(figure);
  const spaces = [0, ...skeleton.between(0, bones.hips).filter((bone) => !skeleton.isBone[bone])];
  const turnOf = (bone: number): Quaternion => pose.rotationOf(bone);
  const skinSpace = skin?.hipsTurn.clone().invert().premultiply(turnOf(bones.hips));
  // A body is never quite straight or square, so the nearest axes of what holds it are a better guide than itself.
  const measured = frameOf(up, left);
  const space = best(spaces, (each) => -Math.round(10 * squared(measured, turnOf(each)).angleTo(measured))) as number;
  const vertical = snap(up, skinSpace ?? turnOf(space));
  const body = frameOf(isNeutral && vertical.angleTo(up) > 0.35 ? up : vertical, left);
  const standardAxes = squared(body, turnOf(space));
  const isLevel =
    new Vector3(0, 1, 0).applyQuaternion(body).angleTo(new Vector3(0, 1, 0).applyQuaternion(standardAxes)) < 0.05;
  const asItRests = { body, standardAxes, origin: isLevel ? undefined : space };
  if (!skinSpace || !isPosed) return asItRests;

  const isAligned = (holder: number): boolean =>
    AXES.every((axis) => {
      const turned = axis.clone().applyQuaternion(skinSpace);
      return snap(turned, turnOf(holder)).angleTo(turned) < 0.002;
    });
  // The top bone has no bind pose of its own. If it is askew to all that hold it, it is posed, and they know better.
  if (spaces.some(isAligned)) return asItRests;
  const origin = best(spaces.reverse(), (each) => -turnOf(each).angleTo(skinSpace)) as number;
  const asBound = skinSpace.invert().premultiply(turnOf(origin)).multiply(body);
  // A skin may have been bound in axes of its own. If it says otherwise than a body that faces +Z, it is not believed.
  const isUsual = standardAxes.angleTo(new Quaternion()) < 0.01;
  return {
    body,
    standardAxes: isUsual && asBound.angleTo(standardAxes) > Math.PI / 4 ? standardAxes : asBound,
    origin,
  };
}
