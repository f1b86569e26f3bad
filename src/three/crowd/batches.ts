import { BufferAttribute, InstancedBufferGeometry } from 'three';
import type { Submesh } from './submeshes.js';

/** Submeshes that one draw can do. It takes its settings from the first of their meshes. */
export interface Batch extends Submesh {
  readonly geometry: InstancedBufferGeometry;
}

/** All that must be equal for two submeshes to be drawn as one. */
function keyOf({ source, material, geometry }: Submesh): string {
  const attributes = Object.entries(geometry.attributes).map(([name, { itemSize }]) => `${name}:${itemSize}`);
  const { castShadow, receiveShadow, renderOrder, layers } = source;
  return `${material.uuid} ${castShadow} ${receiveShadow} ${renderOrder} ${layers.mask} ${attributes.sort()}`;
}

function join(submeshes: readonly Submesh[]): InstancedBufferGeometry {
  const joined = new InstancedBufferGeometry();
  const corners: number[] = [];
  let vertices = 0;
  for (const { geometry } of submeshes) {
    for (const corner of (geometry.index as BufferAttribute).array) corners.push(vertices + corner);
    vertices += geometry.attributes.position.count;
  }
  for (const [name, { itemSize }] of Object.entries(submeshes[0].geometry.attributes)) {
    const values = new Float32Array(vertices * itemSize);
    let at = 0;
    for (const { geometry } of submeshes) {
      values.set(geometry.attributes[name].array, at);
      at += geometry.attributes[name].array.length;
    }
    joined.setAttribute(name, new BufferAttribute(values, itemSize));
  }
  joined.instanceCount = 0;
  return joined.setIndex(corners);
}

/** Joins the submeshes that look alike, so that a body and its props are often a single draw. */
export function batchesOf(submeshes: readonly Submesh[]): Batch[] {
  const alike = new Map<string, Submesh[]>();
  for (const submesh of submeshes) if (!alike.get(keyOf(submesh))?.push(submesh)) alike.set(keyOf(submesh), [submesh]);
  return [...alike.values()].map((group) => ({ ...group[0], geometry: join(group) }));
}
