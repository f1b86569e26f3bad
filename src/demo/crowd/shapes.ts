// The soldier at three levels of detail, in pale greys, which take a tint well.
import { type BufferGeometry, PlaneGeometry } from 'three';
import { SimplifyModifier } from 'three/addons/modifiers/SimplifyModifier.js';
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';
import { createKnight } from '../knight/index.js';
import { piece } from '../knight/skin.js';
import { loft, merge } from '../scene/shapes.js';

/** Without normals, facets can share their corners. The material shades them flat. */
const welded = (shape: BufferGeometry): BufferGeometry => mergeVertices(shape.deleteAttribute('normal'));

/** A three-sided spike from `top` down to a point. */
const spike = (top: number, tip: number, halfWidth: number): BufferGeometry =>
  loft(3, [
    [tip, 0],
    [top, halfWidth],
  ]);

function pale(shape: BufferGeometry): BufferGeometry {
  const { color } = shape.attributes;
  for (let i = 0; i < color.count; i++) {
    const grey = Math.sqrt((Math.max(color.getX(i), color.getZ(i)) + color.getY(i)) / 2);
    color.setXYZ(i, grey, grey, grey);
  }
  return shape;
}

/** The hero's own shape. */
export const NEAR: BufferGeometry = pale(welded(createKnight().mesh.geometry.clone()));

/** The same with a third of its vertices. */
export const MIDDLE: BufferGeometry = await new SimplifyModifier().modify(
  NEAR,
  (NEAR.attributes.position.count * 2) / 3,
);

/** A few solids on the same bones. Simplifying him any further would take away whole limbs. */
export const FAR: BufferGeometry = welded(
  merge([
    piece(
      'head',
      0xeeeeee,
      loft(4, [
        [0, 0.3],
        [0.38, 0.32],
        [0.62, 0],
      ]),
    ),
    piece(
      'chest',
      0xcccccc,
      loft(4, [
        [-0.28, 0.34, 0.28],
        [0.42, 0.46, 0.3],
      ]),
    ),
    piece('head', 0x111111, new PlaneGeometry(0.36, 0.1).translate(0, 0.25, 0.235)),
    piece('plume', 0xbbbbbb, spike(0.12, -0.4, 0.14).rotateX(0.9)),
    piece('handR', 0xffffff, spike(0, -0.85, 0.08).rotateX(-Math.PI / 2)),
    piece('forearmL', 0xdddddd, spike(0.05, -0.55, 0.26)),
    piece('forearmR', 0xdddddd, spike(0.05, -0.4, 0.14)),
    ...(['L', 'R'] as const).flatMap((side) => [
      piece(`upperArm${side}`, 0xdddddd, spike(0.12, -0.4, 0.2)),
      piece(`thigh${side}`, 0xbbbbbb, spike(0, -0.5, 0.18)),
      piece(`shin${side}`, 0xdddddd, spike(0.41, -0.1, 0.17).rotateX(Math.PI)),
    ]),
  ]),
);
