import { BufferAttribute, InstancedBufferGeometry } from 'three';
import type { Piece } from './pieces.js';

/** Pieces that one draw can do. It takes its settings from the first of their meshes. */
export interface Batch extends Piece {
  readonly geometry: InstancedBufferGeometry;
}

/** All that must be equal for two pieces to be drawn as one. */
function keyOf({ source, material, geometry }: Piece): string {
  const attributes = Object.entries(geometry.attributes).map(([name, { itemSize }]) => `${name}:${itemSize}`);
  const { castShadow, receiveShadow, renderOrder, layers } = source;
  return `${material.uuid} ${castShadow} ${receiveShadow} ${renderOrder} ${layers.mask} ${attributes.sort()}`;
}

function join(pieces: readonly Piece[]): InstancedBufferGeometry {
  const joined = new InstancedBufferGeometry();
  const corners: number[] = [];
  let vertices = 0;
  for (const { geometry } of pieces) {
    for (const corner of (geometry.index as BufferAttribute).array) corners.push(vertices + corner);
    vertices += geometry.attributes.position.count;
  }
  for (const [name, { itemSize }] of Object.entries(pieces[0].geometry.attributes)) {
    const values = new Float32Array(vertices * itemSize);
    let at = 0;
    for (const { geometry } of pieces) {
      values.set(geometry.attributes[name].array, at);
      at += geometry.attributes[name].array.length;
    }
    joined.setAttribute(name, new BufferAttribute(values, itemSize));
  }
  joined.instanceCount = 0;
  return joined.setIndex(corners);
}

/** Joins the pieces that look alike, so that a body and its props are often a single draw. */
export function batchesOf(pieces: readonly Piece[]): Batch[] {
  const alike = new Map<string, Piece[]>();
  for (const piece of pieces) if (!alike.get(keyOf(piece))?.push(piece)) alike.set(keyOf(piece), [piece]);
  return [...alike.values()].map((group) => ({ ...group[0], geometry: join(group) }));
}
