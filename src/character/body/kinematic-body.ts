import type { Collider, RigidBody, World } from '@dimforge/rapier3d-compat';
import { Vector3 } from 'three';
import { type Physics, refusal } from '../physics.js';
import type { Capsule } from './capsule.js';
import { parentOf } from './parent.js';

/** The colliders that belong to a living character. */
const owned = new WeakSet<Collider>();
const center = new Vector3();

/** A capsule's counterpart in the world, which sensors, rays, dynamic bodies and other characters meet. */
export class KinematicBody {
  collider: Collider;

  constructor(
    private readonly physics: Physics,
    private readonly capsule: Capsule,
    collisionGroups: number,
  ) {
    const { rapier, world } = physics;
    const { height, radius, skin } = capsule;
    const shape = rapier.ColliderDesc.capsule(height / 2 - radius, radius - skin)
      .setCollisionGroups(collisionGroups)
      // By default a fixed sensor does not notice a kinematic body.
      .setActiveCollisionTypes(rapier.ActiveCollisionTypes.ALL);
    this.collider = world.createCollider(shape, world.createRigidBody(rapier.RigidBodyDesc.kinematicPositionBased()));
    owned.add(this.collider);
  }

  /** False once the world has been freed, or the collider removed from it. */
  get exists(): boolean {
    const { world } = this.physics;
    return world.colliders !== undefined && world.getCollider(this.collider.handle) === this.collider;
  }

  /**
   * Goes to where the capsule is, in the coming `world.step()`. Going `atOnce` gives it no velocity, with which Rapier
   * would shove a dynamic body whose edge it climbs.
   */
  follow(atOnce = false): void {
    center.copy(this.capsule.position).y += this.capsule.height / 2;
    if (atOnce) this.body.setTranslation(center, true);
    else this.body.setNextKinematicTranslation(center);
  }

  /** Goes there at once, where other characters find it too. */
  teleport(): void {
    this.follow(true);
    this.physics.world.propagateModifiedBodyPositionsToColliders();
  }

  /**
   * Finds the collider to go on with after a restore, and changes nothing. A world that comes from a snapshot already
   * has this character's, which no character owns.
   */
  findIn(world: World, savedHandle: number): Collider {
    const copy = world.getCollider(savedHandle);
    const { radius, skin } = this.capsule;
    const isCopy =
      copy?.handle === savedHandle &&
      !owned.has(copy) &&
      parentOf(copy)?.isKinematic() &&
      copy.shapeType() === this.physics.rapier.ShapeType.Capsule &&
      copy.radius() === Math.fround(radius - skin);
    if (isCopy) return copy;
    if (world === this.physics.world && this.exists) return this.collider;
    throw refusal("the world lacks this character's collider. Take its snapshot when you save the character.");
  }

  /** Goes on with what `findIn` gave. */
  adopt(world: World, collider: Collider): void {
    if (collider === this.collider) return;
    if (world === this.physics.world) this.remove();
    owned.delete(this.collider);
    owned.add(collider);
    this.physics.world = world;
    this.collider = collider;
  }

  remove(): void {
    if (this.exists) this.physics.world.removeRigidBody(this.body);
  }

  private get body(): RigidBody {
    return this.collider.parent() as RigidBody;
  }
}
