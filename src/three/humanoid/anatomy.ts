// Names and shape give only a guess. These checks hold for any body in any pose, so a map that fails one is wrong.
import type { Vector3 } from 'three';
import type { RequiredBone } from '../../controller/humanoid-bones.js';
import { quote } from '../../runtime/errors.js';
import { gap, type Joint, lengthDown, lineage, middle, span } from './joints.js';
import { ARM, LEG, SIDES } from './limbs.js';
import { meaningOf } from './names.js';
import { leftOf, type Pair } from './shape.js';

/** The bones that the checks look at. */
type Bones = Record<RequiredBone, Joint> & { leftToes?: Joint };

/** No bone of a limb is this many times as long as the next, or as its twin on the other side. */
const MAX_RATIO = { next: 5, twin: 2 };

const isUneven = (a: number, b: number, ratio: number): boolean => Math.max(a, b) >= ratio * Math.min(a, b);
const hangsFrom = (joint: Joint, above: Joint): boolean => lineage(joint.parent).includes(above);

/** Whether a body's knees and ankles bend the wrong way, if its left is where the map says. */
function facesBackward(body: Bones, up: Vector3): boolean {
  // A negative scale puts the left side on the right, and does no harm.
  if (body.hips.matrix.determinant() < 0 || !body.leftToes) return false;
  const legs = SIDES.map((side) => LEG.map((part) => body[(side + part) as RequiredBone])) as Pair;
  // A BVH file's zero pose may be one that no body could hold, and then it shows nothing.
  const isUpright = legs.every(([hip, , foot]) => span(foot, hip).angleTo(up) < 0.5);
  return isUpright && leftOf(legs, up).dot(span(legs[1][0], legs[0][0]).normalize()) < -1;
}

/** The first way in which a map is no body's, with the bones at fault. Bones that were all `given` are not doubted. */
export function flawOf(body: Bones, given: Record<string, unknown>, near: number): string | undefined {
  const at = (bone: string): Joint => body[bone as RequiredBone];
  const flaw = (problem: string, ...bones: string[]): string | undefined => {
    if (bones.every((bone) => given[bone])) return;
    return `${problem} (${bones.map((bone) => `${bone} would be ${quote(at(bone).node.name)}`).join(', ')})`;
  };
  const flaws: (string | undefined)[] = [];
  const tops = ['head', ...SIDES.flatMap((side) => [side + ARM[0], side + LEG[0]])];
  for (const bone of [...tops, 'spine']) {
    for (const top of tops) {
      if (hangsFrom(at(bone), at(top))) flaws.push(flaw(`its ${bone} hangs from its ${top}`, bone, top));
    }
  }
  for (const [limb, parts] of Object.entries({ arm: ARM, leg: LEG })) {
    const [left, right] = SIDES.map((side) => {
      const bones = parts.map((part) => side + part);
      const [upper, lower, end] = bones.map(at);
      if (hangsFrom(upper, lower) || hangsFrom(lower, end))
        flaws.push(flaw(`the joints of its ${side} ${limb} are out of order`, ...bones));
      // A foot that hangs from the root may have been left anywhere.
      if (hangsFrom(end, lower) && isUneven(gap(upper, lower), gap(lower, end), MAX_RATIO.next))
        flaws.push(flaw(`its ${side} ${limb} does not bend near its middle`, ...bones));
      // By shape alone, two fingers or two locks of hair can pass for limbs.
      if (!meaningOf(lower).part && gap(upper, lower) + gap(lower, end) < 0.3 * lengthDown(body.hips, body.head))
        flaws.push(flaw(`its ${side} ${limb} is too short for its back`, ...bones));
      return { bones, upper, length: gap(upper, lower) };
    });
    if (isUneven(left.length, right.length, MAX_RATIO.twin))
      flaws.push(flaw(`its ${limb}s differ in length`, ...left.bones.slice(0, 2), ...right.bones.slice(0, 2)));
    if (gap(left.upper, right.upper) <= near)
      flaws.push(flaw(`its ${limb}s start at the same point`, left.bones[0], right.bones[0]));
  }

  const { leftUpperArm, rightUpperArm, leftUpperLeg, rightUpperLeg } = body;
  const up = middle(leftUpperArm, rightUpperArm).sub(middle(leftUpperLeg, rightUpperLeg));
  const [shoulders, hips] = [span(rightUpperArm, leftUpperArm), span(rightUpperLeg, leftUpperLeg)];
  if (shoulders.angleTo(hips) > 2.8)
    flaws.push(flaw('its left arm is on the side of its right leg', 'leftUpperArm', 'leftUpperLeg'));
  else if (shoulders.angleTo(hips) < 0.5 && facesBackward(body, up))
    flaws.push(flaw('its toes show that its left and right are swapped', 'leftUpperLeg', 'rightUpperLeg'));
  return flaws.find(Boolean);
}
