import { Vector3 } from 'three';
import { Limb } from '../../animation/stages/limb.js';
import { quote } from '../../runtime/errors.js';
import type { Stage } from './stage.js';

/** For a humanoid's limbs: their bones, and the middle of their range as outward, upward and forward. */
const KINDS = [
  { bones: ['UpperArm', 'LowerArm', 'Hand'], bends: -1, neutral: [0.45, -0.3, 1] },
  { bones: ['UpperLeg', 'LowerLeg', 'Foot'], bends: 1, neutral: [0.2, -1, 0.5] },
] as const;

/** The limb that ends in a bone: a humanoid's arm or leg, whatever twist bones it has, or else the two bones above. */
export function limbEndingIn(stage: Stage, end: number): Limb {
  const { skeleton, humanoid } = stage;
  const { left, up, forward } = stage.axes;
  for (const side of ['left', 'right'] as const) {
    for (const { bones, bends, neutral } of KINDS) {
      const [top, middle, last] = bones.map((bone) => humanoid[`${side}${bone}`] as number);
      if (last !== end) continue;
      const range = new Vector3()
        .addScaledVector(left, side === 'left' ? neutral[0] : -neutral[0])
        .addScaledVector(up, neutral[1])
        .addScaledVector(forward, neutral[2]);
      return new Limb(skeleton, top, middle, end, forward.clone().multiplyScalar(bends), range);
    }
  }
  const middle = skeleton.parents[end];
  const top = skeleton.parents[middle];
  const limb = top > 0 ? new Limb(skeleton, top, middle, end, forward, undefined) : undefined;
  const at = (bone: number): Vector3 => skeleton.rest.positionOf(bone, new Vector3());
  if (limb && !at(top).equals(at(middle)) && !at(middle).equals(at(end))) return limb;
  throw stage.fault(
    `${quote(skeleton.names[end])} does not hang from two bones with a length. Name the end of a limb, such as "leftHand".`,
  );
}
