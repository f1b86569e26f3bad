// Rigs agree on nothing but what a T pose looks like. So each bone's turn in that pose is worked out, and a clip is
// carried over as every bone's turn away from it.
import { MathUtils, Quaternion, Vector3 } from 'three';
import { best } from '../../runtime/best.js';
import { columnOf } from '../skeleton/loose-bones.js';
import { angleAbout } from '../skeleton/unboxed.js';
import { type Figure, SIDES } from './figure.js';

/** The fingers, from the thumb outwards, with their joints. */
export const FINGERS = [
  ['ThumbMetacarpal', 'ThumbProximal', 'ThumbDistal'],
  ...(['Index', 'Middle', 'Ring', 'Little'] as const).map(
    (finger) => [`${finger}Proximal`, `${finger}Intermediate`, `${finger}Distal`] as const,
  ),
] as const;

const [X, Y, Z] = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
/** From the ankle to the toes of a foot that is flat on the ground. */
export const FLAT_FOOT = new Vector3(0, -0.55, 0.83).normalize();

/** Where a thumb points in a T pose, on the side whose X has this sign. */
export const thumbWay = (sign: number): Vector3 => new Vector3(sign * 0.75, -0.38, 0.54);

/** `fix`, and then the least turn that makes `direction` point at `goal`. */
function aimed(fix: Quaternion, direction: Vector3, goal: Vector3): Quaternion {
  if (!direction.lengthSq()) return fix.clone();
  const from = direction.clone().applyQuaternion(fix).normalize();
  return new Quaternion().setFromUnitVectors(from, goal.clone().normalize()).multiply(fix);
}

/** The angle about `axis` that takes `direction`, once turned by `fix`, toward `goal`. */
function rollToward(axis: Vector3, fix: Quaternion, direction: Vector3, goal: Vector3): number {
  const from = direction.clone().applyQuaternion(fix).projectOnPlane(axis);
  return angleAbout(axis, from, goal).value;
}

function rolled(fix: Quaternion, axis: Vector3, angle: number): Quaternion {
  return new Quaternion().setFromAxisAngle(axis, angle).multiply(fix);
}

/** The turns that straighten a limb along `goal`, such that its joint bends toward `bend`. */
function straighten(
  figure: Figure,
  fix: Quaternion,
  [upper, lower, end]: number[],
  goal: Vector3,
  bend: Vector3,
): Quaternion[] {
  const [first, second] = [figure.way(upper, lower), figure.way(lower, end)];
  const swung = aimed(fix, first, goal);
  const roll = rollToward(goal, swung, second, bend);
  // A joint that is nearly straight does not show which way it bends, and a slight bend the wrong way is only style.
  const trust =
    Math.abs(roll) < 1
      ? MathUtils.smoothstep(first.angleTo(second), 0.2, 0.45)
      : MathUtils.smoothstep(first.angleTo(second), 0.9, 1.2);
  const top = rolled(swung, goal, trust * roll);
  return [top, aimed(top, second, goal)];
}

/** Every bone's rotation in a T pose, from a figure that is in standard space and in its neutral pose. */
export function findTPose(figure: Figure): Quaternion[] {
  const { bones } = figure;
  const fixes = new Map<number | undefined, Quaternion>();
  const level = aimed(new Quaternion(), figure.way(bones.rightUpperLeg, bones.leftUpperLeg), X);
  fixes.set(bones.hips, level);
  const chest = fixBack(figure, level, fixes);
  for (const [side, sign] of SIDES) {
    const out = new Vector3(sign, 0, 0);
    const arm = [bones[`${side}UpperArm`], bones[`${side}LowerArm`], bones[`${side}Hand`]];
    const leg = [bones[`${side}UpperLeg`], bones[`${side}LowerLeg`], bones[`${side}Foot`]];
    const [upper, lower] = straighten(figure, chest, arm, out, Z);
    const [thigh, shin] = straighten(figure, level, leg, Y.clone().negate(), Z.clone().negate());
    fixes
      .set(bones[`${side}Shoulder`], chest)
      .set(arm[0], upper)
      .set(arm[1], lower)
      .set(leg[0], thigh)
      .set(leg[1], shin);
    const fingers = FINGERS.map((joints) =>
      joints.map((joint) => bones[`${side}${joint}`]).filter((bone) => bone !== undefined),
    );
    fixHand(figure, arm[2], fingers, out, lower, fixes);
    const toes =
      bones[`${side}Toes`] ?? figure.skeleton.below(leg[2]).find((bone) => figure.way(leg[2], bone).lengthSq());
    fixes.set(leg[2], fixFoot(toes ? figure.way(leg[2], toes) : undefined, shin));
  }
  return Array.from(figure.skeleton.parents, (parent, bone) => {
    const fix = fixes.get(bone) ?? fixes.get(parent) ?? new Quaternion();
    fixes.set(bone, fix);
    return fix.clone().multiply(figure.pose.rotationOf(bone)).normalize();
  });
}

