import { Runner } from 'framechart';
import { Animator, type Controller } from 'framechart/three';
import { type Hero, heroMachine } from '../../../../machines/hero.js';
import { heroController, JUMP_TIME } from '../../../../machines/hero-animator.js';
import { BUTTON, type Controls, FULL_TILT } from './controls.js';
import { Fighter, length, type Melee } from './fighter.js';
import type { FighterRig } from './rig.js';

const START_Z = 3;
const RUN_SPEED = 5;
const SHIELD_SPEED = 1.5;
const JUMP_HEIGHT = 1.1;
/** Seconds for which a press waits for the hero to be free. */
const BUFFER = 0.25;
/** An attack or a block turns toward an enemy this close. */
const LOCK_ON = 3.6;

/** `arc` is the cosine of half the angle that a blow sweeps. */
const HERO_BLOWS = {
  slash: { damage: 12, force: 3, range: 1.9, arc: 0.2 },
  finisher: { damage: 22, force: 9, range: 2.1, arc: 0.2 },
  shockwave: { damage: 30, force: 13, range: 3.6, arc: -2 },
} as const;

const REQUESTS = ['attack', 'jump', 'skill'] as const;

/** The body that machines/hero.ts drives. */
export class HeroFighter extends Fighter implements Hero {
  comboQueued = false;
  holdingDefend = false;
  shieldTime = 0;
  /** How far the skill has recharged, from 0 to 1. */
  charge = 1;
  shielded = false;
  private steerX = 0;
  private steerZ = 0;
  /** The blow that is due. It lands in the same step, so a checkpoint need not hold it. */
  private due: keyof typeof HERO_BLOWS = 'slash';

  readonly animator: Animator;
  readonly chart: Runner<typeof heroMachine>;

  constructor(fight: Melee, rig: FighterRig) {
    super(fight, 'hero', rig, 100, 0.45);
    const [base, shield] = heroController.layers;
    const controller: Controller = { ...heroController, layers: [base, { ...shield, mask: [rig.chest] }] };
    this.animator = new Animator(rig.model, rig.clips, controller);
    this.enter(0, START_Z);
    this.chart = new Runner(heroMachine, { owner: this, animator: this.animator });
  }

  get steering(): boolean {
    return this.steerX !== 0 || this.steerZ !== 0;
  }

  get blowIsBlockable(): boolean {
    return !this.blowIsLow && this.blowX * this.faceX + this.blowZ * this.faceZ < 0.2;
  }

  /** Takes in the player's input. */
  read({ x, y, buttons }: Controls): void {
    this.steerX = x / FULL_TILT;
    this.steerZ = (0 - y) / FULL_TILT;
    this.holdingDefend = (buttons & BUTTON.defend) !== 0;
    // A press during the slash is the combo. It asks for no new attack.
    if (buttons & BUTTON.attack && this.chart.curState === 'slash') this.comboQueued = true;
    else for (const name of REQUESTS) if (buttons & BUTTON[name]) this.chart.bufferRequest(name, BUFFER);
  }

  walk(deltaTime: number): void {
    const foe = this.shielded ? this.nearestFoe() : undefined;
    if (foe) this.turn(foe.x - this.x, foe.z - this.z, 14 * deltaTime);
    else this.turn(this.steerX, this.steerZ, 16 * deltaTime);
    const tilt = Math.min(1, length(this.steerX, this.steerZ));
    this.travel(this.steerX, this.steerZ, tilt * (this.shielded ? SHIELD_SPEED : RUN_SPEED), deltaTime);
  }

  fly(deltaTime: number, timeInAir: number): void {
    const t = Math.min(1, timeInAir / JUMP_TIME);
    this.y = 4 * JUMP_HEIGHT * t * (1 - t);
    this.walk(deltaTime);
  }

  land(): void {
    this.y = 0;
  }

  setShield(raised: boolean): void {
    this.shielded = raised;
    this.shieldTime = 0;
  }

  recharge(fraction: number): void {
    this.charge = fraction;
  }

  strike(name: keyof typeof HERO_BLOWS): void {
    this.due = name;
    this.blowDue = true;
  }

  landBlow(): void {
    const blow = HERO_BLOWS[this.due];
    this.fight.cue(this.due, this, blow.range);
    for (const foe of this.fight.enemies) {
      const inRange = this.distanceTo(foe) < blow.range + foe.radius;
      if (foe.standing && inRange && this.facing(foe) > blow.arc) foe.receive(blow, this);
    }
  }

  parry(): void {
    this.fight.cue('parry', this, 0);
    this.fight.freeze(6);
    for (const foe of this.fight.enemies) if (foe.blowDue) foe.chart.send({ type: 'parried' });
  }

  block(): void {
    this.fight.cue('block', this, 0);
    this.push(this.blowX, this.blowZ, this.blowForce);
  }

  revive(): void {
    this.chart.bufferRequest(0, 0);
    this.enter(0, START_Z);
  }

  /** Lunges at the nearest enemy. */
  swing(): void {
    this.comboQueued = false;
    const foe = this.nearestFoe();
    if (foe) this.turn(foe.x - this.x, foe.z - this.z, 1);
    else this.turn(this.steerX, this.steerZ, 1);
    const gap = foe ? Math.max(0, this.distanceTo(foe) - foe.radius - 1) : 0.3;
    this.push(this.faceX, this.faceZ, Math.min(gap, 1.2) * 8);
  }

  private nearestFoe(): Fighter | undefined {
    let nearest: Fighter | undefined;
    for (const foe of this.fight.enemies) {
      if (foe.standing && this.distanceTo(foe) < (nearest ? this.distanceTo(nearest) : LOCK_ON)) nearest = foe;
    }
    return nearest;
  }
}
