// Makes a mesh from an FBX file keep glTF's rules, which are stricter than three.js's.
import { type Bone, type BufferGeometry, type Mesh, Skeleton, type SkinnedMesh, Vector3, Vector4 } from 'three';

function flipTextureCoordinates({ attributes }: BufferGeometry): void {
  for (const [name, uv] of Object.entries(attributes))
    if (/^uv\d?$/.test(name)) for (let at = 0; at < uv.count; at++) uv.setY(at, 1 - uv.getY(at));
}

/** A triangle of no area has a normal of no length. */
function normaliseNormals({ attributes: { normal } }: BufferGeometry): void {
  const each = new Vector3();
  for (let at = 0; normal && at < normal.count; at++) {
    if (!(each.fromBufferAttribute(normal, at).length() > 1e-6)) each.set(0, 1, 0);
    each.normalize();
    normal.setXYZ(at, each.x, each.y, each.z);
  }
}

/** A skin names each joint once, and so does a vertex, whose weights are positive and add up to 1. */
function tidySkin(mesh: SkinnedMesh): void {
  const { bones, boneInverses } = mesh.skeleton;
  const joints: Bone[] = [...new Set(bones.filter(Boolean))];
  mesh.skeleton = new Skeleton(
    joints,
    joints.map((bone) => boneInverses[bones.indexOf(bone)]),
  );
  const places = bones.map((bone) => joints.indexOf(bone));
  const { skinIndex, skinWeight } = mesh.geometry.attributes;
  const [indices, weights] = [new Vector4(), new Vector4()];
  for (let at = 0; skinIndex && at < skinIndex.count; at++) {
    const shares = new Map<number, number>();
    for (let slot = 0; slot < 4; slot++) {
      const [joint, weight] = [places[skinIndex.getComponent(at, slot)], skinWeight.getComponent(at, slot)];
      if (joint >= 0 && weight > 0) shares.set(joint, weight + (shares.get(joint) ?? 0));
    }
    indices.fromArray([...shares.keys(), 0, 0, 0, 0]);
    weights.fromArray([...(shares.size ? shares.values() : [1]), 0, 0, 0]).divideScalar(weights.manhattanLength());
    skinIndex.setXYZW(at, indices.x, indices.y, indices.z, indices.w);
    skinWeight.setXYZW(at, weights.x, weights.y, weights.z, weights.w);
  }
}

/** Gives a mesh a copy of its geometry that glTF allows. */
export function conformGeometry(mesh: Mesh): void {
  mesh.geometry = mesh.geometry.clone();
  flipTextureCoordinates(mesh.geometry);
  normaliseNormals(mesh.geometry);
  if ((mesh as SkinnedMesh).skeleton) tidySkin(mesh as SkinnedMesh);
}
