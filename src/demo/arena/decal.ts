import { type ColorRepresentation, DoubleSide, Mesh, MeshBasicMaterial, RingGeometry } from 'three';

/** A flat, translucent shape with a colour and an opacity of its own. */
export type Decal = Mesh<RingGeometry, MeshBasicMaterial>;

/** A level ring of radius 1 from `inner` outward. With `arc`, the cosine of half its angle, only the part about +Z. */
export function ringShape(inner: number, arc = -1): RingGeometry {
  const half = Math.acos(Math.max(-1, arc));
  return new RingGeometry(inner, 1, 48, 1, -Math.PI / 2 - half, 2 * half).rotateX(-Math.PI / 2);
}

/** A decal just above the floor. */
export function decal(shape: RingGeometry, color: ColorRepresentation, opacity: number): Decal {
  const material = new MeshBasicMaterial({ color, opacity, transparent: true, depthWrite: false, fog: false });
  const mesh = new Mesh(shape, Object.assign(material, { side: DoubleSide, forceSinglePass: true }));
  mesh.position.y = 0.03;
  return mesh;
}
