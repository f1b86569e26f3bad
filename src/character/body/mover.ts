import { Vector3 } from 'three';
import type { Capsule } from './capsule.js';
import type { Obstacle } from './obstacle.js';
import { floorUnder, type Limits, stepHeightAt } from './steps.js';

/** In radii, the longest move between two tests. It is too short to carry the axis through a surface. */
const LONGEST_MOVE = 1 / 3;
/** A longer way than this many of those is cut short. */
const MOST_MOVES = 200;
const MOST_PUSHES = 12;
/** A contact whose normal points down by more than this stops a jump. Any other turns it aside. */
const CEILING_NORMAL = -0.7;

/** The cosine of the widest angle between two normals of one wall. */
const SAME_WALL = 0.995;

const [move, start, level, away, lastWall] = Array.from({ length: 5 }, () => new Vector3());

/** Moves a capsule: over floors and steps, along walls, and through the air. Floors push it only up, and walls only aside. */
export class Mover {
  grounded = false;
  /** What it stands on. There is nothing when it is wedged between slopes that are each too steep. */
  ground: Obstacle | undefined = undefined;
  /** The height of the point on which it stands. */
  footing = 0;
  /** A ceiling stopped the last move. */
  hitCeiling = false;
  /** What the last `resolve` met. */
  private isSupported = false;
  private hasStepped = false;
  private isUnderOverhang = false;

  constructor(
    private readonly capsule: Capsule,
    private readonly limits: Limits,
    /** Is told of each wall, with the level direction that leads away from it. */
    private readonly onWall: (obstacle: Obstacle, normal: Vector3) => void,
  ) {}

  /** Moves by `displacement`. On the ground it follows the floor instead of the Y. */
  move(displacement: Vector3): void {
    const longest = LONGEST_MOVE * this.capsule.radius;
    const count = Math.max(1, Math.ceil(displacement.length() / longest));
    this.hitCeiling = false;
    for (let i = 0; i < Math.min(count, MOST_MOVES); i++) {
      move.copy(displacement).divideScalar(count);
      if (this.grounded || (this.hitCeiling && move.y > 0)) move.y = 0;
      if (this.grounded) this.walk();
      else this.fly();
    }
  }

  /** Moves by `displacement` as a floor carries it. It stops at obstacles, but neither lands nor leaves the ground. */
  carry(displacement: Vector3): void {
    const { grounded, ground, footing } = this;
    const count = Math.ceil(displacement.length() / (LONGEST_MOVE * this.capsule.radius));
    this.grounded = false;
    for (let i = 0; i < Math.min(count, MOST_MOVES); i++) {
      move.copy(displacement).divideScalar(count);
      this.attempt(false);
    }
    this.grounded = grounded;
    this.ground = ground;
    this.footing = footing + displacement.y;
  }

  private walk(): void {
    const { position } = this.capsule;
    const { footing } = this;
    level.copy(position);
    const isMoved = this.attempt(true);
    if (!isMoved || (this.hasStepped && this.isUnderOverhang)) {
      // With no room to stand on a step, it is a wall.
      position.copy(level);
      this.footing = footing;
      if (!this.attempt(false)) this.stayPut();
    }
    if (!this.isSupported) this.snapDown();
  }

  /** Finds the floor again within a step below, or else leaves the ground. */
  private snapDown(): void {
    const { position, radius, skin, tolerance } = this.capsule;
    const { stepHeight, floorNormal } = this.limits;
    const longest = LONGEST_MOVE * radius;
    // First only as far as the steepest floor falls away. From any deeper, an edge would look steeper than it is.
    let drop = Math.min(longest, move.length() * Math.tan(Math.acos(floorNormal)) + 2 * tolerance);
    level.copy(position);
    for (let left = Math.max(stepHeight, radius) + skin; left > 0; left -= drop, drop = Math.min(longest, left)) {
      start.copy(position);
      position.y -= drop;
      if (!this.resolve(true)) this.wedge(start);
      // A slide down a steep face takes time, so it is left to gravity.
      if (Math.hypot(position.x - level.x, position.z - level.z) > longest) break;
      if (this.isSupported) return;
    }
    position.copy(level);
    this.grounded = false;
    this.ground = undefined;
  }

  private fly(): void {
    const isFalling = move.y <= 0;
    if (!this.attempt(isFalling)) {
      move.x = move.z = 0;
      if (!this.attempt(isFalling)) {
        if (isFalling) this.wedge(this.capsule.position);
        else this.hitCeiling = true;
      }
    }
    this.grounded = isFalling && this.isSupported;
    if (!this.grounded) this.ground = undefined;
  }

