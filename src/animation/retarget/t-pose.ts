// Rigs agree on nothing but what a T pose looks like. So each bone's turn in that pose is worked out, and a clip is
// carried over as every bone's turn away from it.
import { MathUtils, Quaternion, Vector3 } from 'three';
import { best } from '../../three/humanoid/joints.js';
import { type Figure, SIDES } from './figure.js';
import { between, type Link, way } from './link.js';

/** The fingers, from the thumb outwards, with their joints. */
export const FINGERS = [
  ['ThumbMetacarpal', 'ThumbProximal', 'ThumbDistal'],
  ...(['Index', 'Middle', 'Ring', 'Little'] as const).map(
    (finger) => [`${finger}Proximal`, `${finger}Intermediate`, `${finger}Distal`] as const,
  ),
] as const;

const [X, Y, Z] = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
/** From the ankle to the toes of a foot that is flat on the ground. */
const FLAT_FOOT = new Vector3(0, -0.55, 0.83).normalize();

/** `fix`, and then the least turn that makes `direction` point at `goal`. */
function aimed(fix: Quaternion, direction: Vector3, goal: Vector3): Quaternion {
  if (!direction.lengthSq()) return fix.clone();
  const from = direction.clone().applyQuaternion(fix).normalize();
  return new Quaternion().setFromUnitVectors(from, goal.clone().normalize()).multiply(fix);
}

/** The angle about `axis` that takes `direction`, once turned by `fix`, toward `goal`. */
function angleAbout(axis: Vector3, fix: Quaternion, direction: Vector3, goal: Vector3): number {
  const from = direction.clone().applyQuaternion(fix).projectOnPlane(axis);
  return Math.atan2(from.clone().cross(goal).dot(axis), from.dot(goal));
}

function rolled(fix: Quaternion, axis: Vector3, angle: number): Quaternion {
  return new Quaternion().setFromAxisAngle(axis, angle).multiply(fix);
}

/** The turns that straighten a limb along `goal`, such that its joint bends toward `bend`. */
function straighten(fix: Quaternion, [upper, lower, end]: Link[], goal: Vector3, bend: Vector3): Quaternion[] {
  const [first, second] = [way(upper, lower), way(lower, end)];
  const swung = aimed(fix, first, goal);
  const roll = angleAbout(goal, swung, second, bend);
  // A joint that is nearly straight does not show which way it bends, and a slight bend the wrong way is only style.
  const trust =
    Math.abs(roll) < 1
      ? MathUtils.smoothstep(first.angleTo(second), 0.2, 0.45)
      : MathUtils.smoothstep(first.angleTo(second), 0.9, 1.2);
  const top = rolled(swung, goal, trust * roll);
  return [top, aimed(top, second, goal)];
}

/** Sets every link's `zero`, from a figure that is placed on the stage in its neutral pose. */
export function findTPose(figure: Figure): void {
  const { bones } = figure;
  const fixes = new Map<Link | undefined, Quaternion>();
  const level = aimed(new Quaternion(), way(bones.rightUpperLeg, bones.leftUpperLeg), X);
  fixes.set(bones.hips, level);
  const chest = fixBack(figure, level, fixes);
  for (const [side, sign] of SIDES) {
    const out = new Vector3(sign, 0, 0);
    const arm = [bones[`${side}UpperArm`], bones[`${side}LowerArm`], bones[`${side}Hand`]];
    const leg = [bones[`${side}UpperLeg`], bones[`${side}LowerLeg`], bones[`${side}Foot`]];
    const [upper, lower] = straighten(chest, arm, out, Z);
    const [thigh, shin] = straighten(level, leg, Y.clone().negate(), Z.clone().negate());
    fixes
      .set(bones[`${side}Shoulder`], chest)
      .set(arm[0], upper)
      .set(arm[1], lower)
      .set(leg[0], thigh)
      .set(leg[1], shin);
    const fingers = FINGERS.map((joints) => joints.map((joint) => bones[`${side}${joint}`]).filter((link) => !!link));
    fixHand(figure, arm[2], fingers, out, lower, fixes);
    const toes = bones[`${side}Toes`] ?? figure.below(leg[2]).find((link) => way(leg[2], link).lengthSq());
    fixes.set(leg[2], fixFoot(toes && way(leg[2], toes), shin));
  }
  for (const link of figure.links) {
    const fix = fixes.get(link) ?? fixes.get(link.parent) ?? new Quaternion();
    fixes.set(link, fix);
    link.zero.multiplyQuaternions(fix, link.turn).normalize();
  }
}

