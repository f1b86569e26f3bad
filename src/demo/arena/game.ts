import { FrameLoop } from 'framechart';
import { createFightInput } from '../fight-input.js';
import { BUTTON, type Controls, FULL_TILT, STEP } from './sim/controls.js';
import { MAX_STEPS } from './sim/recording.js';
import { clockTime, type Session, type Tape } from './sim/session.js';
import type { Takes } from './sim/takes.js';
import { TamperCheck } from './tamper-check.js';

/** The longest frame whose game time is made up for. It is long, because software WebGL takes most of a second. */
const MAX_DELTA = 1.5;

/** Input lets one waiting press of a key through in each update, and holds few. */
const SETTLING_TURNS = 4;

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

/** Runs a session in real time, on its own tape as far as that goes, and then on the player's input. */
export class Game {
  readonly input = createFightInput();
  readonly loop: FrameLoop;
  /** Whether the next step was to come from the tape. Any input takes over, and only that drops the rest. */
  replaying = false;
  /** Holds the fight still while the timeline is being dragged. */
  held = false;
  private readonly tamperCheck: TamperCheck;
  private restartAsked = false;
  /** During an animation frame, the time that the simulation has caught up to, in milliseconds. */
  private moment = Number.POSITIVE_INFINITY;
  private request = 0;

  constructor(
    readonly session: Session,
    readonly takes: Takes,
    private readonly listener: GameListener,
  ) {
    this.tamperCheck = new TamperCheck(session);
    this.loop = new FrameLoop({
      fixedStep: STEP,
      maxDelta: MAX_DELTA,
      fixedUpdate: () => this.fixedUpdate(),
      render: (alpha, realDeltaTime) => {
        if (this.loop.paused) this.checkForTampering();
        // Single steps take no time, and may come by the hundred. The next frame draws them.
        if (realDeltaTime > 0) listener.frame(this.loop.paused || this.held ? 1 : alpha);
      },
    });
  }

  /** With `timeScale` and `step`, this is how the page's buttons work the loop. */
  get paused(): boolean {
    return this.loop.paused;
  }

  set paused(paused: boolean) {
    this.settleInput();
    this.loop.paused = paused;
  }

  get timeScale(): number {
    return this.loop.timeScale;
  }

  set timeScale(scale: number) {
    this.loop.timeScale = scale;
  }

  step(): void {
    this.settleInput();
    this.loop.step();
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

  /** Goes to a step. The tape goes on from there, until the player takes over. */
  seek(step: number): void {
    const { session } = this;
    session.seek(step);
    this.replaying = session.step < session.length;
    this.tamperCheck.accept();
    this.settleInput();
    this.listener.jumped();
  }

  /** Plays a tape from its start: the fight's own, unless given another. */
  replay(tape: Tape = this.session.tape): void {
    if (tape !== this.session.tape) this.takes.keep(this.session);
    this.session.load(tape);
    this.seek(0);
    this.loop.paused = false;
  }

  /** Undoes or redoes a take. It pauses, or a key that is still held would take over again. */
  switchTake(direction: 'earlier' | 'later'): void {
    const take = this.takes.exchange(this.session, direction);
    if (!take) return;
    this.session.load(take.tape);
    this.seek(take.step);
    this.loop.paused = true;
    this.listener.say(`Paused at ${clockTime(take.step)} of the ${direction} take.`);
  }

  dispose(): void {
    cancelAnimationFrame(this.request);
    this.input.dispose();
    this.session.fight.dispose();
  }

  private fixedUpdate(): void {
    const { session, listener } = this;
    const controls = this.read();
    if (this.held) return;
    this.replaying ||= session.step < session.length;
    this.checkForTampering();
    if (controls.buttons !== 0 || controls.x !== 0 || controls.y !== 0) this.takeOver('You have taken over');
    if (this.replaying && session.step === session.length) {
      this.replaying = false;
      listener.say('The replay has ended. Play on from here.');
    }
    if (session.step === MAX_STEPS) listener.say('A recording holds one hour, so the fight has started over.');
    listener.beforeStep();
    if (this.replaying) session.replay();
    else session.play(controls);
    this.tamperCheck.accept();
    listener.afterStep();
  }

  /** The tape could not go on from a fight that has been changed from outside. */
  private checkForTampering(): void {
    const found = this.tamperCheck.find();
    if (found) this.takeOver(found === 'edit' ? 'The fight was changed from outside' : 'You asked for a state');
    if (found === 'edit') this.session.adopt();
  }

  private takeOver(cause: string): void {
    const { session } = this;
    this.replaying = false;
    if (session.step === session.length) return;
    const undo = `“Undo take” brings back the old one, which ran to ${clockTime(session.length)}.`;
    this.listener.say(`${cause}, so a new take starts at ${clockTime(session.step)}. ${undo}`);
    this.takes.keep(session);
    session.cut();
  }

  /** A tap or a glide that is left over from before a seek, or from a pause, must not count as taking over. */
  private settleInput(): void {
    if (this.replaying) for (let turn = 0; turn < SETTLING_TURNS; turn++) this.input.update(1);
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
