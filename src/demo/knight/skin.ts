import { BufferAttribute, type BufferGeometry, type ColorRepresentation, Vector3 } from 'three';
import { paint } from '../scene/shapes.js';
import { type BoneName, bindPosition, boneNames } from './skeleton.js';

/** For cloth: which two bones move a vertex, given its place in the bind pose, and the second one's share. */
export type Blend = (vertex: Vector3) => readonly [BoneName, BoneName, number];

/** Paints a shape that was modelled around `bone`'s joint, and binds it to that bone, or as `blend` says. */
export function piece(
  bone: BoneName,
  colour: ColorRepresentation,
  shape: BufferGeometry,
  blend?: Blend,
): BufferGeometry {
  const { x, y, z } = bindPosition(bone);
  const geometry = paint(shape.translate(x, y, z), colour);
  const position = geometry.getAttribute('position');
  const indices = new Uint8Array(position.count * 4);
  const weights = new Float32Array(position.count * 4);
  const vertex = new Vector3();
  for (let index = 0; index < position.count; index++) {
    const [first, second, share] = blend?.(vertex.fromBufferAttribute(position, index)) ?? [bone, bone, 0];
    indices.set([boneNames.indexOf(first), boneNames.indexOf(second)], index * 4);
    weights.set([1 - share, share], index * 4);
  }
  return geometry
    .setAttribute('skinIndex', new BufferAttribute(indices, 4))
    .setAttribute('skinWeight', new BufferAttribute(weights, 4));
}
