import type { Ball, Collider } from '@dimforge/rapier3d-compat';
import { MathUtils, type Object3D, type PerspectiveCamera, Vector3 } from 'three';
import { badDeltaTime, isDeltaTime, quote } from '../runtime/errors.js';
import { ANY, badArgument, checkOptions, numberRule, type Rule } from '../runtime/options.js';
import { parentOf } from './body/parent.js';
import type { Character } from './character.js';
import { type Physics, physicsOf, type RapierModule, type RapierWorld } from './physics.js';

/** Options of a `FollowCamera`. Lengths are metres, times are seconds, and angles are radians. */
export interface FollowCameraOptions {
  /** Rapier's module, as the character was given it. */
  rapier: RapierModule;
  /** The character's world. */
  world: RapierWorld;
  /** What turns it: an `Input`, or anything else that gives radians to the right and up. */
  input?: { readLook(deltaTime: number): { readonly x: number; readonly y: number } };
  /** How far back it stands where there is room. Default: 2.8 times the character's height. */
  distance?: number;
  /** The way that it looks, about Y, as in a model's `rotation.y`. Default: the way that the character faces. */
  yaw?: number;
  /** How far it looks down. Default 0.3. */
  pitch?: number;
  /** The least and the most that `input` may make of the pitch. Default -0.6 and 1.3. */
  minPitch?: number;
  maxPitch?: number;
  /** The time by which it trails the character. Default 0.08. */
  lag?: number;
  /** Rapier's collision groups, for what blocks it. Default: the character's. */
  collisionGroups?: number;
}

/** Straight up or down, it would have no way to tell which way round to be. */
const PITCH = /* @__PURE__ */ numberRule(-1.55, 1.55, 'radians from -1.55 to 1.55');

const RULES: Record<keyof FollowCameraOptions, Rule> = {
  rapier: ANY,
  world: ANY,
  input: [(value) => typeof Object(value).readLook === 'function', 'an Input'],
  distance: /* @__PURE__ */ numberRule(0, 1e6, 'metres, 0 or more'),
  yaw: /* @__PURE__ */ numberRule(-1e9, 1e9, 'radians'),
  pitch: PITCH,
  minPitch: PITCH,
  maxPitch: PITCH,
  lag: /* @__PURE__ */ numberRule(0, 60, 'seconds, from 0 to 60'),
  collisionGroups: [Number.isInteger, "Rapier's 32 bits of memberships and filter, such as 0x00010003"],
};

/** The time constant with which it backs out once a wall is gone. It comes in at once. */
const RETURN_TIME = 0.3;
/** In heights of the character. A longer move in one frame is a teleport, and the camera cuts. */
const LONGEST_MOVE = 2;
/** In radii of the capsule. From any nearer, the view would be of the inside of the model. */
const HIDING_DISTANCE = 1.5;
const center = /* @__PURE__ */ new Vector3();
const UNTURNED = { x: 0, y: 0, z: 0, w: 1 };

/** A third-person camera that orbits a character, and comes nearer rather than go behind a wall. */
export class FollowCamera {
  /** As the options of these names. The game may set them at any time. */
  yaw: number;
  pitch: number;
  distance: number;
  /** Set it after `World.restoreSnapshot`, which makes a new one. */
  world: RapierWorld;
  private readonly rapier: Physics['rapier'];
  private readonly options: FollowCameraOptions;
  private readonly ball: Ball;
  /** The middle of the capsule's top, where the ball is always clear of the world. */
  private readonly anchor = new Vector3();
  /** What it looks at, which trails the anchor. */
  private readonly pivot = new Vector3();
  private readonly way = new Vector3();
  private armLength = 0;
  private isCut = true;
  private isHiding = false;

  /** Puts the camera behind the character. Its position and rotation are this object's to set from now on. */
  constructor(
    private readonly camera: Object3D,
    private readonly character: Character<RapierWorld>,
    options: FollowCameraOptions,
  ) {
    if (!(camera as PerspectiveCamera)?.isCamera) throw refusal(`got ${quote(camera)}. Pass a three.js camera first.`);
    if (!character?.model?.isObject3D || !character.collider)
      throw refusal(`it cannot follow ${quote(character)}. Pass the Character itself, and not its model.`);
    checkOptions('FollowCamera', options, RULES);
    const { minPitch = -0.6, maxPitch = 1.3, lag = 0.08 } = options;
    if (minPitch > maxPitch) throw refusal(`minPitch is ${minPitch}, and maxPitch ${maxPitch}. Pass the lesser first.`);
    ({ rapier: this.rapier, world: this.world } = physicsOf(options.rapier, options.world, refusal));
    this.options = { ...options, minPitch, maxPitch, lag };
    this.ball = new this.rapier.Ball(1);
    const facing = character.model.getWorldDirection(this.way);
    this.yaw = options.yaw ?? Math.atan2(facing.x, facing.z);
    this.pitch = options.pitch ?? MathUtils.clamp(0.3, minPitch, maxPitch);
    this.distance = options.distance ?? 2.8 * character.height;
    this.update(0);
    // A world that has not been stepped shows no walls yet.
    this.snap();
  }

