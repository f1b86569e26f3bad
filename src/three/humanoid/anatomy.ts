// Names and shape give only a guess. These checks hold for a body in any pose, so a map that fails one is wrong.
import type { RequiredBone } from '../../controller/humanoid-bones.js';
import { quote } from '../../runtime/errors.js';
import { fork, gap, lengthDown, lineage, type NeutralJoint, span } from './joints.js';
import { ARM, LEG, SIDES } from './limbs.js';
import { meaningOf } from './names.js';

/** The bones that the checks look at. */
type Bones = Record<RequiredBone, NeutralJoint>;

/** No bone of a limb is this many times as long as the next, or as its twin on the other side. */
const MAX_RATIO = { next: 5, twin: 2 };

const isUneven = (a: number, b: number, ratio: number): boolean => Math.max(a, b) >= ratio * Math.min(a, b);
const hangsFrom = (joint: NeutralJoint, above: NeutralJoint): boolean => lineage(joint.parent).includes(above);

/** The first way in which a map is no body's, with the bones at fault. Bones that were all `given` are not doubted. */
export function flawOf(body: Bones, given: Record<string, unknown>, near: number): string | undefined {
  const at = (bone: string): NeutralJoint => body[bone as RequiredBone];
  const flaw = (problem: string, ...bones: string[]): string | undefined => {
    if (bones.every((bone) => given[bone])) return;
    return `${problem} (${bones.map((bone) => `${bone} would be ${quote(at(bone).node.name)}`).join(', ')})`;
  };
  // A cartoon may have any build, so that counts only against bones whose names do not vouch for them.
  const oddity = (problem: string, ...bones: string[]): string | undefined =>
    bones.every((bone) => meaningOf(at(bone)).part) ? undefined : flaw(problem, ...bones);
  const flaws: (string | undefined)[] = [];
  const tops = ['head', ...SIDES.flatMap((side) => [side + ARM[0], side + LEG[0]])];
  for (const bone of [...tops, 'spine']) {
    for (const top of tops) {
      if (hangsFrom(at(bone), at(top))) flaws.push(oddity(`its ${bone} hangs from its ${top}`, bone, top));
    }
  }
  const back = lengthDown(body.hips, fork(body.leftUpperArm, body.rightUpperArm)) || lengthDown(body.hips, body.head);
  for (const [limb, parts] of Object.entries({ arm: ARM, leg: LEG })) {
    const [left, right] = SIDES.map((side) => {
      const bones = parts.map((part) => side + part);
      const [upper, lower, end] = bones.map(at);
      if (hangsFrom(upper, lower) || hangsFrom(lower, end))
        flaws.push(flaw(`the joints of its ${side} ${limb} are out of order`, ...bones));
      // A foot that hangs from the root may have been left anywhere.
      if (hangsFrom(end, lower) && isUneven(gap(upper, lower), gap(lower, end), MAX_RATIO.next))
        flaws.push(oddity(`its ${side} ${limb} does not bend near its middle`, ...bones));
      // By shape alone, two fingers or two locks of hair can pass for limbs.
      if (!meaningOf(lower).part && gap(upper, lower) + gap(lower, end) < 0.4 * back)
        flaws.push(flaw(`its ${side} ${limb} is too short for its back`, ...bones));
      return { bones, upper, length: gap(upper, lower) };
    });
    if (isUneven(left.length, right.length, MAX_RATIO.twin))
      flaws.push(oddity(`its ${limb}s differ in length`, ...left.bones.slice(0, 2), ...right.bones.slice(0, 2)));
    if (gap(left.upper, right.upper) <= near)
      flaws.push(oddity(`its ${limb}s start at the same point`, left.bones[0], right.bones[0]));
  }

  const { leftUpperArm, rightUpperArm, leftUpperLeg, rightUpperLeg } = body;
  const [shoulders, hips] = [span(rightUpperArm, leftUpperArm), span(rightUpperLeg, leftUpperLeg)];
  if (shoulders.angleTo(hips) > 2.8)
    flaws.push(flaw('its left arm is on the side of its right leg', 'leftUpperArm', 'leftUpperLeg'));
  return flaws.find(Boolean);
}
