import type { Object3D, SkinnedMesh, Vector3 } from 'three';
import { below, best, type Joint } from './joints.js';
import { branches } from './shape.js';

/** How much skin each bone moves. */
function skinWeights(model: Object3D): Map<Object3D, number> {
  const weights = new Map<Object3D, number>();
  model.traverse((node) => {
    const { skeleton, geometry } = node as SkinnedMesh;
    const { skinIndex, skinWeight } = (skeleton && geometry?.attributes) ?? {};
    for (let vertex = 0; skinWeight && vertex < skinWeight.count; vertex++) {
      const bone = skeleton.bones[skinIndex.getX(vertex)];
      weights.set(bone, (weights.get(bone) ?? 0) + skinWeight.getX(vertex));
    }
  });
  return weights;
}

/** Finds a head with no telling name, on the chain that rises from between the shoulders. `hasTips`: the toes have end marks. */
export function headByShape(
  model: Object3D,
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
  const weights = skinWeights(model);
  const last = chain.at(-1);
  // The last joint may only mark the top of the head.
  const isTip =
    last && weights.size ? !weights.get(last.node) || (hasTips && chain.length > 2) : hasTips || chain.length > 2;
  return (isTip && chain.at(-2)) || last;
}
