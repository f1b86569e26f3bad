import type { Collider, Ray } from '@dimforge/rapier3d-compat';
import { Vector3 } from 'three';
import type { Physics } from '../physics.js';
import { Obstacle, RayHit } from './obstacle.js';
import { parentOf } from './parent.js';

const DOWN = new Vector3(0, -1, 0);
/** Rays that go exactly along an edge can slip between two triangles, and levels are built on round numbers. */
const OFF_GRID = new Vector3(1.3e-4, 0, 0.7e-4);

const [point, start] = [new Vector3(), new Vector3()];

/** Rapier's rule: each must be a member of a group that the other's filter has. */
const interact = (a: number, b: number): boolean => ((a >>> 16) & b) !== 0 && ((b >>> 16) & a) !== 0;

/** The solid colliders around one character. It asks the world once a step, and then only those colliders. */
export class Surroundings {
  /** The first `count` are in use, in the order of their handles, so that a replay meets them in the same order. */
  readonly obstacles: Obstacle[] = [];
  count = 0;
  /** What the last ray met. */
  readonly hit = new RayHit();
  /**
   * Rapier's spatial index is as of the last `world.step()`. These are the colliders that it may have wrong: all of them
   * in a new world, and those that move after a restore.
   */
  unindexed: 'all' | 'moving' | 'none' = 'all';
  /** From `gather`: the index will do from the next step on. */
  isIndexed = false;
  private readonly found: Collider[] = [];
  private foundCount = 0;
  private readonly ray: Ray;

  constructor(
    private readonly physics: Physics,
    private readonly mass: number,
  ) {
    this.ray = new physics.rapier.Ray(new Vector3(), new Vector3());
  }

  /** Finds all that `own` collides with in a box. */
  gather(own: Collider, center: Vector3, halfExtents: Vector3): void {
    const { found, physics, unindexed } = this;
    this.foundCount = this.count = 0;
    physics.world.collidersWithAabbIntersectingAabb(center, halfExtents, this.note);
    // Its own collider shows that the world has been stepped.
    this.isIndexed = unindexed === 'none' || found.slice(0, this.foundCount).includes(own) || !own.isEnabled();
    if (unindexed !== 'none') this.scan(center, halfExtents.length());
    const groups = own.collisionGroups();
    for (let i = 0; i < this.foundCount; i++) {
      const collider = found[i];
      if (collider === found[i - 1] || parentOf(collider) === own.parent()) continue;
      if (collider.isSensor() || !collider.isEnabled() || !interact(groups, collider.collisionGroups())) continue;
      this.obstacles[this.count] ??= new Obstacle();
      this.obstacles[this.count++].read(collider, physics, this.mass);
    }
  }

  /** The obstacle of a collider's handle, if it is near. */
  find(handle: number): Obstacle | undefined {
    for (let i = 0; i < this.count; i++) if (this.obstacles[i].collider.handle === handle) return this.obstacles[i];
    return undefined;
  }

  /** Casts a ray, and leaves the result in `hit`. It passes through light bodies, but for the collider `ground`. */
  castRay(origin: Vector3, direction: Vector3, length: number, ground?: number): boolean {
    let isHit = false;
    this.hit.distance = length;
    for (let i = 0; i < this.count; i++) {
      const obstacle = this.obstacles[i];
      if (obstacle.isLight && obstacle.collider.handle !== ground) continue;
      if (obstacle.castRay(origin, direction, this.ray, this.hit)) isHit = true;
    }
    return isHit;
  }

  /** The same, straight down. */
  castDown(origin: Vector3, length: number, ground?: number): boolean {
    return this.castRay(start.addVectors(origin, OFF_GRID), DOWN, length, ground);
  }

  /** Whether the surface of a fixed collider lies between two points. One that `from` is inside does not count. */
  isWalledOff(from: Vector3, to: Vector3): boolean {
    const { hit } = this;
    const direction = to.clone().sub(from).normalize();
    return this.obstacles.slice(0, this.count).some((obstacle) => {
      hit.distance = from.distanceTo(to);
      return obstacle.isFixed && obstacle.castRay(from, direction, this.ray, hit) && hit.distance > 0;
    });
  }

  /** The height of the terrain that is over a point, within `range`, or NaN. */
  terrainOver(place: Vector3, range: number): number {
    const { hit } = this;
    start.addVectors(place, OFF_GRID).y += range;
    hit.distance = range;
    const terrains = this.obstacles.slice(0, this.count).filter(({ isHeightfield }) => isHeightfield);
    return terrains.some((each) => each.castRay(start, DOWN, this.ray, hit)) ? hit.point.y : Number.NaN;
  }

  private scan(center: Vector3, range: number): void {
    const probe = new Obstacle();
    this.physics.world.forEachCollider((collider) => {
      if (this.unindexed === 'moving' && (parentOf(collider)?.isFixed() ?? true)) return;
      probe.read(collider, this.physics, this.mass);
      if (!probe.nearest(center, range, point)) return;
      if (probe.isInside || point.distanceTo(center) <= range) this.note(collider);
    });
  }

  /** Inserts a collider in order. The index still has those that were removed since the last step, as null. */
  private readonly note = (collider: Collider | null): boolean => {
    if (!collider) return true;
    const { found } = this;
    let at = this.foundCount++;
    for (; at > 0 && found[at - 1].handle > collider.handle; at--) found[at] = found[at - 1];
    found[at] = collider;
    return true;
  };
}
