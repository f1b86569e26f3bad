/** One frame's input. The axes are read as Unity reads them, and the rest are true while held. */
export interface Controls {
  horizontal: number;
  vertical: number;
  jump: number;
  attack?: boolean;
  defend?: boolean;
  skill?: boolean;
  /** Takes all the character's health. */
  fall?: boolean;
}

/** A place or a direction on the ground, along the character's own axes. */
export interface Offset {
  right: number;
  forward: number;
}

/** What a character can play. */
export type Clip = 'Idle' | 'Walk' | 'Scream' | 'Attack' | 'Defend' | 'Skill' | 'Die';

/** What a transition can ask of a `Body`. */
export type Fact = 'moving' | 'still' | 'attacking' | 'defending' | 'unguarded' | 'casting' | 'dead' | 'finished';

/** Hands off. */
export const STILL: Controls = { horizontal: 0, vertical: 0, jump: 0 };

const DEAD_ZONE = 0.1;
const SPEED = 10;
/** Seconds until a clip that is played once is over. */
const LENGTHS: Partial<Record<Clip, number>> = { Attack: 0.6, Skill: 1.1, Die: 2 };

/** The character without its state machine. Every way of writing the machine drives one of these. */
export class Body {
  readonly moveDir: Offset = { right: 0, forward: 0 };
  readonly position: Offset = { right: 0, forward: 0 };
  /** The clip last played. */
  clip: Clip | '' = '';
  moving = false;
  attacking = false;
  defending = false;
  casting = false;
  dead = false;
  private clipTime = 0;

  get still(): boolean {
    return !this.moving;
  }

  get unguarded(): boolean {
    return !this.defending;
  }

  get finished(): boolean {
    return this.clipTime >= (LENGTHS[this.clip as Clip] ?? 0);
  }

  /** Takes in a frame's input, and lets its time pass. */
  read({ horizontal, vertical, attack, defend, skill, fall }: Controls, deltaTime: number): void {
    if (horizontal !== 0 || vertical !== 0) {
      // Only signs count, and nothing is normalised: a diagonal is 1.41 times as fast.
      this.moveDir.right = Math.sign(horizontal);
      this.moveDir.forward = Math.sign(vertical);
    }
    this.moving = Math.abs(horizontal) >= DEAD_ZONE || Math.abs(vertical) >= DEAD_ZONE;
    this.attacking = attack === true;
    this.defending = defend === true;
    this.casting = skill === true;
    this.dead ||= fall === true;
    this.clipTime += deltaTime;
  }

  play(clip: Clip): void {
    if (clip !== this.clip) this.clipTime = 0;
    this.clip = clip;
  }

  walk(deltaTime: number): void {
    this.position.right += this.moveDir.right * deltaTime * SPEED;
    this.position.forward += this.moveDir.forward * deltaTime * SPEED;
  }

  revive(): void {
    this.dead = false;
  }
}