  /** Tries `move`, and takes it back if it leaves the capsule deeper in something than it was. */
  private attempt(mayStep: boolean): boolean {
    const { capsule } = this;
    const { position, contact } = capsule;
    start.copy(position);
    position.add(move);
    if (this.resolve(mayStep)) return true;
    const { depth } = contact;
    away.copy(position);
    position.copy(start);
    // Something has closed in on it, and it may still walk out.
    const isNoWorse = capsule.findDeepest() && depth < Infinity && depth <= contact.depth + capsule.tolerance / 10;
    if (isNoWorse) position.copy(away);
    return isNoWorse;
  }

  private stayPut(): void {
    move.set(0, 0, 0);
    this.attempt(true);
  }

  private wedge(at: Vector3): void {
    this.capsule.position.copy(at);
    if (this.isSupported) return;
    this.isSupported = true;
    this.ground = undefined;
    this.footing = at.y;
  }

  /** Pushes the capsule out of one contact after another, deepest first. False if it stays caught. */
  private resolve(mayStep: boolean): boolean {
    const { capsule } = this;
    const { contact, position, tolerance } = capsule;
    const { normal, offset } = contact;
    const { footing } = this;
    this.isSupported = this.hasStepped = this.isUnderOverhang = false;
    lastWall.set(0, 0, 0);
    for (let pushes = 0; capsule.findDeepest(); pushes++) {
      if (contact.depth === Infinity) return false;
      const isFloor = normal.y >= this.limits.floorNormal;
      if (contact.depth <= tolerance && !isFloor) break;
      if (pushes === MOST_PUSHES) return contact.depth < capsule.skin / 2;
      const top = isFloor ? contact.point.y : mayStep ? this.stepAt(footing) : Number.NaN;
      if (!Number.isNaN(top)) {
        this.standOn(top);
        this.hasStepped ||= !isFloor;
        if (contact.depth <= tolerance) break;
      } else if (normal.y < CEILING_NORMAL && !this.grounded) {
        position.y -= this.heightOverContact() + offset.y;
        this.hitCeiling = true;
      } else {
        this.isUnderOverhang ||= normal.y < -0.1;
        if (!this.pushAside()) return contact.depth < capsule.skin / 2;
      }
    }
    return true;
  }

  /** How far over or under the contact's point the end of the axis must be, to clear it. */
  private heightOverContact(): number {
    const { clearance, offset } = this.capsule.contact;
    return Math.sqrt(Math.max(0, clearance ** 2 - offset.x ** 2 - offset.z ** 2));
  }

  private standOn(top: number): void {
    const { position, radius, contact } = this.capsule;
    // Against a riser, the contact is under the edge that has to be cleared.
    const edge = contact.normal.y > 0.05 ? contact.point.y : top;
    position.y = edge + this.heightOverContact() - radius;
    this.isSupported = true;
    this.ground = contact.obstacle;
    this.footing = top;
  }

  /** The height of the step that the contact belongs to, or NaN. */
  private stepAt(footing: number): number {
    const { capsule, limits, grounded } = this;
    const { obstacle, normal } = capsule.contact;
    if (normal.y < -0.05 || (obstacle.isLight && obstacle !== this.ground)) return Number.NaN;
    const floor = floorUnder(capsule, limits);
    if (!Number.isNaN(floor)) return stepHeightAt(capsule, grounded ? Math.max(floor, footing) : floor, limits);
    // Over a gap it can climb on, but it cannot hang from a ledge.
    return grounded && move.dot(normal) < 0 ? stepHeightAt(capsule, footing, limits) : Number.NaN;
  }

  /** False if the contact is straight overhead. */
  private pushAside(): boolean {
    const { position, radius, contact } = this.capsule;
    const { offset, clearance, obstacle } = contact;
    const distance = away.set(offset.x, 0, offset.z).length();
    if (distance < 0.02 * radius) return false;
    away.divideScalar(distance);
    const needed = Math.sqrt(clearance ** 2 - offset.y ** 2) - distance;
    // In a corner it goes along the other wall. Straight out of each in turn would take many pushes, and shake it.
    const along = lastWall.x * away.z - lastWall.z * away.x;
    const isCorner = lastWall.dot(away) < SAME_WALL;
    if (isCorner && needed < Math.abs(along) * LONGEST_MOVE * radius) {
      position.x -= (lastWall.z * needed) / along;
      position.z += (lastWall.x * needed) / along;
    } else position.addScaledVector(away, needed);
    lastWall.copy(away);
    this.onWall(obstacle, away);
    return true;
  }
}
