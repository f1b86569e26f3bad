import { Box3 } from 'three';
import { HUMANOID_BONES, type HumanoidBone, type RequiredBone } from '../../controller/humanoid-bones.js';
import { best } from '../../runtime/best.js';
import { flawOf } from './anatomy.js';
import { fingersOf } from './fingers.js';
import { headByShape } from './head.js';
import { below, fork, gap, lineage, middle, type NeutralJoint } from './joints.js';
import { ARM, findLimbs, LEG, SIDES } from './limbs.js';
import { isSpacer, named, wordsOf } from './names.js';
import type { Pair } from './shape.js';

/** Matches a `RequiredBone`. */
export const REQUIRED = /^(hips|spine|head)$|(Arm|Hand|Leg|Foot)$/;

/** The joints found for humanoid bones. */
export type BodyJoints = { [bone in RequiredBone]: NeutralJoint } & { [bone in HumanoidBone]?: NeutralJoint };

/** The joints that are known beforehand, with `null` for a bone that is known to be absent. */
export type KnownJoints = { [bone in HumanoidBone]?: NeutralJoint | null };

/** The hips, and the joints between them and the head. `column` runs from the model to the head. */
function findHips(
  column: NeutralJoint[],
  [left, right]: Pair,
  given?: NeutralJoint | null,
): [hips: NeutralJoint, legsFrom: NeutralJoint, trunk: NeutralJoint[]] {
  const pelvis = middle(left[0], right[0]);
  const reach = (gap(left[0], left[1]) + gap(left[1], left[2])) / 2;
  const offset = (joint: NeutralJoint): number => joint.at.distanceTo(pelvis);
  // The legs may hang from the spine's first bone (3ds Max), or from a root on the ground (Rigify).
  let base = fork(fork(left[0], right[0]), column.at(-1) as NeutralJoint);
  const nearest = best(column.slice(column.indexOf(base)), (joint) => -offset(joint)) as NeutralJoint;
  if (offset(base) > reach + offset(nearest)) base = nearest;
  const hips =
    given ??
    named(
      lineage(base).filter((joint) => gap(joint, base) < reach),
      'hips',
    ) ??
    base;
  return [hips, base, column.slice(Math.max(column.indexOf(base), column.indexOf(hips)) + 1, -1)];
}

/** Finds what `given` leaves open: by names where they tell, and by shape where not. Or says why it cannot. */
export function findBody(joints: NeutralJoint[], given: KnownJoints): BodyJoints | string {
  if (joints.length < 15) return joints.length < 2 ? 'it has no skeleton' : `it has only ${joints.length - 1} bones`;
  const box = new Box3().setFromPoints(joints.map(({ at }) => at));
  const near = 1e-3 * box.min.distanceTo(box.max);
  const limbs = findLimbs(joints, given, near);
  if (typeof limbs === 'string') return limbs;
  const [legs, arms] = limbs;
  const shoulders = middle(arms[0][0], arms[1][0]);
  const up = shoulders.clone().sub(middle(legs[0][0], legs[1][0]));

  const chest = fork(arms[0][0], arms[1][0]);
  const head =
    given.head ??
    named(below(chest), 'head') ??
    named(joints, 'head') ??
    headByShape(arms, up, near, below(legs[0][2]).length > 1);
  if (!head) return 'no head was found';
  const column = lineage(head)
    .filter((joint) => !isSpacer(joint))
    .reverse();
  const [hips, legsFrom, trunk] = findHips(column, legs, given.hips);
  const neck =
    given.neck ??
    named(trunk, 'neck') ??
    trunk.find((joint, index) =>
      trunk.includes(chest) ? trunk[index - 1] === chest : index && joint.at.clone().sub(shoulders).dot(up) > -near,
    );
  const back = neck && trunk.includes(neck) ? trunk.slice(0, trunk.indexOf(neck)) : trunk;
  const spine = given.spine ?? back[0] ?? (legsFrom === hips ? undefined : legsFrom);
  if (!spine) return 'it has no spine between the hips and the head';

  const face = below(head);
  const body: Record<string, NeutralJoint | undefined> = {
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
      .filter((joint) => !column.includes(joint) && !isSpacer(joint))
      .reverse();
    const loose = trunk.includes(chest) ? collar : joints;
    body[`${side}Shoulder`] =
      named(loose, 'collar', side) ??
      named(loose, 'shoulder', side) ??
      collar.find((joint) => gap(joint, arm[0]) > near);
    const ahead = leg[2].children.filter(
      (joint) => gap(joint, leg[2]) > near && !isSpacer(joint) && !/ (heel|end|endsite|nub|ik) /.test(wordsOf(joint)),
    );
    body[`${side}Toes`] = named(below(leg[2]), 'toes') ?? best(ahead, (joint) => gap(joint, leg[2]));
    body[`${side}Eye`] = named(face, 'eye', side);
    for (const [bone, joint] of fingersOf(arm[2], near)) body[side + bone] = joint;
  });
  // A joint plays one part. What was given comes first.
  const taken = new Set([undefined, ...Object.values(given)]);
  const open = Object.entries(body).filter(([, joint]) => !taken.has(joint) && taken.add(joint));
  const found = { ...Object.fromEntries(open), ...given };
  for (const bone of HUMANOID_BONES) {
    found[bone] ??= undefined;
    if (!found[bone] && REQUIRED.test(bone)) return `no bone is left for "${bone}"`;
  }
  return flawOf(found as BodyJoints, given, near) ?? (found as BodyJoints);
}
