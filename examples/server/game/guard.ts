import { Runner } from 'framechart';
import { type Enemy, enemyMachine } from '../../../machines/enemy.js';
import { enemyController } from '../../../machines/enemy-animator.js';
import { headlessAnimator } from '../../../src/demo/arena/sim/rig.js';
import { type Body, FIELD, Fighter } from './fighter.js';
import type { Knight } from './knight.js';
import type { World } from './world.js';

/** An enemy, outside its chart. */
export interface GuardBody extends Body {
  strollX: number;
  strollY: number;
  assaulting: boolean;
  hasFled: boolean;
}

/** A guard's full health. */
export const GUARD_HEALTH = 60;

const SPEED = 3.2;
const ATTACKERS_FOR_EACH_KNIGHT = 2;

/** The Arena's enemy chart. It goes for whichever living knight is nearest. */
export class Guard extends Fighter<GuardBody> implements Enemy {
  body: GuardBody;
  readonly reach = 1.9;
  readonly shrugsOffBlow = false;
  readonly chart: Runner<typeof enemyMachine>;

  constructor(private readonly world: World) {
    super();
    const mind = { strollX: 0, strollY: 0, assaulting: false, hasFled: false };
    this.body = { x: 0, y: 0, health: 0, incoming: 0, ...mind };
    this.chart = new Runner(enemyMachine, { owner: this, animator: headlessAnimator(enemyController) });
  }

  get heroDistance(): number {
    const target = this.target();
    return target ? this.distanceTo(target) : Number.POSITIVE_INFINITY;
  }

  get hasOpening(): boolean {
    let attackers = 0;
    for (const { body } of this.world.guards) if (body.assaulting) attackers++;
    return attackers < ATTACKERS_FOR_EACH_KNIGHT * this.world.knights.length;
  }

  get afraid(): boolean {
    return !this.body.hasFled && this.health <= 20;
  }

  spawn(): void {
    Object.assign(this.body, { x: 0, y: 0, health: GUARD_HEALTH, hasFled: false });
    this.travel(this.world.random() - 0.5, this.world.random() - 0.5, FIELD * 0.7);
  }

  vanish(): void {
    this.body.health = 0;
  }

  /** Its strolls lean toward the middle, so that a fight finds even a knight who stands still. */
  pickSpot(): void {
    this.body.strollX = (this.world.random() - 0.5) * FIELD - this.body.x;
    this.body.strollY = (this.world.random() - 0.5) * FIELD - this.body.y;
  }

  wander(deltaTime: number): void {
    this.travel(this.body.strollX, this.body.strollY, 1.2 * deltaTime);
  }

  shout(): void {
    for (const ally of this.world.guards) if (ally !== this) ally.chart.send({ type: 'alarm' });
  }

  pursue(deltaTime: number): void {
    if (this.heroDistance > this.reach - 0.3) this.approach(SPEED * deltaTime);
  }

  retreat(deltaTime: number): void {
    this.approach(-SPEED * deltaTime);
  }

  circle(deltaTime: number): void {
    const aim = this.target()?.body;
    if (aim) this.travel(aim.y - this.body.y, this.body.x - aim.x, 1.1 * deltaTime);
  }

  windUp(): void {
    this.body.assaulting = true;
  }

  strike(): void {
    if (this.heroDistance < this.reach + 0.3) this.target()?.receive(8);
  }

  standDown(): void {
    this.body.assaulting = false;
  }

  panic(): void {
    this.body.hasFled = true;
  }

  // This is for show.
  aim(): void {}

  private approach(metres: number): void {
    const aim = this.target()?.body;
    if (aim) this.travel(aim.x - this.body.x, aim.y - this.body.y, metres);
  }

  private target(): Knight | undefined {
    let nearest: Knight | undefined;
    for (const knight of this.world.knights) {
      if (knight.health > 0 && (!nearest || this.distanceTo(knight) < this.distanceTo(nearest))) nearest = knight;
    }
    return nearest;
  }
}
