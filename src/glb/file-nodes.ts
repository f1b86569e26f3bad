import type { Object3D } from 'three';

/** The index that each of a model's nodes has in a glTF file. */
export type NodeIndices = ReadonlyMap<Object3D, number>;

/** The file's node that an object is, or is a part of: a mesh of several materials is one node there, and several here. */
export function nodeIndexOf(object: Object3D | null | undefined, indices: NodeIndices): number | undefined {
  return object ? (indices.get(object) ?? nodeIndexOf(object.parent, indices)) : undefined;
}

/** The objects that draw a node's mesh, in the order of its primitives. */
export function primitivesOf(node: Object3D, indices: NodeIndices): Object3D[] {
  if ('geometry' in node) return [node];
  return node.children.flatMap((child) => (indices.has(child) ? [] : primitivesOf(child, indices)));
}
