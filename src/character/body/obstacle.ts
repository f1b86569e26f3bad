import type { Collider, Ray, RigidBody } from '@dimforge/rapier3d-compat';
import { Quaternion, Vector3 } from 'three';
import type { Physics } from '../physics.js';
import { Cuboid, type RayIntersection } from './cuboid.js';
import { nearestOnHeightfield } from './heightfield.js';
import { parentOf } from './parent.js';

/** Where a ray has met a surface. */
export class RayHit {
  distance = 0;
  readonly point = new Vector3();
  /** It faces the ray. It is zero if the ray began inside a solid. */
  readonly normal = new Vector3();
}

const present = new Vector3();
const rotation = new Quaternion();

/**
 * A collider near a character, placed where the coming `world.step()` will leave it. A character so keeps up with a
 * lift, and two characters never take the same gap.
 */
export class Obstacle {
  collider = undefined as unknown as Collider;
  body: RigidBody | null = null;
  /** It is false for the rarer shapes too, which only costs time. */
  isConvex = false;
  isHeightfield = false;
  isFixed = false;
  isDynamic = false;
  /** A dynamic body that is lighter than the character, who pushes it rather than step onto it. */
  isLight = false;
  /** How far it may stay within the capsule's margin. */
  slack = 0;
  /** From `nearest`: the point was within the solid. */
  isInside = false;
  private isCuboid = false;
  private readonly cuboid = new Cuboid();
  /** In the coming step, its body goes from one place to another and turns about that place. */
  private moves = false;
  private readonly from = new Vector3();
  private readonly to = new Vector3();
  private readonly turn = new Quaternion();
  private readonly turnBack = new Quaternion();

  /** Stands for a collider from now on. `mass` is the character's. */
  read(collider: Collider, { rapier, world, isSteppedFirst }: Physics, mass: number): void {
    const body = parentOf(collider);
    const type = body ? body.bodyType() : rapier.RigidBodyType.Fixed;
    this.collider = collider;
    this.body = body;
    const shape = collider.shapeType();
    const { HeightField, Ball, Capsule, Cylinder, ConvexPolyhedron } = rapier.ShapeType;
    this.isHeightfield = shape === HeightField;
    this.isCuboid = shape === rapier.ShapeType.Cuboid;
    if (this.isCuboid) this.cuboid.read(collider);
    this.isConvex =
      this.isCuboid || shape === Ball || shape === Capsule || shape === Cylinder || shape === ConvexPolyhedron;
    this.isFixed = type === rapier.RigidBodyType.Fixed;
    this.isDynamic = type === rapier.RigidBodyType.Dynamic;
    this.isLight = this.isDynamic && (body as RigidBody).mass() < mass;
    this.slack = 0;
    this.moves = false;
    if (!body || this.isDynamic || this.isFixed) return;
    const { from, to, turn } = this;
    from.copy(body.translation());
    if (type === rapier.RigidBodyType.KinematicPositionBased) {
      const [now, next] = [body.rotation(), body.nextRotation()];
      to.copy(body.nextTranslation());
      turn.set(next.x, next.y, next.z, next.w);
      if (turn.equals(rotation.set(now.x, now.y, now.z, now.w))) turn.identity();
      else turn.multiply(rotation.conjugate()).normalize();
    } else {
      const seconds = isSteppedFirst ? 0 : world.timestep;
      to.copy(body.linvel()).multiplyScalar(seconds).add(from);
      const angle = present.copy(body.angvel()).length() * seconds;
      turn.setFromAxisAngle(present.normalize(), angle);
    }
    this.turnBack.copy(turn).conjugate();
    this.moves = turn.w !== 1 || !to.equals(from);
  }

  /** Writes the collider's place and rotation. */
  getPose(position: Vector3, quaternion: Quaternion): void {
    const { x, y, z, w } = this.collider.rotation();
    this.toFuture(position.copy(this.collider.translation()));
    quaternion.set(x, y, z, w).normalize();
    if (this.moves) quaternion.premultiply(this.turn);
  }

  /** Writes the nearest point of its surface. It may give false if there is none within `range`. */
  nearest(point: Vector3, range: number, target: Vector3): boolean {
    this.toPresent(present.copy(point));
    this.isInside = false;
    if (this.isCuboid) this.isInside = this.cuboid.nearest(present, target);
    else if (this.isHeightfield) {
      if (!nearestOnHeightfield(this.collider, present, range, target)) return false;
    } else {
      const projection = this.collider.projectPoint(present, false);
      if (!projection) return false;
      target.copy(projection.point);
      this.isInside = projection.isInside;
    }
    this.toFuture(target);
    return true;
  }

  /** Updates `hit` if a ray meets it within `hit.distance`. `ray` is room to work in. */
  castRay(origin: Vector3, direction: Vector3, ray: Ray, hit: RayHit): boolean {
    this.toPresent((ray.origin as Vector3).copy(origin));
    (ray.dir as Vector3).copy(direction);
    if (this.moves) (ray.dir as Vector3).applyQuaternion(this.turnBack);
    const found = this.isCuboid
      ? this.cuboid.castRay(ray.origin, ray.dir, hit.distance)
      : this.askRapier(ray, hit.distance);
    if (!found) return false;
    hit.distance = found.timeOfImpact;
    hit.point.copy(origin).addScaledVector(direction, hit.distance);
    hit.normal.copy(found.normal);
    if (this.moves) hit.normal.applyQuaternion(this.turn);
    if (hit.distance === 0) hit.normal.set(0, 0, 0);
    else if (hit.normal.dot(direction) > 0) hit.normal.negate();
    return true;
  }

  /** A game may remove a collider and then ask for a pose, with no step between. */
  private askRapier(ray: Ray, length: number): RayIntersection | null {
    return this.collider.isValid() ? this.collider.castRayAndGetNormal(ray, length, true) : null;
  }

  private toPresent(point: Vector3): void {
    if (this.moves) point.sub(this.to).applyQuaternion(this.turnBack).add(this.from);
  }

  private toFuture(point: Vector3): void {
    if (this.moves) point.sub(this.from).applyQuaternion(this.turn).add(this.to);
  }
}