/** Undoes a stoop or a twist of the back, and returns the chest's fix. The back's own curve is the rig's, and stays. */
function fixBack(figure: Figure, level: Quaternion, fixes: Map<Link | undefined, Quaternion>): Quaternion {
  const { bones } = figure;
  const rise = between(bones.leftUpperArm, bones.rightUpperArm).sub(between(bones.leftUpperLeg, bones.rightUpperLeg));
  const lean = rise.clone().applyQuaternion(level).angleTo(Y);
  const upright = level.clone().slerp(aimed(level, rise, Y), MathUtils.smoothstep(lean, 0.15, 0.3));
  const chest = aimed(upright, way(bones.rightUpperArm, bones.leftUpperArm), X);
  const { back } = figure.column();
  for (const [index, link] of back.entries()) fixes.set(link, upright.clone().slerp(chest, (index + 1) / back.length));
  fixes.set(bones.head, chest);
  return chest;
}

/** Holds a hand straight out with its palm down, and its fingers straight. */
function fixHand(
  figure: Figure,
  hand: Link,
  fingers: Link[][],
  out: Vector3,
  arm: Quaternion,
  fixes: Map<Link | undefined, Quaternion>,
): void {
  const knuckles = fingers.slice(1).flatMap((finger) => finger.slice(0, 1));
  const lead =
    fingers[2][0] ?? (knuckles.length ? { at: between(knuckles[0], knuckles[knuckles.length - 1]) } : undefined);
  let palm = arm;
  if (lead) {
    const direction = lead.at.clone().sub(hand.at);
    // One finger may be a mitten's middle or a hand's edge, so only a clear bend is undone.
    const trust = fingers[2][0]
      ? 1
      : MathUtils.smoothstep(direction.clone().applyQuaternion(arm).angleTo(out), 0.3, 0.5);
    palm = arm.clone().slerp(aimed(arm, direction, out), trust);
  }
  if (knuckles.length > 1) {
    palm = rolled(palm, out, angleAbout(out, palm, way(knuckles[knuckles.length - 1], knuckles[0]), Z));
  } else if (fingers[0].length) {
    // A thumb lies ahead of the palm and somewhat below it, by an angle that differs from hand to hand.
    const roll = angleAbout(out, palm, way(hand, fingers[0][fingers[0].length - 1]), new Vector3(0, -0.5, 0.87));
    palm = rolled(palm, out, roll * MathUtils.smoothstep(Math.abs(roll), 0.6, 1));
  }
  fixes.set(hand, palm);
  fingers.forEach((finger, index) => {
    const goal = index ? out : new Vector3(out.x * 0.75, -0.38, 0.54);
    let fix = palm;
    finger.forEach((link, joint) => {
      const next =
        finger[joint + 1] ??
        figure.below(link).find((tip) => way(link, tip).length() > 0.1 * way(link.parent, link).length());
      if (next) fix = aimed(fix, way(link, next), goal);
      fixes.set(link, fix);
    });
  });
}

/** Stands a foot flat and points it ahead. It is flat already, or else is square to its shin. */
function fixFoot(toes: Vector3 | undefined, shin: Quaternion): Quaternion {
  const flat = new Quaternion();
  if (!toes) return shin.angleTo(flat) < 0.25 ? flat : shin;
  const error = (fix: Quaternion): number => toes.clone().applyQuaternion(fix).angleTo(FLAT_FOOT);
  const fix = shin.angleTo(flat) < 0.2 ? flat : (best([flat, shin], (each) => -error(each)) as Quaternion);
  const ahead = rolled(fix, Y, angleAbout(Y, fix, toes, Z));
  // Heels may be high, but toes that point up, or straight down, belong to a pose.
  const pitch = toes.clone().applyQuaternion(fix).angleTo(Y);
  return pitch < 1.45 || pitch > 2.85 || error(fix) > 1.4 ? aimed(fix, toes, FLAT_FOOT) : ahead;
}
