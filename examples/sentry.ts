import { Runner, type Saved } from 'framechart';
import { type Enemy, enemyMachine } from '../machines/enemy.js';
import { enemyController } from '../machines/enemy-animator.js';
import { headlessAnimator } from '../src/demo/arena/sim/rig.js';

/** Seconds in a server tick. */
export const TICK = 1 / 30;

/** What the player does in one tick. */
export interface Command {
  readonly move: -1 | 0 | 1;
  readonly attack: boolean;
}

/** All that is outside the chart: a player and a sentry in a corridor. */
export interface World {
  playerX: number;
  playerHealth: number;
  sentryX: number;
  sentryHealth: number;
  hasFled: boolean;
}

/** A `World` and its chart at one tick, as plain JSON. */
export interface Snapshot {
  readonly world: World;
  readonly chart: Saved;
}

const REACH = 2;

/** The Arena's enemy chart with a body made of five values. Its animator keeps time, and draws nothing. */
export class Sentry implements Enemy {
  world: World = { playerX: 0, playerHealth: 100, sentryX: 8, sentryHealth: 50, hasFled: false };
  readonly reach = REACH;
  readonly hasOpening = true;
  readonly shrugsOffBlow = false;
  readonly chart: Runner<typeof enemyMachine> = new Runner(enemyMachine, {
    owner: this,
    animator: headlessAnimator(enemyController),
  });

  constructor() {
    this.chart.send({ type: 'summon' });
  }

  /** Plays one tick. */
  tick({ move, attack }: Command): void {
    const { world, chart } = this;
    world.playerX += move * 4 * TICK;
    if (attack && this.heroDistance < REACH + 0.5) chart.send({ type: 'struck' });
    chart.FSMRun(TICK);
  }

  /** A chart's save leaves out its owner, so the owner's data is saved beside it. */
  save(): Snapshot {
    return { world: { ...this.world }, chart: this.chart.save() };
  }

  /** No entry or exit action runs, and the chart's timers and clips go on from where they were. */
  restore({ world, chart }: Snapshot): void {
    this.chart.restore(chart);
    this.world = { ...world };
  }

  get health(): number {
    return this.world.sentryHealth;
  }

  get heroDistance(): number {
    const { playerX, playerHealth, sentryX } = this.world;
    return playerHealth > 0 ? Math.abs(playerX - sentryX) : Number.POSITIVE_INFINITY;
  }

  get afraid(): boolean {
    return this.health <= 10 && !this.world.hasFled;
  }

  pursue(deltaTime: number): void {
    this.world.sentryX += Math.sign(this.world.playerX - this.world.sentryX) * 3 * deltaTime;
  }

  retreat(deltaTime: number): void {
    this.pursue(-deltaTime);
  }

  strike(): void {
    if (this.heroDistance < REACH) this.world.playerHealth -= 20;
  }

  bleed(): void {
    this.world.sentryHealth -= 10;
  }

  panic(): void {
    this.world.hasFled = true;
  }

  // These are for show, and a server shows nothing.
  spawn(): void {}
  vanish(): void {}
  pickSpot(): void {}
  wander(): void {}
  shout(): void {}
  circle(): void {}
  windUp(): void {}
  aim(): void {}
  standDown(): void {}
}
