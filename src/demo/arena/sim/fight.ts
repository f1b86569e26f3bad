import { Runner } from 'framechart';
import { type Battlefield, matchMachine } from '../../../../machines/match.js';
import { BUTTON, type Controls, STEP } from './controls.js';
import { EnemyFighter } from './enemy.js';
import { type Cue, FIELD_RADIUS, type Fighter, length } from './fighter.js';
import { HeroFighter } from './hero.js';
import { type FighterRig, headlessRig, type Kind } from './rig.js';

const ENEMY_KINDS = ['enemy', 'enemy', 'enemy', 'brute', 'brute'] as const;
/** Each wave, as indexes of `ENEMY_KINDS`. */
const WAVES = [
  [0, 1],
  [3, 0, 1],
  [3, 4, 0, 1, 2],
] as const;
const HEALING = 35;

/**
 * The whole game, with nothing to draw it. The same seed and controls give the same fight on any engine: the step is
 * fixed, chance is seeded, and the arithmetic is + - * / and the square root.
 */
export class Fight implements Battlefield {
  readonly hero: HeroFighter;
  readonly enemies: readonly EnemyFighter[];
  /** The hero, then the enemies. Enemies stay in the list between waves. */
  readonly fighters: readonly (HeroFighter | EnemyFighter)[];
  readonly match: Runner<typeof matchMachine>;
  /** The fighters' charts, then the match's. */
  readonly charts: readonly Runner[];
  readonly waveCount = WAVES.length;
  /** `amount` is the damage, the healing or the range. */
  onCue: ((cue: Cue, fighter: Fighter, amount: number) => void) | undefined;
  /** The state of the random numbers. */
  luck: number;
  private frozenSteps = 0;

  constructor(seed: number, rig: (kind: Kind) => FighterRig = headlessRig) {
    this.luck = seed;
    this.hero = new HeroFighter(this, rig('hero'));
    this.enemies = ENEMY_KINDS.map((kind) => new EnemyFighter(this, kind, rig(kind)));
    this.fighters = [this.hero, ...this.enemies];
    this.match = new Runner(matchMachine, { owner: this });
    this.charts = [...this.fighters.map(({ chart }) => chart), this.match];
  }

  /** Plays one step. */
  step(controls: Controls): void {
    const { hero, fighters } = this;
    if (controls.buttons & BUTTON.restart) this.match.send({ type: 'restart' });
    hero.read(controls);
    if (this.frozenSteps > 0) {
      this.frozenSteps--;
      return;
    }
    for (const fighter of fighters) fighter.chart.FSMRun(STEP);
    for (const fighter of fighters) if (fighter.present) fighter.settle();
    this.keepApart();
    for (const fighter of fighters) {
      if (fighter.blowDue) fighter.landBlow();
      fighter.blowDue = false;
    }
    this.match.FSMRun(STEP);
  }

  /** From 0 up to 1, from a counter put through MurmurHash3's finaliser. */
  random(): number {
    this.luck = (this.luck + 0x9e3779b9) >>> 0;
    let bits = Math.imul(this.luck ^ (this.luck >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 0x1_0000_0000;
  }

  /** Holds everything still for a few steps, which gives a blow its weight. */
  freeze(steps: number): void {
    this.frozenSteps = Math.max(this.frozenSteps, steps);
  }

  cue(cue: Cue, fighter: Fighter, amount: number): void {
    this.onCue?.(cue, fighter, amount);
  }

  get heroIsDead(): boolean {
    return !this.hero.standing;
  }

  get enemiesLeft(): number {
    let left = 0;
    for (const enemy of this.enemies) if (enemy.standing) left++;
    return left;
  }

  summon(wave: number): void {
    for (const index of WAVES[wave - 1]) this.enemies[index].chart.send({ type: 'summon' });
  }

  healHero(): void {
    const gain = Math.min(HEALING, this.hero.maxHealth - this.hero.health);
    this.hero.health += gain;
    if (gain > 0) this.cue('heal', this.hero, gain);
  }

  celebrate(): void {
    this.hero.chart.send({ type: 'victory' });
  }

  reset(): void {
    this.frozenSteps = 0;
    for (const fighter of this.fighters) fighter.chart.send({ type: 'restart' });
  }

  /** Stops every chart and animator. */
  dispose(): void {
    this.match.stop();
    for (const { chart, animator } of this.fighters) {
      chart.stop();
      animator.dispose();
    }
  }

  private keepApart(): void {
    const { fighters } = this;
    for (let index = 0; index < fighters.length; index++) {
      const one = fighters[index];
      for (let next = index + 1; next < fighters.length; next++) {
        const other = fighters[next];
        const distance = one.distanceTo(other);
        const overlap = one.radius + other.radius - distance;
        if (overlap <= 0 || !one.standing || !other.standing) continue;
        const x = distance === 0 ? overlap / 2 : ((other.x - one.x) / distance) * (overlap / 2);
        const z = distance === 0 ? 0 : ((other.z - one.z) / distance) * (overlap / 2);
        one.x -= x;
        one.z -= z;
        other.x += x;
        other.z += z;
      }
      const inside = Math.min(1, FIELD_RADIUS / length(one.x, one.z));
      one.x *= inside;
      one.z *= inside;
    }
  }
}
