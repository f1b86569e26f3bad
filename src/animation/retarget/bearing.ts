// Which way a figure stands and faces within its model.
import { type Bone, Matrix4, Quaternion, Vector3 } from 'three';
import { best } from '../../three/humanoid/joints.js';
import { type Figure, SIDES } from './figure.js';
import { between, type Link, way } from './link.js';

const AXES = [0, 1, 2].flatMap((axis) => [1, -1].map((sign) => new Vector3().setComponent(axis, sign)));

/** The axis of `space` that is nearest to a direction. */
function snap(direction: Vector3, space: Quaternion): Vector3 {
  return best(
    AXES.map((axis) => axis.clone().applyQuaternion(space)),
    (axis) => axis.dot(direction),
  ) as Vector3;
}

/** The turn that takes +Y to `up`, and +X as near to `left` as it can. */
function frameOf(up: Vector3, left: Vector3): Quaternion {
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
function bodyAxes({ bones }: Figure): { up: Vector3; left: Vector3 } {
  return {
    up: between(bones.leftUpperArm, bones.rightUpperArm).sub(between(bones.leftFoot, bones.rightFoot)),
    left: way(bones.rightUpperLeg, bones.leftUpperLeg),
  };
}

/** How far the present pose is from standing straight and square, in radians over several joints. Arms hardly count. */
export function awkwardness(figure: Figure): number {
  const { bones } = figure;
  const { up, left } = bodyAxes(figure);
  const pelvis = between(bones.leftUpperLeg, bones.rightUpperLeg);
  const back = between(bones.leftUpperArm, bones.rightUpperArm).sub(pelvis);
  const offSquare = (direction: Vector3): number => Math.abs(direction.angleTo(left) - Math.PI / 2);
  let sum =
    offSquare(back) +
    offSquare(bones.head.at.clone().sub(pelvis)) +
    way(bones.rightUpperArm, bones.leftUpperArm).angleTo(left);
  sum += back.angleTo(up) + 0.2 * offSquare(between(bones.leftHand, bones.rightHand).sub(pelvis).add(back));
  for (const [side] of SIDES) {
    const knee = bones[`${side}LowerLeg`];
    for (const part of [way(knee, bones[`${side}UpperLeg`]), way(bones[`${side}Foot`], knee)]) {
      sum += 0.5 * part.projectOnPlane(left).angleTo(up);
    }
  }
  return sum;
}

/** A pose more awkward than this was not made to be a rest pose. */
export const POSED = 0.9;

/** Whether the toes point away from where the names say that the body faces. */
function isMirrored(figure: Figure): boolean {
  const { up, left } = bodyAxes(figure);
  const forward = left.cross(up);
  return SIDES.every(([side]) => {
    const toes = figure.bones[`${side}Toes`];
    return toes && way(figure.bones[`${side}Foot`], toes).angleTo(forward) > 2;
  });
}

/** How a figure's neutral pose lies in its model. Both turns take the stage's axes to the model's. */
export interface Bearing {
  /** The way that the neutral pose stands and faces. */
  body: Quaternion;
  /** The way that the model is meant to. They differ if it was saved or caught in the middle of a clip. */
  stage: Quaternion;
  /** What the skeleton hangs from, if the pose has carried the body off. */
  origin?: Link;
}

/** The bearing of a figure that is placed in its model's space. */
export function bearingOf(figure: Figure): Bearing {
  const isNeutral = awkwardness(figure) < POSED;
  if (isNeutral && isMirrored(figure)) figure.swapSides();
  const { bones, hipsInSkin } = figure;
  const { up, left } = bodyAxes(figure);
  const holders = figure.links.filter(
    (link) => link !== bones.hips && bones.hips.isUnder(link) && !(figure.nodes.get(link) as Bone).isBone,
  );
  const spaces = [figure.stage, ...holders];
  const skinSpace = hipsInSkin?.clone().invert().premultiply(bones.hips.turn);
  // A body is never quite straight or square, so the nearest axes of what holds it are a better guide than itself.
  const measured = frameOf(up, left);
  const space = best(spaces, ({ turn }) => -Math.round(10 * squared(measured, turn).angleTo(measured))) as Link;
  const vertical = snap(up, skinSpace ?? space.turn);
  const body = frameOf(isNeutral && vertical.angleTo(up) > 0.35 ? up : vertical, left);
  const stage = squared(body, space.turn);
  const isLevel =
    new Vector3(0, 1, 0).applyQuaternion(body).angleTo(new Vector3(0, 1, 0).applyQuaternion(stage)) < 0.05;
  const asItRests = { body, stage, origin: isLevel ? undefined : space };
  if (!skinSpace || !figure.isPosed) return asItRests;

  const isAligned = ({ turn }: Link): boolean =>
    AXES.every((axis) => {
      const turned = axis.clone().applyQuaternion(skinSpace);
      return snap(turned, turn).angleTo(turned) < 0.002;
    });
  // The top bone has no bind pose of its own. If it is askew to all that hold it, it is posed, and they know better.
  if (spaces.some(isAligned)) return asItRests;
  const origin = best(spaces.reverse(), ({ turn }) => -turn.angleTo(skinSpace)) as Link;
  return { body, stage: skinSpace.invert().premultiply(origin.turn).multiply(body), origin };
}

/** The bearing of a figure that is placed in a frame of a clip, which faces as it did `atRest` if that is known. */
export function bearingInClip(figure: Figure, atRest?: Bearing): Bearing {
  const { up, left } = bodyAxes(figure);
  const vertical = snap(up, new Quaternion());
  const agrees = atRest && new Vector3(0, 1, 0).applyQuaternion(atRest.stage).angleTo(vertical) < 0.1;
  const usual = frameOf(vertical, vertical.x ? new Vector3(0, 0, 1) : new Vector3(1, 0, 0));
  return { body: frameOf(vertical, left), stage: agrees ? atRest.stage : usual, origin: figure.stage };
}
