// A person may be saved crouching or crawling, and an animal sitting up. So a stance counts only beside the body's build.
import { below, fork, gap, lengthDown, lineage, middle, type NeutralJoint, span, tipOf } from './joints.js';
import { type LimbName, wordsOf } from './names.js';
import { fingerCount, type Pair } from './shape.js';

const lengthOf = ([upper, lower, end]: LimbName): number => gap(upper, lower) + gap(lower, end) + gap(end, tipOf(end));

/** The ways in which a body is built like an animal that walks on four legs. */
function buildOf([legs, arms]: Pair[], near: number): Record<'isNarrow' | 'hasTail' | 'isEven' | 'hasPaws', boolean> {
  const trunk = middle(arms[0][0], arms[1][0]).distanceTo(middle(legs[0][0], legs[1][0]));
  const hips = fork(legs[0][0], legs[1][0]);
  const body = new Set([...legs, ...arms].flatMap((limb) => lineage(limb[2])));
  const isTail = (joint: NeutralJoint): boolean =>
    !body.has(joint) &&
    below(joint).length > 1 &&
    Math.abs(gap(joint, legs[0][0]) - gap(joint, legs[1][0])) < 10 * near &&
    lengthDown(joint, tipOf(joint)) > 0.3 * trunk;
  const hasTail = hips.children.some(isTail);
  // An animal's shoulder blades and pelvis reach toward each other, and may have been taken for parts of its limbs.
  const length = Math.max(trunk, hasTail ? gap(hips, fork(arms[0][0], arms[1][0])) : 0);
  return {
    isNarrow: gap(arms[0][0], arms[1][0]) < 0.42 * length,
    hasTail,
    isEven: lengthOf(arms[0]) > 0.8 * lengthOf(legs[0]),
    hasPaws: fingerCount(arms[0][2], near) < 2,
  };
}

/** Whether all four limbs reach out from the belly, under a level back if `mustBeLevel`. */
function isOnAllFours(limbs: Pair[], mustBeLevel: boolean): boolean {
  const [pelvis, shoulders] = limbs.map(([a, b]) => middle(a[0], b[0]));
  const back = shoulders.sub(pelvis);
  const [down, reach] = limbs.map(([a, b]) => span(a[0], tipOf(a[2])).lerp(span(b[0], tipOf(b[2])), 0.5));
  const belly = down.clone().projectOnPlane(back);
  const isLevel = Math.abs(down.y) > Math.abs(back.y) || !mustBeLevel;
  return isLevel && belly.length() > 0.75 * down.length() && reach.dot(belly) > 0.6 * belly.lengthSq();
}

/** Whether each limb mirrors its twin, as in a pose that a rig was built in. */
function isSymmetric(limbs: Pair[], near: number): boolean {
  const across = span(limbs[0][0][0], limbs[0][1][0]);
  return limbs.every(([a, b]) => a.every((joint, at) => span(joint, b[at]).projectOnPlane(across).length() < 5 * near));
}

/** Whether the pair that was taken for arms is an animal's front legs. `areArmsNamed`: their names call them arms. */
export function isQuadruped(limbs: Pair[], areArmsNamed: boolean, near: number): boolean {
  const all = limbs.flat();
  if (limbs[1].every((arm) => arm.some((joint) => / (fore|front)?leg /.test(wordsOf(joint))))) return true;
  const build = buildOf(limbs, near);
  const signs = Object.values(build).filter(Boolean).length;
  const isBound = all.every(([upper]) => upper.isBound);
  // Someone who sits with arms held out has this shape too, but not a level back over upright legs.
  if (!isOnAllFours(limbs, areArmsNamed)) return !isBound && signs === 4;
  const isStraight = all.every(([upper, lower, end]) => span(upper, lower).angleTo(span(lower, end)) < 0.1);
  const isLikeTable = isStraight && Math.abs(span(limbs[0][0][0], limbs[1][0][0]).normalize().y) < 0.1;
  return signs > 2 || (isSymmetric(limbs, near) && (isBound || build.isNarrow || build.hasTail || isLikeTable));
}
