import { Vector3 } from 'three';
import { best } from '../../runtime/best.js';
import { below, fork, gap, lineage, middle, type NeutralJoint, span, tipOf } from './joints.js';
import type { LimbName } from './names.js';

/** Two limbs that mirror each other, in either order. */
export type Pair = [LimbName, LimbName];

/** A pair of chains, and how much they look like limbs. */
interface Candidate {
  pair: Pair;
  /** The same, with the joints that are the hands if these are arms. */
  arms: Pair;
  score: number;
}

/** A joint's children, with those that stand on it replaced by their own. */
export function branches(joint: NeutralJoint, near: number): NeutralJoint[] {
  return joint.children.flatMap((child) => (gap(joint, child) > near ? [child] : branches(child, near)));
}

/** How many jointed fingers a joint would have as a hand. */
export function fingerCount(hand: NeutralJoint, near: number): number {
  return branches(hand, near).filter((finger) => finger.children.length).length;
}

/** The longest two chains from these joints whose bones match in length, so that a prop on one side is left off. */
function twins(
  a: NeutralJoint,
  b: NeutralJoint,
  near: number,
): { length: number; left: NeutralJoint[]; right: NeutralJoint[] } {
  let longest = { length: 0, left: [] as NeutralJoint[], right: [] as NeutralJoint[] };
  for (const childA of branches(a, near)) {
    for (const childB of branches(b, near)) {
      const step = gap(a, childA);
      if (Math.abs(step - gap(b, childB)) > 0.12 * step + near) continue;
      const rest = twins(childA, childB, near);
      rest.length += step;
      if (rest.length > longest.length) longest = rest;
    }
  }
  return { length: longest.length, left: [a, ...longest.left], right: [b, ...longest.right] };
}

/** How likely the joints between two of a chain are to be mere twist bones: 1 if there are none. */
function straightness(chain: NeutralJoint[], from: number, to: number): number {
  let product = 1;
  for (let at = from + 1; at < to; at++) {
    const bend = span(chain[at - 1], chain[at]).angleTo(span(chain[at], chain[at + 1]));
    product *= (bend < 0.01 ? 0.82 : 0.75) * Math.exp(-2 * bend ** 2);
  }
  return product;
}

/** Whether an arm ends in a wrist, a short hand in line with it, and a grip off to one side. The hand then has the whole turn. */
function endsInGrip(chain: NeutralJoint[], elbow: number, wrist: number): boolean {
  return (
    chain.length === wrist + 3 &&
    gap(chain[wrist], chain[wrist + 1]) < 0.4 * gap(chain[elbow], chain[wrist]) &&
    straightness(chain, wrist - 1, wrist + 1) > 0.7 &&
    straightness(chain, wrist, wrist + 2) < 0.5
  );
}

/** The three joints of a chain that look most like a limb: two long, like bones, with only twist bones between. */
function limbIn(chain: NeutralJoint[], near: number): { score: number; picks: number[] } {
  let top = { score: 0, picks: [0, 1, 2] };
  for (let i = 0; i < 3; i++) {
    for (let j = i + 1; j < i + 5; j++) {
      for (let k = j + 1; k < Math.min(j + 5, chain.length); k++) {
        const [a, b] = [gap(chain[i], chain[j]), gap(chain[j], chain[k])];
        const fingers = fingerCount(chain[k], near);
        const score =
          ((a * b) / (a + b)) *
          (Math.min(a, b) / Math.max(a, b)) ** 0.2 *
          straightness(chain, i, j) *
          straightness(chain, j, k) *
          (fingers > 3 ? 3 : fingers > 1 ? 1.5 : 1) *
          0.95 ** i;
        if (score > top.score) top = { score, picks: [i, j, k] };
      }
    }
  }
  return top;
}

