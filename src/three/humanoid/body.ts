import { Box3, Vector3 } from 'three';
import { HUMANOID_BONES, type HumanoidBone } from '../../controller/humanoid-bones.js';
import { fingersOf } from './fingers.js';
import { headByShape } from './head.js';
import { below, best, gap, type Joint, lineage, middle, span, tipOf } from './joints.js';
import { type Limb, meaningOf, named, namedLimb, type Side, wordsOf } from './names.js';
import { facing, fork, limbsByShape, type Pair } from './shape.js';

/** The bones that every humanoid has. */
export type RequiredBone =
  'hips' | 'spine' | 'head' | `${Side}${'UpperArm' | 'LowerArm' | 'Hand' | 'UpperLeg' | 'LowerLeg' | 'Foot'}`;

/** Matches a `RequiredBone`. */
export const REQUIRED = /^(hips|spine|head)$|(Arm|Hand|Leg|Foot)$/;

/** The joints found for humanoid bones. */
export type Body = { [bone in RequiredBone]: Joint } & { [bone in HumanoidBone]?: Joint };

/** The joints that are known beforehand, with `null` for a bone that is known to be absent. */
export type Given = { [bone in HumanoidBone]?: Joint | null };

const SIDES = ['left', 'right'] as const;
const LEG = ['UpperLeg', 'LowerLeg', 'Foot'];
const ARM = ['UpperArm', 'LowerArm', 'Hand'];

