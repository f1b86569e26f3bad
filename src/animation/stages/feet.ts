import { Vector3 } from 'three';
import type { Legs } from '../skeleton/legs.js';
import type { SkeletonPose } from '../skeleton/pose.js';
import type { Skeleton } from '../skeleton/skeleton.js';
import { distance, transformDirection } from '../skeleton/unboxed.js';
import { Foot, FootInput } from './foot.js';
import { type Limb, limbEndingIn } from './limb.js';

/** A model that has gone further in an update than one leg, and this many legs a second, was teleported. */
const TELEPORT_SPEED = 25;
/** So was one that has turned by more than this many radians. And after this many seconds, the last update is too old. */
const TELEPORT_ANGLE = 2;
const LONGEST_UPDATE = 0.5;
/** In legs a second, the fastest that a standing model may be moved with its feet held. */
const MAX_PINNED_SPEED = 0.3;
/** How stiffly the hips follow the lower foot, in radians a second, and their greatest speed, in legs a second. */
const HIPS_STIFFNESS = 14;
const HIPS_SPEED = 0.8;
/** In shares a second, how fast the body rises to make up for clips whose standing foot is under the floor. */
const SETTLE_RATE = 1.9;

/** What the body carries from one update to the next. */
class BodyState {
  /** The model's place in the world, and the way that it faces. */
  x = 0;
  y = 0;
  z = 0;
  heading = 0;
  /** How far the hips are raised, and how fast that is changing. */
  hips = 0;
  hipsSpeed = 0;
  /** How far the clips have lately had the standing foot under the floor. The body rises by that, and not the knees. */
  sunk = 0;
}

const point = new Vector3();

/** Plants a humanoid's feet, in a world where Y is up. The hips go down with the lower one. */
export class Feet {
  /** Set its time, ground, weight and limits before each `solve`. */
  readonly input = new FootInput();
  private readonly body = new BodyState();
  private readonly feet: readonly Foot[];
  private readonly hips: number;
  private started = false;

  constructor(
    skeleton: Skeleton,
    private readonly legs: Legs,
  ) {
    this.hips = skeleton.humanoid.hips as number;
    this.feet = legs.sides.map((leg) => new Foot(leg, limbEndingIn(skeleton, leg.ankle, legs) as Limb));
  }

  /** Takes note of where the model is now, and of its size. */
  follow(pose: SkeletonPose): void {
    const { input, body, legs } = this;
    const { x, y, z } = pose.getWorldPosition(0, input.origin);
    const scale = distance(point.copy(legs.up).applyMatrix4(pose.matrixOf(0)), input.origin).value;
    input.legLength = legs.length * scale;
    input.ankleHeight = legs.ankleHeight * scale;
    input.toesHeight = legs.toesHeight * scale;
    input.groundBand = legs.groundBand * scale;
    transformDirection(point.copy(legs.forward), pose.matrixOf(0));
    const heading = Math.atan2(point.x, point.z);
    const turn = Math.atan2(Math.sin(heading - body.heading), Math.cos(heading - body.heading));
    const moved = Math.sqrt((x - body.x) ** 2 + (y - body.y) ** 2 + (z - body.z) ** 2);
    const isNear =
      moved <= input.legLength * (1 + TELEPORT_SPEED * input.deltaTime) && Math.abs(turn) <= TELEPORT_ANGLE;
    input.snap = !this.started || !isNear || input.deltaTime > LONGEST_UPDATE;
    if (input.snap) input.travel.set(0, 0, 0);
    else input.travel.copy(input.origin).sub(body);
    input.isMoving =
      Math.sqrt(input.travel.x ** 2 + input.travel.z ** 2) > MAX_PINNED_SPEED * input.legLength * input.deltaTime;
    input.turn = input.snap ? 0 : turn;
    body.x = x;
    body.y = y;
    body.z = z;
    body.heading = heading;
  }

  /** `contacts` is what `Pose.footContacts` gives. */
  solve(pose: SkeletonPose, contacts: ArrayLike<number>): void {
    const { input, feet } = this;
    input.snapGround ||= input.snap;
    input.gaitWeight = contacts[2];
    for (let side = 0; side < 2; side++) feet[side].contact = contacts[side];
    for (let side = 0; side < 2; side++) feet[side].plan(pose, input, feet[1 - side]);
    this.easeHips();
    if (this.body.hips !== 0) {
      pose.getWorldPosition(this.hips, point).y += this.body.hips;
      pose.setWorldPosition(this.hips, point);
    }
    for (let side = 0; side < 2; side++) feet[side].place(pose, input);
    this.started = true;
    input.snapGround = false;
  }

  /** Makes the next update snap. */
  reset(): void {
    if (this.started) this.restore([]);
  }

  /** All that it carries between updates. It is empty before the first. */
  save(): number[] {
    return this.started ? this.states().flatMap((state) => Object.values(state).map((value) => value + 0)) : [];
  }

  /** Anything but what `save` gave is taken as a `reset`. */
  restore(saved: unknown): void {
    const fields = this.states().flatMap((state) => Object.keys(state).map((key) => [state, key] as const));
    this.started = Array.isArray(saved) && saved.length === fields.length && saved.every(Number.isFinite);
    for (const [i, [state, key]] of fields.entries())
      Reflect.set(state, key, this.started ? (saved as number[])[i] : 0);
  }

  private states(): object[] {
    return [this.body, ...this.feet.map(({ state }) => state)];
  }

  /** A critically damped spring, in its exact form. */
  private easeHips(): void {
    const { body, input, feet } = this;
    const { deltaTime } = input;
    const down = feet[0].down + feet[1].down;
    const sunk = down > 0 ? (feet[0].down * feet[0].correction + feet[1].down * feet[1].correction) / down : 0;
    body.sunk += (sunk - body.sunk) * (input.snap ? 1 : 1 - Math.exp(-SETTLE_RATE * Math.min(1, down) * deltaTime));
    const wanted = Math.min(feet[0].rise, feet[1].rise) + body.sunk;
    if (input.snapGround) {
      body.hips = wanted;
      body.hipsSpeed = 0;
    }
    if (deltaTime === 0) return;
    const furthest = (2 * HIPS_SPEED * input.legLength) / HIPS_STIFFNESS;
    const off = Math.max(-furthest, Math.min(furthest, body.hips - wanted));
    const push = (body.hipsSpeed + HIPS_STIFFNESS * off) * deltaTime;
    const kept = Math.exp(-HIPS_STIFFNESS * deltaTime);
    body.hips += (off + push) * kept - off;
    body.hipsSpeed = (body.hipsSpeed - HIPS_STIFFNESS * push) * kept;
  }
}