/** Finds the legs and arms from the skeleton's shape alone. A pair that is known already is kept. */
export function limbsByShape(joints: NeutralJoint[], near: number, legs?: Pair, arms?: Pair): [Pair, Pair] | undefined {
  const found: Candidate[] = [];
  for (const joint of joints) {
    const starts = branches(joint, near).filter((start) => start.children.length);
    starts.forEach((a, index) => {
      for (const b of starts.slice(0, index)) {
        const chains = twins(a, b, near);
        // Joints in the body's middle only lead to the limbs.
        const first = Math.max(
          0,
          chains.left.findIndex((each, at) => gap(each, chains.right[at]) > near),
        );
        const [left, right] = [chains.left.slice(first), chains.right.slice(first)];
        const { score, picks } = limbIn(left, near);
        if (!score || gap(left[picks[0]], right[picks[0]]) <= near) continue;
        const [upper, lower, end] = picks;
        const ending = (at: number): Pair =>
          [left, right].map((chain) => [chain[upper], chain[lower], chain[at]]) as Pair;
        found.push({ pair: ending(end), arms: ending(endsInGrip(left, lower, end) ? end + 1 : end), score });
      }
    });
  }
  const likely = found.sort((a, b) => b.score - a.score).slice(0, 60);
  const options = (known?: Pair): Candidate[] => (known ? [{ pair: known, arms: known, score: 1 }] : likely);
  const bodies = options(legs).flatMap((low) => options(arms).map((high) => [low, high]));
  const body = best(bodies, ([low, high]) => {
    const fit = bodyFit(low.pair, high.pair);
    if (!(fit > 0)) return -Infinity;
    const isHair = likely.some(
      (other) => other.score > 0.3 * high.score && isAboveArms(high.pair, other.pair, low.pair),
    );
    return fit * low.score * high.score * (isHair ? 0.1 : 1);
  });
  return body && [body[0].pair, body[1].arms];
}

/** Whether a pair starts well above another on the same back, and no wider apart, as pigtails do above the arms. */
function isAboveArms([a, b]: Pair, [armA, armB]: Pair, [legA, legB]: Pair): boolean {
  const pelvis = middle(legA[0], legB[0]);
  const height = middle(armA[0], armB[0]).distanceTo(pelvis) / middle(a[0], b[0]).distanceTo(pelvis);
  if (!(height > 0.45 && height < 0.85) || gap(armA[0], armB[0]) < 0.7 * gap(a[0], b[0])) return false;
  const back = lineage(fork(a[0], b[0]).parent);
  const chest = fork(armA[0], armB[0]);
  return back.includes(chest) && !lineage(legA[0]).includes(chest);
}

/** How well two pairs do as one body's legs and arms. Hair, wings and skirts come in pairs too, and fit worse. */
function bodyFit([legA, legB]: Pair, [armA, armB]: Pair): number {
  const [hips, chest] = [fork(legA[0], legB[0]), fork(armA[0], armB[0])];
  const [pelvis, shoulders] = [middle(legA[0], legB[0]), middle(armA[0], armB[0])];
  const up = shoulders.clone().sub(pelvis);
  const across = span(armA[0], armB[0]);
  if (lineage(hips).includes(chest) || lineage(chest).some((joint) => legA.includes(joint) || legB.includes(joint))) {
    return 0;
  }
  const hasHead = below(chest).some(
    (joint) => joint.at.clone().sub(shoulders).dot(up) > 0 && joint.at.distanceTo(shoulders) < up.length(),
  );
  const hanging = Math.cos(up.angleTo(pelvis.clone().sub(middle(legA[2], legB[2]))));
  // Each pair is as far from the other pair's middle on the left as on the right.
  const lean = Math.abs(Math.cos(across.angleTo(up))) + Math.abs(Math.cos(span(legA[0], legB[0]).angleTo(up)));
  return (
    (hasHead ? 1 : 0.2) *
    (1.1 + hanging) *
    Math.abs(Math.cos(across.angleTo(span(legA[0], legB[0])))) ** 4 *
    Math.exp(-4 * lean - (2 * hips.at.distanceTo(pelvis)) / up.length()) *
    Math.min(1, (2.5 * across.length()) / up.length())
  );
}

/**
 * Where a body's left is, by the way that its ankles and knees bend, which holds in any pose. It is next to nothing for
 * straight legs with no toes, and is then that of a body which faces +Z, as glTF has it.
 */
export function leftOf(legs: Pair, up: Vector3): Vector3 {
  const left = up
    .clone()
    .normalize()
    .cross(new Vector3(0, -0.0002, 0.0004));
  for (const [upper, lower, foot] of legs) {
    const shin = span(lower, foot).normalize();
    left.add(span(foot, tipOf(foot)).normalize().cross(shin));
    left.addScaledVector(span(upper, lower).normalize().cross(shin), 0.5);
  }
  return left;
}
