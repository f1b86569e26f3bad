import { Runner } from 'framechart';
import { Animator, type Controller } from 'framechart/three';
import { type Enemy, enemyMachine } from '../../../../machines/enemy.js';
import { bruteController, enemyController } from '../../../../machines/enemy-animator.js';
import { Fighter, length, type Melee } from './fighter.js';
import type { FighterRig } from './rig.js';

/** `poise` is the least damage that staggers it, and it rises in an assault. It runs once, when its health falls to `nerve`. */
const BUILDS = {
  enemy: {
    controller: enemyController,
    health: 68,
    radius: 0.45,
    speed: 3.6,
    reach: 1.9,
    poise: 0,
    nerve: 25,
    blow: { damage: 12, force: 5, range: 2.2, arc: 0.5, low: false },
  },
  brute: {
    controller: bruteController,
    health: 130,
    radius: 0.7,
    speed: 2.3,
    reach: 2.3,
    poise: 25,
    nerve: 0,
    blow: { damage: 24, force: 11, range: 3, arc: -2, low: true },
  },
} as const;

const MOST_ATTACKERS = 2;
/** Enough that a first slash does not stop a guard's swing, nor the skill a brute's. */
const ASSAULT_POISE = 15;
const STROLL_RANGE = 0.9;

/** Where a wave may stand. None is on the hero's way straight across the field. */
const POSTS = [
  [6.2, -5],
  [9.5, -7],
  [12, -1],
  [11, 7],
  [6.2, 12],
  [3, -12],
].flatMap(([x, z]) => [
  [-x, z],
  [x, z],
]);
/** A wave takes the nearest posts that are at least this far from the hero. */
const SPAWN_DISTANCE = 9;

/** The body that machines/enemy.ts drives. */
export class EnemyFighter extends Fighter implements Enemy {
  /** From the wind-up to the end of the swing. */
  assaulting = false;
  /** How near its blow is, from 0 to 1. It is 0 when none is coming. */
  threat = 0;
  private hasFled = false;
  postX = 0;
  postZ = 0;
  private spotX = 0;
  private spotZ = 0;
  private clockwise = false;

  readonly build: (typeof BUILDS)[keyof typeof BUILDS];
  readonly animator: Animator;
  readonly chart: Runner<typeof enemyMachine>;

  constructor(fight: Melee, kind: keyof typeof BUILDS, rig: FighterRig) {
    super(fight, kind, rig, BUILDS[kind].health, BUILDS[kind].radius);
    this.build = BUILDS[kind];
    this.animator = new Animator<Controller>(rig.model, rig.clips, this.build.controller);
    this.chart = new Runner(enemyMachine, { owner: this, animator: this.animator });
  }

  get heroDistance(): number {
    return this.fight.hero.standing ? this.distanceTo(this.fight.hero) : Number.POSITIVE_INFINITY;
  }

  get reach(): number {
    return this.build.reach;
  }

  get hasOpening(): boolean {
    let attackers = 0;
    for (const ally of this.fight.enemies) if (ally.assaulting) attackers++;
    return attackers < MOST_ATTACKERS;
  }

  get afraid(): boolean {
    return !this.hasFled && this.health <= this.build.nerve;
  }

  get shrugsOffBlow(): boolean {
    return this.blowDamage < this.build.poise + (this.assaulting ? ASSAULT_POISE : 0);
  }

  spawn(): void {
    const { hero, enemies } = this.fight;
    const fromHero = ([x, z]: number[]): number => length(x - hero.x, z - hero.z);
    const taken = ([x, z]: number[]): boolean => enemies.some((it) => it.present && it.postX === x && it.postZ === z);
    const free = POSTS.filter((post) => fromHero(post) >= SPAWN_DISTANCE && !taken(post));
    [this.postX, this.postZ] = free.reduce((best, post) => (fromHero(post) < fromHero(best) ? post : best));
    this.hasFled = false;
    this.enter(this.postX, this.postZ);
    this.fight.cue('spawn', this, 0);
  }

  vanish(): void {
    this.present = false;
  }

  pickSpot(): void {
    this.spotX = this.postX + (this.fight.random() * 2 - 1) * STROLL_RANGE;
    this.spotZ = this.postZ + (this.fight.random() * 2 - 1) * STROLL_RANGE * 2;
  }

  wander(deltaTime: number): void {
    const x = this.spotX - this.x;
    const z = this.spotZ - this.z;
    if (length(x, z) < 0.1) return;
    this.turn(x, z, 6 * deltaTime);
    this.travel(x, z, 1.2, deltaTime);
  }

  shout(): void {
    this.fight.cue('alert', this, 0);
    for (const ally of this.fight.enemies) if (ally !== this) ally.chart.send({ type: 'alarm' });
  }

  pursue(deltaTime: number): void {
    const { hero } = this.fight;
    this.faceHero(8 * deltaTime);
    if (this.heroDistance > this.reach - 0.2)
      this.travel(hero.x - this.x, hero.z - this.z, this.build.speed, deltaTime);
  }

  circle(deltaTime: number): void {
    const side = this.clockwise ? 1 : -1;
    this.faceHero(6 * deltaTime);
    this.travel(side * this.faceZ - this.faceX, -side * this.faceX - this.faceZ, 1.1, deltaTime);
  }

  windUp(): void {
    this.assaulting = true;
    this.clockwise = this.fight.random() < 0.5;
  }

  aim(deltaTime: number): void {
    const progress = this.animator.current().normalizedTime;
    this.threat = Math.min(1, progress);
    // It commits halfway, which leaves time to step aside.
    if (progress < 0.5) this.faceHero(8 * deltaTime);
  }

  strike(): void {
    this.blowDue = true;
  }

  landBlow(): void {
    const { hero } = this.fight;
    const { blow } = this.build;
    this.threat = 0;
    this.fight.cue(blow.low ? 'slam' : 'slash', this, blow.range);
    if (this.heroDistance < blow.range && this.facing(hero) > blow.arc) hero.receive(blow, this);
  }

  /** A blow that has yet to land is lost: the hero's come first. */
  standDown(): void {
    this.assaulting = this.blowDue = false;
    this.threat = 0;
  }

  panic(): void {
    this.hasFled = true;
  }

  retreat(deltaTime: number): void {
    const { hero } = this.fight;
    this.turn(this.x - hero.x, this.z - hero.z, 12 * deltaTime);
    this.travel(this.x - hero.x, this.z - hero.z, this.build.speed * 1.15, deltaTime);
  }

  private faceHero(radians: number): void {
    this.turn(this.fight.hero.x - this.x, this.fight.hero.z - this.z, radians);
  }
}
