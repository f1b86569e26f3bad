import type { Soldier } from '../../../machines/crowd.js';

/** The chart's leaves, numbered for the renderer and for the hand-rolled machine, to which 0 means none. */
export enum Doing {
  idle = 1,
  wander,
  watch,
  taunt,
  flee,
  rest,
}

/** A place on the ground, in metres. */
export interface Spot {
  x: number;
  z: number;
}

const SIGHT = 16;
const CLOSE = 6.5;
const SAFE = 9;
const STROLL_SPEED = 2;
const RUN_SPEED = 8;
const SPACING = 0.74;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** The radius of the field that this many recruits fill. */
export function fieldRadius(count: number): number {
  return SPACING * Math.sqrt(count);
}

/** One soldier's body and senses. Every engine drives the same class, so they differ only in how they decide. */
export class Recruit implements Soldier {
  doing = Doing.idle;
  x = 0;
  z = 0;
  /** The way he faces, as a vector of any length. */
  facingX = 0;
  facingZ = 0;
  private goalX = 0;
  private goalZ = 0;
  private waitLeft = 0;
  private seed: number;
  private readonly homeX: number;
  private readonly homeZ: number;
  /** Scales the square of every distance that he reacts at, so that the rings round the giant have ragged edges. */
  private readonly nerve: number;

  /** Homes spiral outwards by `index`, so a crowd of any size is evenly spread. */
  constructor(
    index: number,
    private readonly giant: Spot,
  ) {
    this.seed = Math.imul(index + 1, 0x9e3779b1) >> 2;
    this.homeX = fieldRadius(index) * Math.cos(index * GOLDEN_ANGLE);
    this.homeZ = fieldRadius(index) * Math.sin(index * GOLDEN_ANGLE);
    this.x = this.homeX + this.random() - 0.5;
    this.z = this.homeZ + this.random() - 0.5;
    this.facingX = this.random() - 0.5;
    this.facingZ = this.random() - 0.5;
    this.nerve = 0.75 + this.random() * 0.5;
  }

  get waited(): boolean {
    return this.waitLeft <= 0;
  }

  get arrived(): boolean {
    return this.x === this.goalX && this.z === this.goalZ;
  }

  get giantInSight(): boolean {
    return this.giantWithin(SIGHT);
  }

  get giantClose(): boolean {
    return this.giantWithin(CLOSE);
  }

  get safe(): boolean {
    return !this.giantWithin(SAFE);
  }

  standEasy(): void {
    this.doing = Doing.idle;
    this.waitLeft = 0.3 + this.random() * 5;
  }

  pickSpot(): void {
    this.doing = Doing.wander;
    this.goalX = this.homeX + (this.random() - 0.5) * 5;
    this.goalZ = this.homeZ + (this.random() - 0.5) * 5;
  }

  notice(): void {
    this.doing = Doing.watch;
    this.waitLeft = 1.2 + this.random() * 3;
  }

  jeer(): void {
    this.doing = Doing.taunt;
  }

  panic(): void {
    this.doing = Doing.flee;
  }

  collapse(): void {
    this.doing = Doing.rest;
    this.waitLeft = 1.5 + this.random() * 2;
  }

  wait(deltaTime: number): void {
    this.waitLeft -= deltaTime;
  }

  stroll(deltaTime: number): void {
    this.facingX = this.goalX - this.x;
    this.facingZ = this.goalZ - this.z;
    if (this.advance(STROLL_SPEED * deltaTime) < 1) return;
    this.x = this.goalX;
    this.z = this.goalZ;
  }

  stare(deltaTime: number): void {
    this.waitLeft -= deltaTime;
    this.facingX = this.giant.x - this.x;
    this.facingZ = this.giant.z - this.z;
  }

  run(deltaTime: number): void {
    this.facingX = this.x - this.giant.x;
    this.facingZ = this.z - this.giant.z;
    this.advance(RUN_SPEED * deltaTime);
  }

  /** Moves the way he faces, and returns the step as a share of that vector's length. */
  private advance(metres: number): number {
    if (this.facingX === 0 && this.facingZ === 0) this.facingZ = 1e-6;
    const share = metres / Math.sqrt(this.facingX * this.facingX + this.facingZ * this.facingZ);
    this.x += this.facingX * share;
    this.z += this.facingZ * share;
    return share;
  }

  private giantWithin(metres: number): boolean {
    const x = this.giant.x - this.x;
    const z = this.giant.z - this.z;
    return x * x + z * z < metres * metres * this.nerve;
  }

  /** His own sequence, so that what he does depends on neither the engine nor his neighbours. */
  private random(): number {
    this.seed = (Math.imul(this.seed, 1664525) + 1013904223) & 0x3fffffff;
    return this.seed / 0x40000000;
  }
}
