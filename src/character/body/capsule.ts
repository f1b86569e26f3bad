// Rapier's shape casts are off by 3 cm on a box 200 m wide, and by more than a step on a larger one. Its nearest points
// and its rays are exact, so a capsule is moved a little at a time and then pushed out of what those find.
import type { RigidBody } from '@dimforge/rapier3d-compat';
import { MathUtils, Vector3 } from 'three';
import type { Obstacle } from './obstacle.js';
import type { Surroundings } from './surroundings.js';

/** The margin between a capsule and its collider, as a share of its radius. It keeps Rapier's solver out of the moves. */
const SKIN = 1 / 30;
/** In radii, how close the tests along the axis come. In a mesh, one surface can hide another from a test. */
const CONVEX_SPACING = 1;
const CONCAVE_SPACING = 0.2;

/** Where a capsule touches an obstacle. */
export class Contact {
  obstacle = undefined as unknown as Obstacle;
  /** On the obstacle. */
  readonly point = new Vector3();
  /** From that point to the capsule's axis, and its direction. */
  readonly offset = new Vector3();
  readonly normal = new Vector3();
  /** How long `offset` should be, and by how much it falls short. That is infinite if the axis is inside a solid. */
  clearance = 0;
  depth = 0;
}

const [sample, nearest, offset] = [new Vector3(), new Vector3(), new Vector3()];

/** An upright capsule among its surroundings. */
export class Capsule {
  /** Of its lowest point. */
  readonly position = new Vector3();
  /** What `findDeepest` found. */
  readonly contact = new Contact();
  readonly skin: number;
  /** A body whose colliders it passes through for now. */
  ignored: RigidBody | null = null;
  /** Half the length of its axis. */
  private readonly half: number;

  constructor(
    readonly surroundings: Surroundings,
    readonly height: number,
    readonly radius: number,
  ) {
    this.skin = SKIN * radius;
    this.half = height / 2 - radius;
  }

  /** Lengths under this are rounding. Rapier has 32 bits, so it grows with the distance from the origin. */
  get tolerance(): number {
    const { x, y, z } = this.position;
    return Math.max(1e-3 * this.radius, 3e-7 * Math.max(Math.abs(x), Math.abs(y), Math.abs(z)));
  }

  /** Finds the deepest contact. False if nothing touches. */
  findDeepest(): boolean {
    const { obstacles, count } = this.surroundings;
    const touching = -this.tolerance;
    this.contact.depth = touching;
    for (let i = 0; i < count; i++) {
      if (this.ignored === null || obstacles[i].body !== this.ignored) this.measure(obstacles[i]);
    }
    return this.contact.depth > touching;
  }

  /** How deep it is in one obstacle, or 0. */
  depthIn(obstacle: Obstacle): number {
    this.contact.depth = 0;
    this.measure(obstacle);
    return this.contact.depth;
  }

  /** Updates `contact` if an obstacle is deeper. */
  private measure(obstacle: Obstacle): void {
    const { half, radius, tolerance } = this;
    // Nothing is further from the middle than the ends are, so for a level floor or a far wall one point settles it.
    if (this.measureAt(obstacle, half, half + radius + tolerance) >= half + radius - tolerance) return;
    const least = radius * (obstacle.isConvex ? CONVEX_SPACING : CONCAVE_SPACING);
    for (let along = 0; along < 2 * half; ) {
      const distance = this.measureAt(obstacle, along, 2 * radius);
      // The empty ball around that place covers this much of the capsule.
      along += Math.max(least, Math.sqrt(Math.max(0, distance ** 2 - radius ** 2)));
    }
    this.measureAt(obstacle, 2 * half, 2 * radius);
  }

  /** Tests the obstacle's nearest point to one place along the axis, and gives the distance between the two, or `range`. */
  private measureAt(obstacle: Obstacle, along: number, range: number): number {
    const { position, radius, contact } = this;
    const bottom = position.y + radius;
    sample.set(position.x, bottom + along, position.z);
    if (!obstacle.nearest(sample, range, nearest)) return range;
    offset.set(position.x, MathUtils.clamp(nearest.y, bottom, bottom + 2 * this.half), position.z).sub(nearest);
    const distance = offset.length();
    const clearance = radius - obstacle.slack;
    const depth = obstacle.isInside ? Infinity : clearance - distance;
    if (depth > contact.depth) {
      contact.obstacle = obstacle;
      contact.clearance = clearance;
      contact.depth = depth;
      contact.point.copy(nearest);
      contact.offset.copy(offset);
      contact.normal.copy(offset).divideScalar(distance || 1);
    }
    return obstacle.isInside ? 0 : sample.distanceTo(nearest);
  }
}
