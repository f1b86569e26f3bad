// A character asks some twenty questions of its floor in a step, and each call into Rapier costs more than the answer.
// Most floors are boxes, so those are read once and answered here.
import type { Collider } from '@dimforge/rapier3d-compat';
import { Box3, Quaternion, Ray, Vector3, type Vector3Like } from 'three';

const ray = new Ray();
const local = new Vector3();

/** Where a ray meets a shape, as Rapier gives it. */
export interface RayIntersection {
  readonly timeOfImpact: number;
  readonly normal: Vector3Like;
}

/** A collider that is a box. */
export class Cuboid implements RayIntersection {
  /** From `castRay`. */
  timeOfImpact = 0;
  readonly normal = new Vector3();
  private readonly box = new Box3();
  private readonly center = new Vector3();
  private readonly rotation = new Quaternion();
  private readonly inverse = new Quaternion();

  read(collider: Collider): void {
    const { x, y, z, w } = collider.rotation();
    this.inverse.copy(this.rotation.set(x, y, z, w).normalize()).conjugate();
    this.center.copy(collider.translation());
    this.box.min.copy(this.box.max.copy(collider.halfExtents() as Vector3Like)).negate();
  }

  /** Writes its nearest point, which is `point` itself if that is inside. It gives whether it is. */
  nearest(point: Vector3, target: Vector3): boolean {
    local.subVectors(point, this.center).applyQuaternion(this.inverse);
    this.box.clampPoint(local, target).applyQuaternion(this.rotation).add(this.center);
    return this.box.containsPoint(local);
  }

  /** A ray that starts inside meets it at once. */
  castRay(origin: Vector3Like, direction: Vector3Like, length: number): RayIntersection | null {
    const { box, inverse } = this;
    ray.origin.subVectors(origin, this.center).applyQuaternion(inverse);
    ray.direction.copy(direction).applyQuaternion(inverse);
    if (box.containsPoint(ray.origin)) local.copy(ray.origin);
    else if (!ray.intersectBox(box, local)) return null;
    this.timeOfImpact = local.distanceTo(ray.origin);
    const gapX = box.max.x - Math.abs(local.x);
    const gapY = box.max.y - Math.abs(local.y);
    const gapZ = box.max.z - Math.abs(local.z);
    const axis = gapY <= gapX && gapY <= gapZ ? 1 : gapX <= gapZ ? 0 : 2;
    this.normal
      .set(0, 0, 0)
      .setComponent(axis, -Math.sign(ray.direction.getComponent(axis)))
      .applyQuaternion(this.rotation);
    return this.timeOfImpact <= length ? this : null;
  }
}