/** Undoes a stoop or a twist of the back, and returns the chest's fix. The back's own curve is the rig's, and stays. */
function fixBack(figure: Figure, level: Quaternion, fixes: Map<number | undefined, Quaternion>): Quaternion {
  const { bones } = figure;
  const rise = figure.middle('UpperArm').sub(figure.middle('UpperLeg'));
  const lean = rise.clone().applyQuaternion(level).angleTo(Y);
  const upright = level.clone().slerp(aimed(level, rise, Y), MathUtils.smoothstep(lean, 0.15, 0.3));
  const chest = aimed(upright, figure.way(bones.rightUpperArm, bones.leftUpperArm), X);
  const { back } = columnOf(figure.skeleton, bones);
  for (const [index, bone] of back.entries()) fixes.set(bone, upright.clone().slerp(chest, (index + 1) / back.length));
  fixes.set(bones.head, chest);
  return chest;
}

/** Holds a hand straight out with its palm down, and its fingers straight. */
function fixHand(
  figure: Figure,
  hand: number,
  fingers: number[][],
  out: Vector3,
  arm: Quaternion,
  fixes: Map<number | undefined, Quaternion>,
): void {
  const knuckles = fingers.slice(1).flatMap((finger) => finger.slice(0, 1));
  const [first, last] = fingers[2][0] ? [fingers[2][0], fingers[2][0]] : [knuckles[0], knuckles[knuckles.length - 1]];
  let palm = arm;
  if (first) {
    const direction = figure.way(hand, first).lerp(figure.way(hand, last), 0.5);
    // One finger may be a mitten's middle or a hand's edge, so only a clear bend is undone.
    const trust = fingers[2][0]
      ? 1
      : MathUtils.smoothstep(direction.clone().applyQuaternion(arm).angleTo(out), 0.3, 0.5);
    palm = arm.clone().slerp(aimed(arm, direction, out), trust);
  }
  if (knuckles.length > 1) {
    palm = rolled(palm, out, rollToward(out, palm, figure.way(knuckles[knuckles.length - 1], knuckles[0]), Z));
  } else if (fingers[0].length) {
    // A thumb lies ahead of the palm and somewhat below it, by an angle that differs from hand to hand.
    const roll = rollToward(out, palm, figure.way(hand, fingers[0][fingers[0].length - 1]), new Vector3(0, -0.5, 0.87));
    palm = rolled(palm, out, roll * MathUtils.smoothstep(Math.abs(roll), 0.6, 1));
  }
  fixes.set(hand, palm);
  fingers.forEach((finger, index) => {
    const goal = index ? out : thumbWay(out.x);
    let fix = palm;
    finger.forEach((bone, joint) => {
      const next =
        finger[joint + 1] ??
        figure.skeleton
          .below(bone)
          .find(
            (tip) => figure.way(bone, tip).length() > 0.1 * figure.way(figure.skeleton.parents[bone], bone).length(),
          );
      if (next) fix = aimed(fix, figure.way(bone, next), goal);
      fixes.set(bone, fix);
    });
  });
}

/** Stands a foot flat and points it ahead. It is flat already, or else is square to its shin. */
function fixFoot(toes: Vector3 | undefined, shin: Quaternion): Quaternion {
  const flat = new Quaternion();
  if (!toes) return shin.angleTo(flat) < 0.25 ? flat : shin;
  const error = (fix: Quaternion): number => toes.clone().applyQuaternion(fix).angleTo(FLAT_FOOT);
  const fix = shin.angleTo(flat) < 0.2 ? flat : (best([flat, shin], (each) => -error(each)) as Quaternion);
  const ahead = rolled(fix, Y, rollToward(Y, fix, toes, Z));
  // Heels may be high, but toes that point up, or straight down, belong to a pose.
  const pitch = toes.clone().applyQuaternion(fix).angleTo(Y);
  return pitch < 1.45 || pitch > 2.85 || error(fix) > 1.4 ? aimed(fix, toes, FLAT_FOOT) : ahead;
}
