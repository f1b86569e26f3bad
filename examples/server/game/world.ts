import { Runner, type Saved } from 'framechart';
import { type Battlefield, matchMachine } from '../../../machines/match.js';
import { type Move, TICK } from './command.js';
import type { FighterSave } from './fighter.js';
import { Guard, type GuardBody } from './guard.js';
import { Knight, type KnightBody } from './knight.js';

/** A whole room at one tick, as plain JSON. */
export interface WorldSave {
  readonly tick: number;
  readonly seed: number;
  readonly match: Saved;
  readonly knights: (FighterSave<KnightBody> & { readonly player: number })[];
  readonly guards: FighterSave<GuardBody>[];
}

/** Seconds from a win or a loss to the next match. */
const INTERVAL = 3;
/** Metres that guards keep between them. */
const ELBOW_ROOM = 1.4;

/** The game. The same moves from the same save give the same world, on the server and on every client. */
export class World implements Battlefield {
  /** The number of ticks played. */
  tick = 0;
  knights: Knight[] = [];
  readonly guards: Guard[];
  readonly waveCount = 3;
  readonly match: Runner<typeof matchMachine>;

  /** `seed` is a whole number from 1 to 2,147,483,646. */
  constructor(
    guards: number,
    private seed = 1,
  ) {
    this.guards = Array.from({ length: guards }, () => new Guard(this));
    this.match = new Runner(matchMachine, { owner: this });
  }

  /** A world that goes on from a save. */
  static from(save: WorldSave): World {
    const world = new World(save.guards.length);
    world.restore(save);
    return world;
  }

  /** Plays one tick. The moves also say who is in the game: a knight comes with his first and goes after his last. */
  step(moves: readonly Move[]): void {
    this.seat(moves);
    for (const [index, knight] of this.knights.entries()) {
      knight.read(moves[index]);
      knight.run();
    }
    for (const guard of this.guards) guard.run();
    this.spreadOut();
    this.match.FSMRun(TICK);
    if (!this.match.matches('playing') && this.match.timeInState > INTERVAL) this.match.send({ type: 'restart' });
    this.tick++;
  }

  save(): WorldSave {
    return {
      tick: this.tick,
      seed: this.seed,
      match: this.match.save(),
      knights: this.knights.map((knight) => ({ player: knight.player, ...knight.save() })),
      guards: this.guards.map((guard) => guard.save()),
    };
  }

  restore({ tick, seed, match, knights, guards }: WorldSave): void {
    this.seat(knights);
    for (const [index, knight] of this.knights.entries()) knight.restore(knights[index]);
    for (const [index, guard] of this.guards.entries()) guard.restore(guards[index]);
    this.match.restore(match);
    this.tick = tick;
    this.seed = seed;
  }

  /** From 0 to 1. Its whole state is `seed`, which is saved, so a tick that is played again draws the same numbers. */
  random(): number {
    this.seed = (this.seed * 48_271) % 2_147_483_647;
    return this.seed / 2_147_483_647;
  }

  get heroIsDead(): boolean {
    return this.knights.length > 0 && this.knights.every((knight) => knight.health <= 0);
  }

  get enemiesLeft(): number {
    return this.guards.reduce((count, guard) => count + (guard.health > 0 ? 1 : 0), 0);
  }

  summon(): void {
    for (const guard of this.guards) guard.chart.send({ type: 'summon' });
  }

  healHero(): void {
    for (const knight of this.knights) knight.chart.send({ type: 'restart' });
  }

  celebrate(): void {
    for (const knight of this.knights) knight.chart.send({ type: 'victory' });
  }

  reset(): void {
    for (const guard of this.guards) guard.chart.send({ type: 'restart' });
    this.healHero();
  }

  private spreadOut(): void {
    const { guards } = this;
    for (let first = 0; first < guards.length; first++) {
      for (let second = 0; second < first && guards[first].health > 0; second++) {
        const [a, b] = [guards[first], guards[second]];
        const overlap = ELBOW_ROOM - a.distanceTo(b);
        if (overlap <= 0 || b.health <= 0) continue;
        a.travel(a.body.x - b.body.x, a.body.y - b.body.y, overlap / 2);
        b.travel(b.body.x - a.body.x, b.body.y - a.body.y, overlap / 2);
      }
    }
  }

  private seat(players: readonly { player: number }[]): void {
    const { knights } = this;
    if (players.length === knights.length && players.every(({ player }, at) => knights[at].player === player)) return;
    this.knights = players.map(({ player }) => knights.find((it) => it.player === player) ?? new Knight(this, player));
  }
}
