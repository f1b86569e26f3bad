import { Matrix4, type Object3D, type Skeleton, type SkinnedMesh, Vector3 } from 'three';
import { restOf } from '../rest-pose.js';

/** Where a skin has a bone: in the skin's own space, and relative to its parent if that is in the skin too. */
export interface BindTransform {
  skin: Matrix4;
  local?: Matrix4;
}

/**
 * The pose that the model was skinned in. Files are often saved in the middle of a clip, while a skin is nearly
 * always bound standing. A skin is passed over if its bones have been given other axes since.
 */
export function bindPose(model: Object3D): Map<Object3D, BindTransform> {
  const skeletons = new Set<Skeleton>();
  model.traverse((node) => (node as SkinnedMesh).skeleton && skeletons.add((node as SkinnedMesh).skeleton));
  const pose = new Map<Object3D, BindTransform>();
  // Last comes the largest, since a hat's skin says less than the body's.
  for (const { bones, boneInverses } of [...skeletons].sort((a, b) => a.bones.length - b.bones.length)) {
    const inverses = new Map<Object3D | null, Matrix4>(bones.map((bone, index) => [bone, boneInverses[index]]));
    const found: [Object3D, BindTransform][] = [];
    let agreement = 0;
    for (const [bone, inverse] of inverses) {
      if (!bone || !inverse) continue;
      const skin = inverse.clone().invert();
      const local = inverses.get(bone.parent)?.clone().multiply(skin);
      found.push([bone, { skin, local }]);
      if (!local) continue;
      const { position } = restOf(bone);
      const offset = new Vector3().setFromMatrixPosition(local);
      const slack = 0.01 * position.length() + 1e-5;
      // A clip may slide a bone, but only new axes change an offset and keep its length.
      agreement +=
        offset.distanceTo(position) < slack
          ? 1
          : Math.abs(offset.length() - position.length()) < slack / 10
            ? -4
            : -0.5;
    }
    if (agreement > 0) for (const [bone, bound] of found) pose.set(bone, bound);
  }
  return pose;
}

/** A node's own transform from before it was animated. */
export function restMatrix(node: Object3D): Matrix4 {
  const { position, quaternion, scale } = restOf(node);
  return new Matrix4().compose(position, quaternion, scale);
}
