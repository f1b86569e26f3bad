import { middle, type NeutralJoint, span } from './joints.js';
import { type LimbName, meaningOf, namedLimb } from './names.js';
import { isQuadruped } from './quadruped.js';
import { leftOf, limbsByShape, type Pair } from './shape.js';

/** How the names of a limb's bones start, in the order of a `Pair` that has been given sides. */
export const SIDES = ['left', 'right'] as const;
/** How the names of a leg's bones end. */
export const LEG = ['UpperLeg', 'LowerLeg', 'Foot'];
/** How the names of an arm's bones end. */
export const ARM = ['UpperArm', 'LowerArm', 'Hand'];

/** The legs and the arms, each with the left one first, or the reason that there are none. `near` counts as no distance. */
export function findLimbs(
  joints: NeutralJoint[],
  known: Record<string, NeutralJoint | null | undefined>,
  near: number,
): Pair[] | string {
  const corrected = (limb: LimbName | undefined, side: string, bones: string[]): LimbName =>
    bones.map((bone, index) => known[side + bone] ?? limb?.[index]) as LimbName;
  const byName = (bones: string[]): Pair | undefined => {
    const pair = SIDES.map((side) => corrected(namedLimb(joints, side, bones === ARM, near), side, bones)) as Pair;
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
  if (!known.hips && isQuadruped(limbs, Boolean(namedArms), near)) return 'it stands on four legs';

  const sure = namedLegs ?? namedArms;
  const left = sure ? span(sure[1][0], sure[0][0]) : leftOf(limbs[0], up);
  return limbs.map((pair, index) => {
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
}
