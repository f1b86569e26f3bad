import type { BufferGeometry, Matrix4, Mesh, SkinnedMesh } from 'three';
import type { ParsedFile } from './contents.js';

/**
 * Multiplies every length in a file by `factor`. Unlike a scale on top, this leaves a bone's own scale at 1, so that a
 * prop put in a hand keeps its size.
 */
export function rescale({ root, clips }: ParsedFile, factor: number): void {
  const arrays = new Set<{ length: number; [index: number]: number }>();
  const matrices = new Set<Matrix4>();
  root.traverse((node) => {
    node.position.multiplyScalar(factor);
    const { skeleton, bindMatrix } = node as SkinnedMesh;
    if (skeleton) for (const matrix of [bindMatrix, ...skeleton.boneInverses]) matrices.add(matrix);
    const geometry: BufferGeometry | undefined = (node as Mesh).geometry;
    if (!geometry) return;
    for (const points of [geometry.attributes.position ?? [], geometry.morphAttributes.position ?? []].flat())
      arrays.add(points.array);
    geometry.boundingBox = geometry.boundingSphere = null;
  });
  for (const { name, values } of clips.flatMap(({ tracks }) => tracks))
    if (name.endsWith('.position')) arrays.add(values);
  for (const array of arrays) for (let at = 0; at < array.length; at++) array[at] *= factor;
  for (const { elements } of matrices) for (const at of [12, 13, 14]) elements[at] *= factor;
  root.traverse((node) => (node as SkinnedMesh).bindMatrixInverse?.copy((node as SkinnedMesh).bindMatrix).invert());
}
