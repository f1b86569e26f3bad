import type { Vector3 } from 'three';
import { best } from '../../animation/skeleton/best.js';
import { below, gap, type Joint } from './joints.js';
import { branches } from './shape.js';

/** Finds a head with no telling name, on the chain that rises from between the shoulders. `hasTips`: the toes have end marks. */
export function headByShape(
  chest: Joint,
  shoulders: Vector3,
  up: Vector3,
  near: number,
  hasTips: boolean,
): Joint | undefined {
  const rise = (joint: Joint): number => {
    const offset = joint.at.clone().sub(shoulders);
    return offset.dot(up) / up.length() - offset.projectOnPlane(up).length();
  };
  const chain: Joint[] = [];
  for (let joint: Joint | undefined = chest; joint; ) {
    const next: Joint[] = branches(joint, near);
    const from: Joint = joint;
    // Eyes, a jaw or hair fork from the head.
    if (chain.length && next.length > 1) return joint;
    joint = best(next, (each) => {
      const height = Math.max(...[each, ...below(each)].slice(0, 3).map(rise));
      return height > (chain.length ? rise(from) : 0) ? height : -Infinity;
    });
    if (joint) chain.push(joint);
  }
  const [before, next, last] = [chain.at(-3), chain.at(-2), chain.at(-1)];
  // The last joint may only mark the top of the head, which is taller than a bone of the neck.
  return last && next && (hasTips || (before && gap(next, last) > 1.3 * gap(before, next))) ? next : last;
}
