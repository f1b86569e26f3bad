import type { Animator } from 'framechart/three';
import { STEP } from './controls.js';
import type { FighterRig, Kind } from './rig.js';

/** How far from the centre a fighter can stand. */
export const FIELD_RADIUS = 15.2;

/** What a blow does to the fighter that it lands on. */
export interface Blow {
  readonly damage: number;
  /** Metres a second of knockback. */
  readonly force: number;
  /** It runs along the ground: a shield is no use, and a jump clears it. */
  readonly low?: boolean;
}

/** The length of a vector. Engines round `Math.hypot` differently, and `Math.sqrt` alike. */
export function length(x: number, z: number): number {
  return Math.sqrt(x * x + z * z);
}

/** Something to show. Cues never feed back into the fight. */
export type Cue = 'slash' | 'finisher' | 'shockwave' | 'slam' | 'hit' | 'block' | 'parry' | 'heal' | 'spawn' | 'alert';

/** What an enemy shows to the hero and to its allies. */
interface Foe {
  readonly assaulting: boolean;
  readonly postX: number;
  readonly postZ: number;
  readonly chart: { send(event: { type: 'alarm' | 'parried' }): void };
}

/** What a fighter knows of the fight that it is in. */
export interface Melee {
  readonly hero: Fighter;
  readonly enemies: readonly (Fighter & Foe)[];
  cue(cue: Cue, fighter: Fighter, amount: number): void;
  freeze(steps: number): void;
  random(): number;
}

/**
 * A body on the field. All that changes is kept in number and boolean fields, which is what a checkpoint copies.
 * It faces along a unit vector and not an angle, because `Math.sin` and its like differ between engines.
 */
export abstract class Fighter {
  x = 0;
  y = 0;
  z = 0;
  faceX = 0;
  faceZ = 1;
  health = 0;
  /** Whether it is on the field, alive or not. */
  present = false;
  /** Metres a second along its facing, eased, for the animator. */
  protected pace = 0;
  private stride = 0;
  private pushX = 0;
  private pushZ = 0;
  /** The blow that has just arrived, and the direction in which it travels. */
  protected blowDamage = 0;
  protected blowForce = 0;
  protected blowX = 0;
  protected blowZ = 0;
  blowIsLow = false;
  /** Its clip has reached its blow in this step. Blows land together, once everyone has moved. */
  blowDue = false;

  abstract readonly animator: Animator;
  abstract readonly chart: { send(event: { type: 'struck' }): void };

  constructor(
    protected readonly fight: Melee,
    readonly kind: Kind,
    readonly rig: FighterRig,
    readonly maxHealth: number,
    readonly radius: number,
  ) {}

  /** Deals the blow that is due. */
  abstract landBlow(): void;

  get standing(): boolean {
    return this.present && this.health > 0;
  }

  distanceTo(other: Fighter): number {
    return length(other.x - this.x, other.z - this.z);
  }

  /** The cosine of the angle between its facing and the way to `other`. */
  facing(other: Fighter): number {
    return ((other.x - this.x) * this.faceX + (other.z - this.z) * this.faceZ) / (this.distanceTo(other) || 1);
  }

  /** Tells the chart of a blow. What comes of it is the chart's decision. */
  receive(blow: Blow, from: Fighter): void {
    const distance = this.distanceTo(from) || 1;
    this.blowDamage = blow.damage;
    this.blowForce = blow.force;
    this.blowIsLow = blow.low === true;
    this.blowX = (this.x - from.x) / distance;
    this.blowZ = (this.z - from.z) / distance;
    this.chart.send({ type: 'struck' });
  }

  bleed(): void {
    this.health = Math.max(0, this.health - this.blowDamage);
    this.push(this.blowX, this.blowZ, this.blowForce);
    this.fight.cue('hit', this, this.blowDamage);
    this.fight.freeze(this.health === 0 ? 5 : 3);
  }

  /** Ends a step: slides with its knockback, and tells the animator how fast it walks. */
  settle(): void {
    this.x += this.pushX * STEP;
    this.z += this.pushZ * STEP;
    this.pushX *= 0.86;
    this.pushZ *= 0.86;
    this.pace += Math.max(-0.5, Math.min(0.5, this.stride - this.pace));
    this.stride = 0;
    this.animator.setFloat('speed', this.pace);
  }

  /** Sets it moving along a unit vector. Friction stops it after about `speed / 8` metres. */
  protected push(x: number, z: number, speed: number): void {
    this.pushX = x * speed;
    this.pushZ = z * speed;
  }

  /** Walks along any vector, whatever its length. */
  protected travel(x: number, z: number, speed: number, deltaTime: number): void {
    const scale = (speed * deltaTime) / (length(x, z) || 1);
    this.x += x * scale;
    this.z += z * scale;
    this.stride = x * this.faceX + z * this.faceZ < -0.3 * length(x, z) ? -speed : speed;
  }

  /** Turns toward any vector, by about `radians` at most. */
  protected turn(x: number, z: number, radians: number): void {
    const size = length(x, z);
    if (size === 0) return;
    const side = (this.faceX * z - this.faceZ * x) / size;
    const arrives = radians >= 1 || (Math.abs(side) <= radians && this.faceX * x + this.faceZ * z > 0);
    const by = side < 0 ? -radians : radians;
    const newX = arrives ? x : this.faceX - this.faceZ * by;
    const newZ = arrives ? z : this.faceZ + this.faceX * by;
    const newSize = length(newX, newZ);
    this.faceX = newX / newSize;
    this.faceZ = newZ / newSize;
  }

  /** Stands it on the field in full health, facing the centre. */
  protected enter(x: number, z: number): void {
    this.x = x;
    this.z = z;
    this.pace = this.stride = this.pushX = this.pushZ = 0;
    this.health = this.maxHealth;
    this.present = true;
    this.turn(-x, -z, 1);
  }
}
