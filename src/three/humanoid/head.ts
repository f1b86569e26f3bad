import type { Vector3 } from 'three';
import { best } from '../../runtime/best.js';
import { below, fork, gap, lineage, type NeutralJoint, span } from './joints.js';
import { branches, type Pair } from './shape.js';

/** Finds a head with no telling name, on the chain that rises from between the shoulders. `hasTips`: the toes have end marks. */
export function headByShape(arms: Pair, up: Vector3, near: number, hasTips: boolean): NeutralJoint | undefined {
  const chest = fork(arms[0][0], arms[1][0]);
  const across = span(arms[0][0], arms[1][0]);
  // A bowed head is still ahead of the chest, while a collar or a wing is off to one side.
  const rise = (joint: NeutralJoint): number => {
    const offset = span(chest, joint);
    const aside = Math.abs(offset.dot(across)) / across.length();
    return offset.dot(up) / up.length() - aside - 0.4 * offset.projectOnPlane(up).length();
  };
  const limbs = new Set(arms.flatMap(([upper]) => lineage(upper)));
  const chain: NeutralJoint[] = [];
  for (let joint: NeutralJoint | undefined = chest; joint; ) {
    const next: NeutralJoint[] = branches(joint, near).filter((each) => !limbs.has(each));
    const from: NeutralJoint = joint;
    // Eyes, a jaw or hair fork from the head.
    if (chain.length && next.length > 1) return joint;
    joint = best(next, (each) => {
      const height = Math.max(...[each, ...below(each)].slice(0, 3).map(rise));
      return height > rise(from) - (chain.length ? 0.6 * gap(from, each) : 0) ? height : -Infinity;
    });
    if (joint) chain.push(joint);
  }
  const [before, next, last] = [chain.at(-3), chain.at(-2), chain.at(-1)];
  // The last joint may only mark the top of the head, which is taller than a bone of the neck.
  return last && next && (hasTips || (before && gap(next, last) > 1.3 * gap(before, next))) ? next : last;
}
