import { Runner } from 'framechart';
import { type Hero, heroMachine } from '../../../machines/hero.js';
import { heroController } from '../../../machines/hero-animator.js';
import { headlessAnimator } from '../../../src/demo/arena/sim/rig.js';
import { BUTTON, type Command, FULL_TILT } from './command.js';
import { type Body, Fighter, length } from './fighter.js';
import type { World } from './world.js';

/** A player's knight, outside his chart. */
export interface KnightBody extends Body {
  steerX: number;
  steerY: number;
  holdingDefend: boolean;
  comboQueued: boolean;
  shielded: boolean;
  shieldTime: number;
}

/** A knight's full health. */
export const KNIGHT_HEALTH = 100;

const BLOWS = {
  slash: { damage: 12, range: 2 },
  finisher: { damage: 22, range: 2.2 },
  shockwave: { damage: 30, range: 3.6 },
} as const;

const REQUESTS = ['attack', 'jump', 'skill'] as const;

/** The Arena's hero chart, on a body that needs no DOM and no renderer. */
export class Knight extends Fighter<KnightBody> implements Hero {
  body: KnightBody;
  readonly blowIsBlockable = true;
  /** A jump clears any blow here. */
  readonly blowIsLow = true;
  readonly chart: Runner<typeof heroMachine>;

  constructor(
    private readonly world: World,
    readonly player: number,
  ) {
    super();
    const hands = { steerX: 0, steerY: 0, holdingDefend: false, comboQueued: false, shielded: false, shieldTime: 0 };
    this.body = { x: (player % 4) - 1.5, y: 0, health: KNIGHT_HEALTH, incoming: 0, ...hands };
    this.chart = new Runner(heroMachine, { owner: this, animator: headlessAnimator(heroController) });
  }

  /** Takes in a command. It only asks: the chart refuses a skill that is recharging, whatever a client sends. */
  read({ x, y, buttons }: Command): void {
    const { body } = this;
    body.steerX = x / FULL_TILT;
    body.steerY = y / FULL_TILT;
    body.holdingDefend = (buttons & BUTTON.defend) !== 0;
    if (buttons & BUTTON.attack) body.comboQueued = true;
    for (const request of REQUESTS) if (buttons & BUTTON[request]) this.chart.nextState = request;
  }

  get steering(): boolean {
    return this.body.steerX !== 0 || this.body.steerY !== 0;
  }

  get holdingDefend(): boolean {
    return this.body.holdingDefend;
  }

  get comboQueued(): boolean {
    return this.body.comboQueued;
  }

  get shieldTime(): number {
    return this.body.shieldTime;
  }

  set shieldTime(seconds: number) {
    this.body.shieldTime = seconds;
  }

  walk(deltaTime: number): void {
    const { steerX, steerY, shielded } = this.body;
    this.travel(steerX, steerY, Math.min(1, length(steerX, steerY)) * (shielded ? 1.5 : 5) * deltaTime);
  }

  fly(deltaTime: number): void {
    this.walk(deltaTime);
  }

  setShield(raised: boolean): void {
    this.body.shielded = raised;
    this.body.shieldTime = 0;
  }

  swing(): void {
    this.body.comboQueued = false;
  }

  strike(name: keyof typeof BLOWS): void {
    const { damage, range } = BLOWS[name];
    for (const guard of this.world.guards) if (this.distanceTo(guard) < range) guard.receive(damage);
  }

  parry(): void {
    for (const guard of this.world.guards)
      if (this.distanceTo(guard) < guard.reach) guard.chart.send({ type: 'parried' });
  }

  revive(): void {
    this.body.health = KNIGHT_HEALTH;
  }

  // These are for show. The page draws from the chart's state, so a tick that is played again shows nothing twice.
  land(): void {}
  recharge(): void {}
  block(): void {}
}
