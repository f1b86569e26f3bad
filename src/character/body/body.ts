import type { RigidBody } from '@dimforge/rapier3d-compat';
import { Vector3 } from 'three';
import { type Physics, refusal } from '../physics.js';
import { Capsule } from './capsule.js';
import { findFreePlace, riseOntoTerrain, SEARCH_RANGE } from './free-place.js';
import { KinematicBody } from './kinematic-body.js';
import { Mover } from './mover.js';
import type { Obstacle } from './obstacle.js';
import { Platform } from './platform.js';
import type { Limits } from './steps.js';
import { Surroundings } from './surroundings.js';

/** A body's size and strength. */
export interface BodySettings {
  readonly height: number;
  readonly radius: number;
  readonly stepHeight: number;
  readonly maxSlope: number;
  readonly mass: number;
  readonly collisionGroups: number;
}

/** In metres a second squared: a character pushes with its mass times this, which is most of its weight. */
const PUSH = 7;
/** Seconds of its way, and heights of the capsule, for which the ground around it is gathered, for the model's sake. */
const SECONDS_AHEAD = 0.15;
const HEIGHTS_AROUND = 0.6;
/** Radians. A slope that was built at exactly the limit is not too steep. */
const SLOPE_MARGIN = 0.005;

const [center, extents, before, impulse] = Array.from({ length: 4 }, () => new Vector3());
const NOWHERE = new Vector3();

/** A character in the physics world. It goes where it is told, as far as the world lets it. */
export class Body {
  readonly capsule: Capsule;
  readonly surroundings: Surroundings;
  readonly mover: Mover;
  readonly kinematic: KinematicBody;
  readonly platform = new Platform();
  readonly limits: Limits;
  /** The level velocity that it tries to keep. Walls take from it. */
  readonly momentum = new Vector3();
  /** How far its floor carried it in the last step. */
  readonly carried = new Vector3();
  /** The level velocity and the length of the step under way, and the bodies that it has pushed in it. */
  private readonly pace = new Vector3();
  private deltaTime = 0;
  private readonly pushed: (RigidBody | null)[] = [];

  constructor(
    readonly physics: Physics,
    private readonly settings: BodySettings,
  ) {
    const { height, radius, stepHeight, maxSlope, mass, collisionGroups } = settings;
    this.limits = { stepHeight, floorNormal: Math.cos(maxSlope + SLOPE_MARGIN) };
    this.surroundings = new Surroundings(physics, mass);
    this.capsule = new Capsule(this.surroundings, height, radius);
    this.mover = new Mover(this.capsule, this.limits, (obstacle, normal) => this.meetWall(obstacle, normal));
    this.kinematic = new KinematicBody(physics, this.capsule, collisionGroups);
  }

  /** Goes to a place, or to the nearest that is free, and stands if there is a floor. If it throws, it has not moved. */
  place(position: Vector3): void {
    const { capsule } = this;
    before.copy(capsule.position);
    capsule.position.copy(position);
    this.surroundings.unindexed = 'all';
    this.lookAround(SEARCH_RANGE * capsule.height);
    riseOntoTerrain(capsule);
    if (!this.escape(false)) {
      capsule.position.copy(before);
      throw refusal(`(${position.toArray().join(', ')}) is deep inside a collider. Choose a place in the open.`);
    }
    this.momentum.set(0, 0, 0);
    this.settle();
  }

  /** Stands on any floor that it touches. */
  settle(): void {
    const { mover, platform } = this;
    this.lookAround(0);
    this.deltaTime = 0;
    mover.grounded = false;
    mover.move(NOWHERE);
    platform.standOn(undefined);
    platform.standOn(mover.ground);
    this.kinematic.teleport();
  }

  /** Rides on its floor, and then moves by `displacement`, in `deltaTime` seconds. It is not moved in Y on the ground. */
  step(displacement: Vector3, deltaTime: number): void {
    const { capsule, mover, platform, surroundings } = this;
    this.deltaTime = 0;
    this.ride(displacement.length() + (SECONDS_AHEAD * Math.hypot(displacement.x, displacement.z)) / deltaTime);
    this.deltaTime = deltaTime;
    this.pace.copy(displacement).setY(0).divideScalar(deltaTime);
    if (this.pushed.length > 0) this.pushed.length = 0;
    mover.move(displacement);
    if (capsule.contact.depth === Infinity && capsule.findDeepest() && capsule.contact.depth === Infinity) {
      before.copy(capsule.position);
      this.escape(true);
      this.carried.add(capsule.position).sub(before);
    }
    platform.standOn(mover.ground);
    this.kinematic.follow(mover.ground?.isDynamic);
    if (surroundings.isIndexed) surroundings.unindexed = 'none';
  }

  /** Gathers the colliders that are within `reach` of what it can touch or stand on. */
  lookAround(reach: number): void {
    const { position, height, radius } = this.capsule;
    center.copy(position).y += height / 3;
    extents.set(radius, height / 3, radius).addScalar(HEIGHTS_AROUND * height + reach);
    this.surroundings.gather(this.kinematic.collider, center, extents);
  }

  private escape(isCrushed: boolean): boolean {
    const { capsule } = this;
    this.lookAround(0);
    if (!capsule.findDeepest() || capsule.contact.depth < capsule.skin) return true;
    this.lookAround((SEARCH_RANGE + 1) * capsule.height);
    return findFreePlace(capsule, this.limits.floorNormal, isCrushed);
  }

  private ride(reach: number): void {
    const { capsule, mover, platform, surroundings, carried } = this;
    this.lookAround(reach + carried.length());
    const ground = platform.handle === undefined ? undefined : surroundings.find(platform.handle);
    mover.ground = ground;
    this.allowLeaning();
    carried.set(0, 0, 0);
    if (!platform.follow(ground, capsule.position)) return;
    // A floor that has gone further than this was teleported, or is another collider that has the saved one's handle.
    if (platform.displacement.length() > capsule.height) {
      platform.turn = 0;
      return;
    }
    before.copy(capsule.position);
    capsule.ignored = ground?.body ?? null;
    mover.carry(platform.displacement);
    capsule.ignored = null;
    carried.subVectors(capsule.position, before);
  }

  /** A dynamic body comes to rest against the collider, inside the capsule's margin. That must not shove the character. */
  private allowLeaning(): void {
    const { capsule } = this;
    const { obstacles, count } = this.surroundings;
    for (let i = 0; i < count; i++) {
      const obstacle = obstacles[i];
      if (obstacle.isDynamic && obstacle !== this.mover.ground)
        obstacle.slack = Math.min(capsule.depthIn(obstacle), capsule.radius / 3);
    }
  }

  private meetWall({ body, isDynamic }: Obstacle, normal: Vector3): void {
    const { momentum } = this;
    const yielding = body && isDynamic ? Math.max(0, this.push(body, normal)) : 0;
    const excess = -momentum.dot(normal) - yielding;
    if (excess > 0) momentum.addScaledVector(normal, excess);
  }

  /** Speeds a body up toward the character's own pace, as far as its strength goes. It gives the body's new speed. */
  private push(body: RigidBody, normal: Vector3): number {
    const speed = -impulse.copy(body.linvel()).dot(normal);
    const mass = body.mass();
    const strength = Math.min(mass * (-this.pace.dot(normal) - speed), PUSH * this.settings.mass * this.deltaTime);
    if (!(strength > 0) || this.pushed.includes(body)) return speed;
    this.pushed.push(body);
    body.applyImpulse(impulse.copy(normal).multiplyScalar(-strength), true);
    return speed + strength / mass;
  }
}
