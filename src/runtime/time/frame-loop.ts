import { badDeltaTime, FramechartError, isDeltaTime, quote } from '../errors.js';
import type { Puppet } from '../link/puppet.js';
import { SAME_INSTANT } from './clock.js';

/** What a `FrameLoop` can drive: a Runner, FSM, StateMachine or Crowd, or an Animator. */
export type Driven =
  { FSMRun(deltaTime: number): void; fixedRun?(deltaTime: number): void } | { update(deltaTime: number): void };

/** Options of a `FrameLoop`. Times are seconds. */
export interface FrameLoopOptions {
  /** Runs once for each whole `fixedStep` of game time that has gone by. */
  fixedUpdate?(deltaTime: number): void;
  /** Runs once a frame, after the fixed steps, with the game time that the frame took. */
  update?(deltaTime: number): void;
  /** Runs last, paused or not. `alpha` is the part of a fixed step still to run, for interpolating. */
  render?(alpha: number, realDeltaTime: number): void;
  /** 1/60 unless given. */
  fixedStep?: number;
  /** The most real time that one frame may account for, 0.25 unless given. The rest is dropped, not owed. */
  maxDelta?: number;
}

/** Checks a number of seconds or a scale, which must be at least `least` and at most 600. */
function checked(name: string, value: number, least: number): number {
  if (isDeltaTime(value) && value >= least) return value;
  throw new FramechartError(
    'BAD_ARGUMENT',
    `FrameLoop: ${name} is ${quote(value)}. Use a number from ${least} to 600.`,
  );
}

/** Drives machines from `requestAnimationFrame` or by hand, with a fixed step, a time scale, pause and single step. */
export class FrameLoop {
  /** While true, game time stands still and only `render` runs. */
  paused = false;
  /** Seconds of game time in one fixed step. */
  readonly fixedStep: number;
  readonly #maxDelta: number;
  readonly #options: FrameLoopOptions;
  readonly #machines = new Set<Driven>();
  /** The same as an array, which a frame walks while machines come and go. It is made again after a change. */
  #order: readonly Driven[] | undefined;
  #removals = 0;
  #scale = 1;
  #owed = 0;
  #cancel: (() => void) | undefined;
  #failure: [unknown] | undefined;

  constructor(options: FrameLoopOptions = {}) {
    this.#options = options;
    this.fixedStep = checked('fixedStep', options.fixedStep ?? 1 / 60, 0.0001);
    this.#maxDelta = checked('maxDelta', options.maxDelta ?? 0.25, 0.0001);
  }

  /** Game seconds in one real second. */
  get timeScale(): number {
    return this.#scale;
  }

  set timeScale(scale: number) {
    this.#scale = checked('timeScale', scale, 0);
  }

  /**
   * Runs a machine's `fixedRun` on every fixed step, and its `FSMRun` (an animator's `update`) on every frame.
   * An animator that a chart runs is left to that chart.
   */
  add(machine: Driven): void {
    if (!('FSMRun' in Object(machine) || 'update' in Object(machine))) {
      throw new FramechartError('BAD_ARGUMENT', `FrameLoop: got ${quote(machine)}. Add a machine or an animator.`);
    }
    this.#machines.add(machine);
    this.#order = undefined;
  }

  /** Stops driving a machine, from this moment. */
  remove(machine: Driven): void {
    if (!this.#machines.delete(machine)) return;
    this.#order = undefined;
    this.#removals++;
  }

  /** Advances on every animation frame, or on a timer where there are none. An error does not end it. */
  start(): void {
    if (this.#cancel) return;
    const hasFrames = typeof requestAnimationFrame === 'function';
    let last: number | undefined;
    let handle: number;
    const request = (): void => {
      handle = hasFrames ? requestAnimationFrame(tick) : (setTimeout(tick, this.fixedStep * 1000) as never);
    };
    const tick = (now: number = performance.now()): void => {
      const elapsed = Math.max(0, now - (last ?? now)) / 1000;
      last = now;
      request();
      this.advance(elapsed);
    };
    this.#cancel = () => (hasFrames ? cancelAnimationFrame(handle) : clearTimeout(handle));
    request();
  }

  /** Undoes `start`. */
  stop(): void {
    this.#cancel?.();
    this.#cancel = undefined;
  }

  /** Runs one frame that took this many real seconds. All of it runs, and then its first error is thrown. */
  advance(realDeltaTime: number): void {
    if (typeof realDeltaTime !== 'number' || !(realDeltaTime >= 0)) throw badDeltaTime('FrameLoop', realDeltaTime);
    const real = Math.min(realDeltaTime, this.#maxDelta);
    if (!this.paused) {
      const deltaTime = Math.min(real * this.#scale, 600);
      this.#owed += deltaTime;
      while (this.#owed >= this.fixedStep - SAME_INSTANT && !this.paused) {
        this.#owed -= this.fixedStep;
        this.#run(true, this.fixedStep);
      }
      // A pause from inside a fixed step leaves no backlog either.
      if (this.paused) this.#owed %= this.fixedStep;
      this.#run(false, deltaTime);
    }
    this.#finish(real);
  }

  /** Runs one frame of exactly one fixed step, paused or not, whatever the time scale. */
  step(): void {
    this.#run(true, this.fixedStep);
    this.#run(false, this.fixedStep);
    this.#finish(0);
  }

  #run(isFixed: boolean, deltaTime: number): void {
    this.#order ??= [...this.#machines];
    const machines = this.#order;
    const options = this.#options;
    const removals = this.#removals;
    for (let index = -1; index < machines.length; index++) {
      try {
        const machine = index < 0 ? undefined : machines[index];
        if (!machine) (isFixed ? options.fixedUpdate : options.update)?.call(options, deltaTime);
        else if (removals !== this.#removals && !this.#machines.has(machine)) continue;
        else if ('FSMRun' in machine) (isFixed ? machine.fixedRun : machine.FSMRun)?.call(machine, deltaTime);
        else if (!isFixed && !(machine as { puppet?: Puppet }).puppet?.driver) machine.update(deltaTime);
      } catch (error) {
        this.#failure ??= [error];
      }
    }
  }

  #finish(realDeltaTime: number): void {
    const failure = this.#failure;
    this.#failure = undefined;
    this.#options.render?.(Math.max(0, this.#owed / this.fixedStep), realDeltaTime);
    if (failure) throw failure[0];
  }
}
