// What turns each of the target's bones: for each, a function that gives its turn away from the T pose.
import { MathUtils, Quaternion, Vector3 } from 'three';
import { HUMANOID_BONES } from '../../controller/humanoid-bones.js';
import { columnOf } from '../skeleton/loose-bones.js';
import { type Figure, SIDES } from './figure.js';
import { FINGERS } from './t-pose.js';

/** Writes a turn from the T pose, read from the source's present pose. */
export type Rotation = (into: Quaternion) => Quaternion;

const [other, from, to] = [new Quaternion(), new Vector3(), new Vector3()];

const copy =
  (source: Figure, bone: number): Rotation =>
  (into) =>
    source.swing(bone, into);
const mix =
  (source: Figure, a: number, b: number, share: number): Rotation =>
  (into) =>
    source.swing(a, into).slerp(source.swing(b, other), share);

/** A long bone: it turns as `roller` does, and points exactly along the source's, even where that one stretches. */
function along(source: Figure, roller: number, start: number, end: number, axis: Vector3): Rotation {
  return (into) => {
    from.copy(axis).applyQuaternion(source.swing(roller, into));
    to.copy(source.way(start, end));
    return to.lengthSq() ? into.premultiply(other.setFromUnitVectors(from.normalize(), to.normalize())) : into;
  };
}

/** A bone along the forearm takes its share of the hand's roll, so that the wrist is not wrung. */
function twisting(source: Figure, forearm: Rotation, hand: number, share: number): Rotation {
  return (into) => {
    forearm(into);
    const { x, w } = source.swing(hand, other).invert().multiply(into);
    const roll = -2 * Math.atan(x / w) || 0;
    // Half a turn one way is half a turn the other, so the share fades out there rather than jump.
    const eased = roll * (1 - MathUtils.smoothstep(Math.abs(roll), 2.4, Math.PI));
    return into.multiply(other.setFromAxisAngle(from.set(1, 0, 0), eased * share));
  };
}

/** How far along a chain the middle of each bone is, from 0 to 1. */
function middles(figure: Figure, chain: number[], end: number): number[] {
  const lengths = chain.map((bone, index) => figure.way(bone, chain[index + 1] ?? end).length());
  const total = lengths.reduce((sum, length) => sum + length, 0) || 1;
  let passed = 0;
  return lengths.map((length) => {
    passed += length;
    return (passed - length / 2) / total;
  });
}

/** Spreads one chain's bend over another, whose bones lie at `places`. `base` and `tip` lie before and after the source's. */
function spread(source: Figure, chain: number[], base: number, tip: number, places: number[]): Rotation[] {
  if (chain.length === places.length) return chain.map((bone) => copy(source, bone));
  const bones = [base, ...chain, tip];
  const stops = [0, ...middles(source, chain, tip), 1];
  return places.map((place) => {
    const next = Math.max(
      1,
      stops.findIndex((stop) => stop >= place),
    );
    return mix(source, bones[next - 1], bones[next], (place - stops[next - 1]) / (stops[next] - stops[next - 1] || 1));
  });
}

/** Finds what turns each of the target's bones. Both are placed in their neutral poses. */
export function rotationsOf(source: Figure, target: Figure): Map<number, Rotation> {
  const [given, taken] = [source.bones, target.bones];
  const rotations = new Map<number, Rotation>();
  for (const bone of HUMANOID_BONES)
    if (given[bone] && taken[bone]) rotations.set(taken[bone], copy(source, given[bone]));

  // Where the legs have a pelvis of their own under the hips, that is what the target's hips stand for.
  const pelvis = source.skeleton
    .between(given.hips, given.leftUpperLeg)
    .findLast(
      (bone) => source.skeleton.hangsFrom(given.rightUpperLeg, bone) && !source.skeleton.hangsFrom(given.head, bone),
    );
  if (pelvis) rotations.set(taken.hips, copy(source, pelvis));

  const [column, own] = [source, target].map(({ skeleton, bones }) => columnOf(skeleton, bones));
  const chest = column.back[column.back.length - 1];
  const back = spread(
    source,
    column.back,
    given.hips,
    column.neck[0] ?? given.head,
    middles(target, own.back, own.neck[0] ?? taken.head),
  );
  // The shoulders must face as the source's do.
  back[back.length - 1] = copy(source, chest);
  const neck = spread(source, column.neck, chest, given.head, middles(target, own.neck, taken.head));
  for (const [index, bone] of [...own.back, ...own.neck].entries()) rotations.set(bone, [...back, ...neck][index]);

  for (const [side, sign] of SIDES) {
    const limbs = [
      [`${side}UpperArm`, `${side}LowerArm`, `${side}Hand`, new Vector3(sign, 0, 0)],
      [`${side}UpperLeg`, `${side}LowerLeg`, `${side}Foot`, new Vector3(0, -1, 0)],
    ] as const;
    for (const [upper, lower, end, axis] of limbs) {
      // A twist bone within the upper half carries the roll that sets which way the joint bends.
      const roller = source.skeleton.between(given[upper], given[lower]).at(-1) ?? given[upper];
      rotations.set(taken[upper], along(source, roller, given[upper], given[lower], axis));
      rotations.set(taken[lower], along(source, given[lower], given[lower], given[end], axis));
    }

    const [elbow, wrist] = [taken[`${side}LowerArm`], taken[`${side}Hand`]];
    const forearm = target.way(elbow, wrist);
    for (const bone of target.skeleton.below(elbow)) {
      const share = target.way(elbow, bone).dot(forearm) / forearm.lengthSq();
      const isOnAxis = target.way(elbow, bone).projectOnPlane(forearm).length() < 0.05 * forearm.length();
      const isTwist = target.skeleton.hangsFrom(wrist, bone) || /twist|roll/i.test(target.skeleton.names[bone]);
      if (isTwist && isOnAxis && share > 0.05 && !target.skeleton.hangsFrom(bone, wrist)) {
        rotations.set(
          bone,
          twisting(source, rotations.get(elbow) as Rotation, given[`${side}Hand`], Math.min(share, 1)),
        );
      }
    }

    // A mitten's one finger closes all four.
    const fingers = FINGERS.slice(1).map((joints) => joints.map((joint) => `${side}${joint}` as const));
    fingers.forEach((joints, index) => {
      const nearest = [0, -1, 1, -2, 2, -3, 3]
        .map((step) => fingers[index + step])
        .find((each) => each && given[each[0]]);
      joints.forEach((bone, joint) => {
        const leader = nearest && given[nearest[joint]];
        if (leader && taken[bone]) rotations.set(taken[bone], copy(source, leader));
      });
    });
  }
  return rotations;
}