/** Finds what `given` leaves open: by names where they tell, and by shape where not. Or says why it cannot. */
export function findBody(joints: Joint[], given: Given): Body | string {
  if (joints.length < 15) return joints.length < 2 ? 'it has no skeleton' : `it has only ${joints.length - 1} bones`;
  const known = given as Record<string, Joint | undefined>;
  const near =
    1e-3 *
    new Box3()
      .setFromPoints(joints.map(({ at }) => at))
      .getSize(new Vector3())
      .length();
  const corrected = (limb: Limb | undefined, side: string, bones: string[]): Limb =>
    bones.map((bone, index) => known[side + bone] ?? limb?.[index]) as Limb;
  const byName = (bones: string[]): Pair | undefined => {
    const pair = SIDES.map((side) => corrected(namedLimb(joints, side, bones === ARM), side, bones)) as Pair;
    return pair.flat().every(Boolean) ? pair : undefined;
  };

  let [namedLegs, namedArms] = [byName(LEG), byName(ARM)];
  let limbs = namedLegs && namedArms ? [namedLegs, namedArms] : limbsByShape(joints, near, namedLegs, namedArms);
  const lacking = namedLegs ? 'arms' : namedArms ? 'legs' : 'arms and of legs';
  if (!limbs) {
    // The names may have misled: an animal's front legs are called legs too.
    limbs = limbsByShape(joints, near);
    namedLegs = namedArms = undefined;
  }
  if (!limbs) return `no pair of ${lacking} was found`;
  if (meaningOf(limbs[1][0][2]).part === 'lowerArm') return 'it has no hands';
  const [pelvis, shoulders] = limbs.map(([a, b]) => middle(a[0], b[0]));
  const up = shoulders.clone().sub(pelvis);
  const [down, reach] = limbs.map(([a, b]) => span(a[0], tipOf(a[2])).lerp(span(b[0], tipOf(b[2])), 0.5));
  const belly = down.clone().projectOnPlane(up);
  // Someone who sits with arms held out has this shape too, but not a level back over upright legs.
  const isLevel = Math.abs(down.y) > Math.abs(up.y) || !namedArms;
  if (!given.hips && isLevel && belly.length() > 0.75 * down.length() && reach.dot(belly) > 0.6 * belly.lengthSq()) {
    return 'it stands on four legs';
  }

  const sure = namedLegs ?? namedArms;
  const left = sure ? span(sure[1][0], sure[0][0]) : up.clone().cross(facing(limbs[0], up));
  const [legs, arms] = limbs.map((pair, index) => {
    const sides = pair.map(
      (limb) =>
        known[`left${[LEG, ARM][index][0]}`] === limb[0] ||
        limb.some((joint) => meaningOf(joint).side === 'left' && !sure),
    );
    const isSwapped =
      pair !== namedLegs &&
      pair !== namedArms &&
      (sides[0] === sides[1] ? span(pair[1][0], pair[0][0]).dot(left) < 0 : sides[1]);
    return SIDES.map((side, at) => corrected(pair[isSwapped ? 1 - at : at], side, [LEG, ARM][index])) as Pair;
  });

  const chest = fork(arms[0][0], arms[1][0]);
  const head =
    given.head ??
    named(below(chest), 'head') ??
    named(joints, 'head') ??
    headByShape(joints[0].node, chest, shoulders, up, near, below(legs[0][2]).length > 1);
  if (!head) return 'no head was found';
  const column = lineage(head).reverse();
  // The legs may hang from the spine's first bone (3ds Max), or from a root on the ground (Rigify).
  let base = column.indexOf(fork(fork(legs[0][0], legs[1][0]), head));
  const offset = (index: number): number => column[index].at.distanceTo(pelvis);
  const nearest = column.indexOf(best(column.slice(base), (joint) => -joint.at.distanceTo(pelvis)) as Joint);
  if (offset(base) > 0.5 * down.length() + offset(nearest)) base = nearest;
  const hips =
    given.hips ??
    named(
      column
        .slice(0, base + 1)
        .filter((joint) => gap(joint, column[base]) < 0.5 * down.length())
        .reverse(),
      'hips',
    ) ??
    column[base];
  const trunk = column.slice(Math.max(base, column.indexOf(hips)) + 1, -1);
  const neck =
    given.neck ??
    named(trunk, 'neck') ??
    trunk.find((joint, index) =>
      trunk.includes(chest) ? trunk[index - 1] === chest : index && joint.at.clone().sub(shoulders).dot(up) > -near,
    );
  const back = neck && trunk.includes(neck) ? trunk.slice(0, trunk.indexOf(neck)) : trunk;
  const spine = given.spine ?? back[0] ?? (column[base] === hips ? undefined : column[base]);
  if (!spine) return 'it has no spine between the hips and the head';

  const face = below(head);
  const body: Record<string, Joint | undefined> = {
    hips,
    spine,
    chest: back[Math.max(1, Math.floor((back.length - 1) / 2))],
    upperChest: back.length > 2 ? back.at(-1) : undefined,
    neck,
    head,
    jaw: named(face, 'jaw'),
  };
  SIDES.forEach((side, at) => {
    const [arm, leg] = [arms[at], legs[at]];
    for (let index = 0; index < 3; index++) {
      body[side + ARM[index]] = arm[index];
      body[side + LEG[index]] = leg[index];
    }
    const collar = lineage(arm[0].parent)
      .filter((joint) => !column.includes(joint))
      .reverse();
    const loose = trunk.includes(chest) ? collar : joints;
    body[`${side}Shoulder`] =
      named(loose, 'collar', side) ??
      named(loose, 'shoulder', side) ??
      collar.find((joint) => gap(joint, arm[0]) > near);
    const ahead = leg[2].children.filter(
      (joint) => gap(joint, leg[2]) > near && !/ (heel|end|endsite|nub|ik) /.test(wordsOf(joint)),
    );
    body[`${side}Toes`] = named(below(leg[2]), 'toes') ?? best(ahead, (joint) => gap(joint, leg[2]));
    body[`${side}Eye`] = named(face, 'eye', side);
    for (const [bone, joint] of fingersOf(arm[2], near)) body[side + bone] = joint;
  });
  // A joint plays one part. What was given comes first, and then the limbs, which were set before the bones near them.
  const taken = new Set([undefined, ...Object.values(given)]);
  const open = Object.entries(body).filter(([, joint]) => !taken.has(joint) && taken.add(joint));
  const found = { ...Object.fromEntries(open), ...given };
  for (const bone of HUMANOID_BONES) {
    found[bone] ??= undefined;
    if (!found[bone] && REQUIRED.test(bone)) return `no bone is left for "${bone}"`;
  }
  return found as Body;
}
