import { Vector3 } from 'three';
import { best } from '../../animation/skeleton/best.js';
import { below, fork, gap, type Joint, lineage, middle, span, tipOf } from './joints.js';
import type { Limb } from './names.js';

/** Two limbs that mirror each other, in either order. */
export type Pair = [Limb, Limb];

/** A joint's children, with those that stand on it replaced by their own. */
export function branches(joint: Joint, near: number): Joint[] {
  return joint.children.flatMap((child) => (gap(joint, child) > near ? [child] : branches(child, near)));
}

/** How many jointed fingers a joint would have as a hand. */
export function fingerCount(hand: Joint, near: number): number {
  return branches(hand, near).filter((finger) => finger.children.length).length;
}

/** The longest two chains from these joints whose bones match in length, so that a prop on one side is left off. */
function twins(a: Joint, b: Joint, near: number): { length: number; left: Joint[]; right: Joint[] } {
  let longest = { length: 0, left: [] as Joint[], right: [] as Joint[] };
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

/** The three joints of a chain that look most like a limb: two long, like bones, with only twist bones between. */
function limbIn(chain: Joint[], near: number): { score: number; picks: number[] } {
  let top = { score: 0, picks: [0, 1, 2] };
  const straightness = (from: number, to: number): number => {
    let product = 1;
    for (let at = from + 1; at < to; at++) {
      const bend = span(chain[at - 1], chain[at]).angleTo(span(chain[at], chain[at + 1]));
      product *= (bend < 0.01 ? 0.82 : 0.75) * Math.exp(-2 * bend ** 2);
    }
    return product;
  };
  for (let i = 0; i < 3; i++) {
    for (let j = i + 1; j < i + 5; j++) {
      for (let k = j + 1; k < Math.min(j + 5, chain.length); k++) {
        const [a, b] = [gap(chain[i], chain[j]), gap(chain[j], chain[k])];
        const fingers = fingerCount(chain[k], near);
        const score =
          ((a * b) / (a + b)) *
          (Math.min(a, b) / Math.max(a, b)) ** 0.2 *
          straightness(i, j) *
          straightness(j, k) *
          (fingers > 1 ? 1.5 : 1) *
          0.95 ** i;
        // A wrist, a short hand in line with it, and a grip off to one side: the hand's turn is the whole turn.
        const [wrist, hand, grip] = chain.slice(k);
        const isWrist =
          grip &&
          !chain[k + 3] &&
          gap(wrist, hand) < 0.4 * b &&
          straightness(k - 1, k + 1) > 0.7 &&
          straightness(k, k + 2) < 0.5;
        if (score > top.score) top = { score, picks: [i, j, isWrist ? k + 1 : k] };
      }
    }
  }
  return top;
}

/** Finds the legs and arms from the skeleton's shape alone. A pair that is known already is kept. */
export function limbsByShape(joints: Joint[], near: number, legs?: Pair, arms?: Pair): [Pair, Pair] | undefined {
  const found: { pair: Pair; score: number }[] = [];
  for (const joint of joints) {
    const starts = branches(joint, near).filter((start) => start.children.length);
    starts.forEach((a, index) => {
      for (const b of starts.slice(0, index)) {
        const { left, right } = twins(a, b, near);
        const { score, picks } = limbIn(left, near);
        const pair = [left, right].map((chain) => picks.map((pick) => chain[pick])) as Pair;
        if (score && gap(pair[0][0], pair[1][0]) > near) found.push({ pair, score });
      }
    });
  }
  const likely = found.sort((a, b) => b.score - a.score).slice(0, 60);
  const options = (known?: Pair): typeof found => (known ? [{ pair: known, score: 1 }] : likely);
  const bodies = options(legs).flatMap((low) => options(arms).map((high) => [low, high]));
  const body = best(bodies, ([low, high]) => {
    const fit = bodyFit(low.pair, high.pair);
    return fit > 0 ? fit * low.score * high.score : -Infinity;
  });
  return body && [body[0].pair, body[1].pair];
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
