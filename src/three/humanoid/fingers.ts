import { best } from '../../runtime/best.js';
import { inEnglish } from './japanese.js';
import { gap, type NeutralJoint } from './joints.js';
import { isSpacer, meaningOf } from './names.js';
import { branches } from './shape.js';

const FINGERS = ['Thumb', 'Index', 'Middle', 'Ring', 'Little'];
const NAMES = [
  /thumb|finger0(?!\d\D)/i,
  /index|finger1/i,
  /mid|finger2/i,
  /ring|finger3/i,
  /pink|little|small|finger4/i,
];
const JOINTS = ['Metacarpal', 'Proximal', 'Intermediate', 'Distal'];

/** The chains that run from a hand to each tip, through any bone that several fingers share. */
function chainsOf(joint: NeutralJoint, near: number): NeutralJoint[][] {
  return branches(joint, near).flatMap((start) => {
    const inner = chainsOf(start, near);
    const long = inner.filter((chain) => chain.length > 1);
    return long.length > 1 ? long : [[start, ...(best(inner, (chain) => chain.length) ?? [])]];
  });
}

/** Whether a chain starts with a bone within the palm, which is nearer to the wrist than to the knuckle. */
function isInPalm(hand: NeutralJoint, chain: NeutralJoint[]): boolean {
  return chain.length > 2 && gap(hand, chain[0]) < gap(chain[0], chain[1]);
}

/** A hand's finger bones, by the humanoid names that follow "left" or "right". */
export function fingersOf(hand: NeutralJoint, near: number): [string, NeutralJoint][] {
  let chains = chainsOf(hand, near).map((chain) => chain.filter((joint) => !isSpacer(joint)));
  let fingers = NAMES.map((name) =>
    chains
      .map((chain) => chain.filter((joint) => name.test(inEnglish(joint.node.name)) && meaningOf(joint).rank >= 0))
      .reduce((a, b) => (b.length > a.length ? b : a), []),
  );
  // Names such as Finger1_L and Finger01 are numbered in too many ways to be trusted without a thumb.
  if (!fingers[0].length && !/index|middle/i.test(inEnglish(fingers.flat()[0]?.node.name ?? ''))) {
    chains = chains.filter((chain) => chain.length > 1);
    // Only where the fingers start is the same in every pose. The thumb starts near the wrist, and apart from the rest.
    const knuckle = (chain: NeutralJoint[]): NeutralJoint => chain[isInPalm(hand, chain) ? 1 : 0];
    const reach = (chain: NeutralJoint[]): number => gap(hand, chain[0]) + gap(chain[0], chain[1]);
    const apart = (chain: NeutralJoint[]): number =>
      chains.reduce((sum, other) => sum + gap(chain[0], other[0]), 0) / chains.length;
    const thumb = best(chains, (chain) => apart(chain) - reach(chain)) as NeutralJoint[];
    const away = (chain: NeutralJoint[]): number => (chain === thumb ? -1 : gap(knuckle(chain), thumb[0]));
    fingers = chains.length > 1 ? chains.sort((a, b) => away(a) - away(b)).slice(0, 5) : [];
  }
  return fingers.flatMap((chain, finger) => {
    const joints = finger ? JOINTS.slice(1) : [JOINTS[0], JOINTS[1], JOINTS[3]];
    return chain
      .slice(finger && isInPalm(hand, chain) ? 1 : 0)
      .slice(0, 3)
      .map((joint, index): [string, NeutralJoint] => [FINGERS[finger] + joints[index], joint]);
  });
}
