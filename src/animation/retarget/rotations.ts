// What turns each of the target's links: for each, a function that gives its turn away from the T pose.
import { MathUtils, Quaternion, Vector3 } from 'three';
import { HUMANOID_BONES } from '../../controller/humanoid-bones.js';
import { type Figure, SIDES } from './figure.js';
import { type Link, linksBetween, way } from './link.js';
import { FINGERS } from './t-pose.js';

/** Writes a turn from the T pose, read from the source's present pose. */
export type Pull = (into: Quaternion) => Quaternion;

const [other, from, to] = [new Quaternion(), new Vector3(), new Vector3()];

const copy =
  (link: Link): Pull =>
  (into) =>
    link.swing(into);
const mix =
  (a: Link, b: Link, share: number): Pull =>
  (into) =>
    a.swing(into).slerp(b.swing(other), share);

/** A long bone: it turns as `roller` does, and points exactly along the source's, even where that one stretches. */
function along(roller: Link, start: Link, end: Link, axis: Vector3): Pull {
  return (into) => {
    from.copy(axis).applyQuaternion(roller.swing(into));
    to.subVectors(end.at, start.at);
    return to.lengthSq() ? into.premultiply(other.setFromUnitVectors(from.normalize(), to.normalize())) : into;
  };
}

/** A bone along the forearm takes its share of the hand's roll, so that the wrist is not wrung. */
function twisting(forearm: Pull, hand: Link, share: number): Pull {
  return (into) => {
    forearm(into);
    const { x, w } = hand.swing(other).invert().multiply(into);
    const roll = -2 * Math.atan(x / w) || 0;
    // Half a turn one way is half a turn the other, so the share fades out there rather than jump.
    const eased = roll * (1 - MathUtils.smoothstep(Math.abs(roll), 2.4, Math.PI));
    return into.multiply(other.setFromAxisAngle(from.set(1, 0, 0), eased * share));
  };
}

/** How far along a chain the middle of each link is, from 0 to 1. */
function middles(chain: Link[], end: Link): number[] {
  const lengths = chain.map((link, index) => way(link, chain[index + 1] ?? end).length());
  const total = lengths.reduce((sum, length) => sum + length, 0) || 1;
  let passed = 0;
  return lengths.map((length) => {
    passed += length;
    return (passed - length / 2) / total;
  });
}

/** Spreads one chain's bend over another of any length. `base` and `tip` are what lies before and after the source's. */
function spread(source: Link[], base: Link, tip: Link, target: Link[], end: Link): Pull[] {
  if (source.length === target.length) return source.map(copy);
  const links = [base, ...source, tip];
  const stops = [0, ...middles(source, tip), 1];
  return middles(target, end).map((place) => {
    const next = Math.max(
      1,
      stops.findIndex((stop) => stop >= place),
    );
    return mix(links[next - 1], links[next], (place - stops[next - 1]) / (stops[next] - stops[next - 1] || 1));
  });
}

/** Ties the target's links to the source's. Both are placed in their neutral poses. */
export function stringsOf(source: Figure, target: Figure): Map<Link, Pull> {
  const [given, taken] = [source.bones, target.bones];
  const pulls = new Map<Link, Pull>();
  for (const bone of HUMANOID_BONES) if (given[bone] && taken[bone]) pulls.set(taken[bone], copy(given[bone]));

  // Where the legs have a pelvis of their own under the hips, that is what the target's hips stand for.
  const pelvis = linksBetween(given.hips, given.leftUpperLeg).findLast(
    (link) => given.rightUpperLeg.isUnder(link) && !given.head.isUnder(link),
  );
  if (pelvis) pulls.set(taken.hips, copy(pelvis));

  const [column, own] = [source.column(), target.column()];
  const chest = column.back[column.back.length - 1];
  const back = spread(column.back, given.hips, column.neck[0] ?? given.head, own.back, own.neck[0] ?? taken.head);
  // The shoulders must face as the source's do.
  back[back.length - 1] = copy(chest);
  const neck = spread(column.neck, chest, given.head, own.neck, taken.head);
  for (const [index, link] of [...own.back, ...own.neck].entries()) pulls.set(link, [...back, ...neck][index]);

  for (const [side, sign] of SIDES) {
    const limbs = [
      [`${side}UpperArm`, `${side}LowerArm`, `${side}Hand`, new Vector3(sign, 0, 0)],
      [`${side}UpperLeg`, `${side}LowerLeg`, `${side}Foot`, new Vector3(0, -1, 0)],
    ] as const;
    for (const [upper, lower, end, axis] of limbs) {
      // A twist bone within the upper half carries the roll that sets which way the joint bends.
      const roller = linksBetween(given[upper], given[lower]).at(-1) ?? given[upper];
      pulls.set(taken[upper], along(roller, given[upper], given[lower], axis));
      pulls.set(taken[lower], along(given[lower], given[lower], given[end], axis));
    }

    const [elbow, wrist] = [taken[`${side}LowerArm`], taken[`${side}Hand`]];
    const forearm = way(elbow, wrist);
    for (const link of target.below(elbow)) {
      const share = way(elbow, link).dot(forearm) / forearm.lengthSq();
      const isOnAxis = way(elbow, link).projectOnPlane(forearm).length() < 0.05 * forearm.length();
      const isTwist = wrist.isUnder(link) || /twist|roll/i.test(target.nodes.get(link)?.name ?? '');
      if (isTwist && isOnAxis && share > 0.05 && !link.isUnder(wrist)) {
        pulls.set(link, twisting(pulls.get(elbow) as Pull, given[`${side}Hand`], Math.min(share, 1)));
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
        if (leader && taken[bone]) pulls.set(taken[bone], copy(leader));
      });
    });
  }
  return pulls;
}