  /** Moves the camera on. Call it before each picture, with the real time since the last. */
  update(deltaTime: number): void {
    if (!isDeltaTime(deltaTime)) throw badDeltaTime('FollowCamera', deltaTime);
    const { camera, character, anchor, pivot, way } = this;
    const collider = character.collider as Collider;
    const world = this.world as Physics['world'];
    // Rapier would answer a call on a freed world or a removed collider by crashing.
    if (!world?.colliders || world.getCollider(collider.handle) !== collider)
      throw refusal('the character is not in its world. Stop after dispose(), or set "world" after a restore.');
    this.turn(deltaTime);
    const radius = collider.radius();
    this.ball.radius = Math.min(Math.max(nearPlaneRadius(camera), radius / 2), 0.9 * radius);

    character.model.getWorldPosition(way).y += character.height - radius;
    this.isCut ||= way.distanceTo(anchor) > LONGEST_MOVE * character.height;
    anchor.copy(way);
    way.subVectors(pivot, anchor).multiplyScalar(this.isCut ? 0 : remainder(deltaTime, this.options.lag as number));
    // Round a corner or under a lintel, the trail would lead through the wall.
    const trail = way.length();
    if (trail > 1e-4) way.multiplyScalar(this.room(anchor, way.divideScalar(trail), trail));
    pivot.addVectors(anchor, way);

    const level = Math.cos(this.pitch);
    way.set(-Math.sin(this.yaw) * level, Math.sin(this.pitch), -Math.cos(this.yaw) * level);
    const room = this.room(pivot, way, this.distance);
    this.armLength = room - Math.max(0, room - this.armLength) * (this.isCut ? 0 : remainder(deltaTime, RETURN_TIME));
    this.isCut = false;

    camera.position.copy(pivot).addScaledVector(way, this.armLength);
    this.hide(camera.position.distanceTo(anchor) < HIDING_DISTANCE * radius);
    camera.parent?.worldToLocal(camera.position);
    camera.lookAt(way.subVectors(pivot, way));
  }

  /** Makes the next update a cut, with no easing. A teleport of more than two heights does so by itself. */
  snap(): void {
    this.isCut = true;
  }

  /** Shows the model again, if the camera had come so near that it was hidden. */
  dispose(): void {
    this.hide(false);
  }

  private turn(deltaTime: number): void {
    const { yaw, pitch, distance, options } = this;
    if (!(Number.isFinite(yaw) && Math.abs(pitch) <= 1.55 && distance >= 0 && distance <= 1e6))
      checkOptions('FollowCamera', { yaw: yaw ?? null, pitch: pitch ?? null, distance: distance ?? null }, RULES);
    const look = options.input?.readLook(deltaTime);
    if (look?.x) this.yaw -= look.x;
    if (look?.y) this.pitch = MathUtils.clamp(pitch - look.y, options.minPitch as number, options.maxPitch as number);
  }

  /** How far the ball can go, up to `length`. Loose bodies do not stop it, or every crate would jolt the view. */
  private room(from: Vector3, direction: Vector3, length: number): number {
    const { EXCLUDE_SENSORS, EXCLUDE_DYNAMIC } = this.rapier.QueryFilterFlags;
    const own = this.character.collider as Collider;
    const hit = (this.world as Physics['world']).castShape(
      from,
      UNTURNED,
      direction,
      this.ball,
      0,
      length,
      false,
      EXCLUDE_SENSORS | EXCLUDE_DYNAMIC,
      this.options.collisionGroups ?? own.collisionGroups(),
      own,
      own.parent() ?? undefined,
      this.isWall,
    );
    return hit ? Math.min(length, this.refine(from, direction, hit.time_of_impact, hit.collider)) : length;
  }

  /** On a large collider a shape cast is off by centimetres, and differently in each frame. The nearest point is exact. */
  private refine(from: Vector3, direction: Vector3, distance: number, collider: Collider): number {
    const nearest = collider.projectPoint(center.copy(from).addScaledVector(direction, distance), true);
    if (!nearest) return distance;
    const gap = center.sub(nearest.point).length();
    const approach = -center.dot(direction) / gap;
    return approach > 0.1 ? Math.max(0, distance + (gap - this.ball.radius) / approach) : distance;
  }

  /** A capsule on a kinematic body is another character. */
  private readonly isWall = (collider: Collider): boolean =>
    collider.shapeType() !== this.rapier.ShapeType.Capsule || !parentOf(collider)?.isKinematic();

  /** Shows only what it has hidden, so that a model which the game hides stays hidden. */
  private hide(isTooNear: boolean): void {
    const { model } = this.character;
    if (isTooNear ? !model.visible : !this.isHiding) return;
    this.isHiding = isTooNear;
    model.visible = !isTooNear;
  }
}

function refusal(problem: string): Error {
  return badArgument('FollowCamera', problem);
}

/** The share of a gap that is left after `deltaTime`. */
function remainder(deltaTime: number, timeConstant: number): number {
  return timeConstant > 0 ? Math.exp(-deltaTime / timeConstant) : 0;
}

/** From a camera to the corners of its near plane, which must stay out of the walls too. */
function nearPlaneRadius(camera: Object3D): number {
  const { isPerspectiveCamera, near, fov, aspect, zoom } = camera as PerspectiveCamera;
  if (!isPerspectiveCamera) return 0;
  const slope = Math.tan(MathUtils.degToRad(fov / 2)) / zoom;
  // A canvas of no size gives an aspect that is no number.
  return near * Math.sqrt(1 + slope * slope * (1 + aspect * aspect)) || 0;
}
