import { best } from '../../animation/skeleton/best.js';
import { gap, type Joint, span } from './joints.js';
import { meaningOf } from './names.js';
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
function chainsOf(joint: Joint, near: number): Joint[][] {
  return branches(joint, near).flatMap((start) => {
    const inner = chainsOf(start, near);
    const long = inner.filter((chain) => chain.length > 1);
    return long.length > 1 ? long : [[start, ...(best(inner, (chain) => chain.length) ?? [])]];
  });
}

/** A hand's finger bones, by the humanoid names that follow "left" or "right". */
export function fingersOf(hand: Joint, near: number): [string, Joint][] {
  let chains = chainsOf(hand, near);
  let fingers = NAMES.map((name) =>
    chains
      .map((chain) => chain.filter((joint) => name.test(joint.node.name) && meaningOf(joint).rank >= 0))
      .reduce((a, b) => (b.length > a.length ? b : a), []),
  );
  // Names such as Finger1_L and Finger01 are numbered in too many ways to be trusted without a thumb.
  if (!fingers[0].length && !/index|middle/i.test(fingers.flat()[0]?.node.name ?? '')) {
    chains = chains.filter((chain) => chain.length > 1);
    const heading = (chain: Joint[]) => span(chain[0], chain[chain.length - 1]);
    const thumb = best(
      chains,
      (chain) =>
        chains.reduce((sum, other) => sum + heading(chain).angleTo(heading(other)), 0) -
        gap(hand, chain[1]) / gap(hand, best(chains.flat(), (joint) => gap(hand, joint)) as Joint),
    );
    const away = (chain: Joint[]): number => (chain === thumb ? -1 : gap(chain[1], (thumb as Joint[])[1]));
    fingers = chains.length > 1 ? chains.sort((a, b) => away(a) - away(b)).slice(0, 5) : [];
  }
  return fingers.flatMap((chain, finger) => {
    // A bone within the palm starts nearer to the wrist than to the knuckle.
    const inPalm = finger && chain.length > 2 && gap(hand, chain[0]) < gap(chain[0], chain[1]);
    const joints = finger ? JOINTS.slice(1) : [JOINTS[0], JOINTS[1], JOINTS[3]];
    return chain
      .slice(inPalm ? 1 : 0)
      .slice(0, 3)
      .map((joint, index): [string, Joint] => [FINGERS[finger] + joints[index], joint]);
  });
}
