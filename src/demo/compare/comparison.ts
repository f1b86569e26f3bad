import { Body, type Clip, type Controls } from './body.js';
import type { Character, Original, Way } from './originals.js';

const LOG_LINES = 3;

/** A line of a log: what a machine did in one frame, and again in the frames that followed `frame`. */
export interface LoggedFrame {
  frame: number;
  calls: string;
  times: number;
}

/** A body that notes what its machine asks of it. */
class LoggingBody extends Body {
  readonly calls: string[] = [];

  override play(clip: Clip): void {
    this.calls.push(`play('${clip}')`);
    super.play(clip);
  }

  override walk(deltaTime: number): void {
    this.calls.push('walk()');
    super.walk(deltaTime);
  }

  override revive(): void {
    this.calls.push('revive()');
    super.revive();
  }
}

/** One way's character, with a log of what it does. */
export class Side {
  readonly body = new LoggingBody();
  readonly character: Character;
  /** The latest frames in which something happened, oldest first. */
  readonly log: LoggedFrame[] = [];
  private calls = '';

  constructor(way: Way) {
    this.character = way.create(this.body);
  }

  get state(): string {
    return String(this.character.machine.curState);
  }

  /** Runs a frame, and logs it. */
  update(frame: number, controls: Controls, deltaTime: number): void {
    const { body, log, state } = this;
    this.character.update(controls, deltaTime);
    if (this.state !== state) body.calls.push(`→ ${this.state}`);
    const calls = body.calls.join(' ');
    body.calls.length = 0;
    this.calls = calls;
    const last = log.at(-1);
    if (last?.calls === calls) last.times++;
    else if (calls && log.push({ frame, calls, times: 1 }) > LOG_LINES) log.shift();
  }

  /** Whether the last frame made the same calls on both, and left them in the same state and place. */
  matches(other: Side): boolean {
    const a = this.body.position;
    const b = other.body.position;
    return this.calls === other.calls && this.state === other.state && a.right === b.right && a.forward === b.forward;
  }
}

/** One character written three ways and given the same input, with a count of the frames on which they disagree. */
export class Comparison {
  readonly sides: readonly Side[];
  frames = 0;
  differing = 0;

  constructor(readonly original: Original) {
    this.sides = original.ways.map((way) => new Side(way));
  }

  /** Runs one frame on each. */
  update(controls: Controls, deltaTime: number): void {
    const { sides } = this;
    this.frames++;
    for (const side of sides) side.update(this.frames, controls, deltaTime);
    if (!sides[0].matches(sides[1]) || !sides[1].matches(sides[2])) this.differing++;
  }

  /** Slips the hand-rolled machine a request that the others do not get, to show that a difference is noticed. */
  tamper(): void {
    const [{ character, state }] = this.sides;
    character.machine.nextState = state === 'move' ? 'idle' : 'move';
  }
}
