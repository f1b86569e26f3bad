import { FrameLoop } from 'framechart';
import { Input } from '../input/index.js';
import { BUTTON, type Controls, FULL_TILT, STEP } from './sim/controls.js';
import { MAX_STEPS } from './sim/recording.js';
import type { Session, Tape } from './sim/session.js';

/** The longest frame whose game time is made up for. It is long, because software WebGL takes most of a second. */
const MAX_DELTA = 1.5;

/** What a `Game` tells its view. */
export interface GameListener {
  beforeStep(): void;
  afterStep(): void;
  /** The fight has jumped to another moment. */
  jumped(): void;
  /** Once an animation frame, paused or not. */
  frame(alpha: number): void;
  say(message: string): void;
}

/** Runs a session in real time, on the player's input or on its own tape. */
export class Game {
  readonly input = new Input();
  readonly loop: FrameLoop;
  /** Whether steps come from the tape. Any input takes over. */
  replaying = false;
  /** Holds the fight still while the timeline is being dragged. */
  held = false;
  private restartAsked = false;
  /** During an animation frame, the time that the simulation has caught up to, in milliseconds. */
  private moment = Number.POSITIVE_INFINITY;
  private request = 0;

  constructor(
    readonly session: Session,
    private readonly listener: GameListener,
  ) {
    this.loop = new FrameLoop({
      fixedStep: STEP,
      maxDelta: MAX_DELTA,
      fixedUpdate: () => this.step(),
      render: (alpha, realDeltaTime) => {
        // Single steps take no time, and may come by the hundred. The next frame draws them.
        if (realDeltaTime > 0) listener.frame(this.loop.paused || this.held ? 1 : alpha);
      },
    });
  }

  /** Runs on animation frames. It advances the loop itself, because input needs to know the time of each step. */
  start(): void {
    let last: number | undefined;
    const tick = (now: number): void => {
      this.request = requestAnimationFrame(tick);
      const seconds = Math.min(Math.max(0, now - (last ?? now)) / 1000, MAX_DELTA);
      last = now;
      this.moment = now - seconds * 1000;
      this.loop.advance(seconds);
      this.moment = Number.POSITIVE_INFINITY;
    };
    this.request = requestAnimationFrame(tick);
  }

  /** Starts the fight again, as the R key does. */
  restart(): void {
    this.restartAsked = true;
    this.loop.paused = false;
  }

  /** Goes to a step. Unless it is replaying, the player plays on from there. */
  seek(step: number): void {
    this.session.seek(step);
    this.listener.jumped();
  }

  /** Plays a tape from its start: the fight's own, unless given another. */
  replay(tape: Tape = this.session.tape): void {
    this.session.load(tape);
    this.replaying = true;
    this.loop.paused = false;
    this.listener.jumped();
  }

  dispose(): void {
    cancelAnimationFrame(this.request);
    this.input.dispose();
    this.session.fight.dispose();
  }

  private step(): void {
    const { session, listener } = this;
    const controls = this.read();
    if (this.held) return;
    if (controls.buttons !== 0 || controls.x !== 0 || controls.y !== 0) this.replaying = false;
    if (this.replaying && session.step === session.length) {
      this.replaying = false;
      listener.say('The replay has ended. Play on from here.');
    }
    if (session.step === MAX_STEPS) listener.say('A recording holds one hour, so the fight has started over.');
    listener.beforeStep();
    if (this.replaying) session.replay();
    else session.play(controls);
    listener.afterStep();
  }

  private read(): Controls {
    const { input, loop } = this;
    // The steps of a long frame each stand for a moment since the last frame, and hear the keys as they were then.
    // A step of slack keeps a key that came just before this frame from waiting for the next.
    const span = (STEP * 1000) / loop.timeScale;
    this.moment += span;
    input.update(STEP, this.moment + span);
    const buttons =
      (input.getButtonDown('jump') ? BUTTON.jump : 0) |
      (input.getButtonDown('attack') ? BUTTON.attack : 0) |
      (input.getButton('defend') ? BUTTON.defend : 0) |
      (input.getButtonDown('skill') ? BUTTON.skill : 0) |
      (input.getButtonDown('restart') || this.restartAsked ? BUTTON.restart : 0);
    this.restartAsked = false;
    // `| 0` turns -0 into 0, as JSON would.
    const x = Math.round(input.getAxis('Horizontal') * FULL_TILT) | 0;
    const y = Math.round(input.getAxis('Vertical') * FULL_TILT) | 0;
    return { x, y, buttons };
  }
}
