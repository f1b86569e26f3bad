import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  Color,
  type ColorRepresentation,
  ExtrudeGeometry,
  IcosahedronGeometry,
  Shape,
  Vector2,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

/** One cross-section of a {@link loft}: its height, its half width, its half depth, and how far forward it sits. */
export type Ring = readonly [y: number, halfWidth: number, halfDepth?: number, z?: number];

/** A closed solid through `rings`, listed from the bottom up. A flat side faces +Z, or an edge when `keel` is set. */
export function loft(sides: number, rings: readonly Ring[], keel = false): BufferGeometry {
  const positions: number[] = [];
  const index: number[] = [];
  for (const [y, halfWidth, halfDepth = halfWidth, z = 0] of rings) {
    for (let side = 0; side < sides; side++) {
      const angle = ((side + (keel ? 0 : 0.5)) / sides) * Math.PI * 2;
      positions.push(Math.sin(angle) * halfWidth, y, Math.cos(angle) * halfDepth + z);
    }
  }
  const top = (rings.length - 1) * sides;
  for (let corner = 0; corner < top; corner++) {
    const next = corner % sides === sides - 1 ? corner + 1 - sides : corner + 1;
    index.push(corner, next, next + sides, corner, next + sides, corner + sides);
  }
  for (let side = 1; side < sides - 1; side++) {
    if (rings[0][1] > 0) index.push(0, side + 1, side);
    if (rings[rings.length - 1][1] > 0) index.push(top, top + side, top + side + 1);
  }
  return new BufferGeometry()
    .setAttribute('position', new BufferAttribute(new Float32Array(positions), 3))
    .setIndex(index);
}

/** A box centred on the origin. */
export function box(width: number, height: number, depth: number): BufferGeometry {
  return new BoxGeometry(width, height, depth);
}

/** A twenty-sided ball centred on the origin. */
export function ball(radius: number): BufferGeometry {
  return new IcosahedronGeometry(radius);
}

/** A flat outline in the XY plane, from z = 0 to z = `depth`. */
export function plate(outline: readonly (readonly [number, number])[], depth: number): BufferGeometry {
  return new ExtrudeGeometry(new Shape(outline.map(([x, y]) => new Vector2(x, y))), { depth, bevelEnabled: false });
}

/** Completes a symmetric outline from its +X half. */
export function mirrored(half: readonly (readonly [number, number])[]): (readonly [number, number])[] {
  const other = half.filter(([x]) => x !== 0).map(([x, y]) => [-x, y] as const);
  return [...half, ...other.reverse()];
}

/** Gives a shape flat faces and one vertex colour, so that any number of shapes can share a draw call. */
export function paint(shape: BufferGeometry, colour: ColorRepresentation): BufferGeometry {
  const flat = shape.index ? shape.toNonIndexed() : shape;
  flat.deleteAttribute('uv');
  flat.computeVertexNormals();
  const rgb = new Color(colour);
  const colours = new Float32Array(flat.getAttribute('position').count * 3);
  for (let offset = 0; offset < colours.length; offset += 3) rgb.toArray(colours, offset);
  return flat.setAttribute('color', new BufferAttribute(colours, 3));
}

/** A colour bright enough to look lit from within, even in shade. */
export function glow(colour: ColorRepresentation): Color {
  return new Color(colour).multiplyScalar(4);
}

/** Joins painted shapes into one geometry. */
export function merge(shapes: BufferGeometry[]): BufferGeometry {
  return mergeGeometries(shapes);
}
