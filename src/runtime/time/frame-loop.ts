import { badDeltaTime, FramechartError, isDeltaTime, quote } from '../errors.js';
import { ADAPTER, type AnimatorAdapter } from '../link/animator-adapter.js';
import { ANY, checkOptions } from '../options.js';
import { SAME_INSTANT } from './seconds.js';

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

const INSIDE: unique symbol = /* @__PURE__ */ Symbol('inside');

/** What a loop keeps to itself. */
class Inside {
  readonly machines = new Set<Driven>();
  /** The same as an array, which a frame walks while machines come and go. It is made again after a change. */
  order: readonly Driven[] | undefined = undefined;
  removals = 0;
  scale = 1;
  owed = 0;
  cancel: (() => void) | undefined = undefined;
  private failure: [unknown] | undefined = undefined;

  constructor(
    private readonly options: FrameLoopOptions,
    readonly maxDelta: number,
  ) {}

  run(isFixed: boolean, deltaTime: number): void {
    this.order ??= [...this.machines];
    const machines = this.order;
    const options = this.options;
    const removals = this.removals;
    for (let index = -1; index < machines.length; index++) {
      try {
        const machine = index < 0 ? undefined : machines[index];
        if (!machine) (isFixed ? options.fixedUpdate : options.update)?.call(options, deltaTime);
        else if (removals !== this.removals && !this.machines.has(machine)) continue;
        else if ('FSMRun' in machine) (isFixed ? machine.fixedRun : machine.FSMRun)?.call(machine, deltaTime);
        else if (!isFixed && !(machine as { [ADAPTER]?: AnimatorAdapter })[ADAPTER]?.driver) machine.update(deltaTime);
      } catch (error) {
        this.failure ??= [error];
      }
    }
  }

  finish(realDeltaTime: number, fixedStep: number): void {
    const failure = this.failure;
    this.failure = undefined;
    this.options.render?.(Math.max(0, this.owed / fixedStep), realDeltaTime);
    if (failure) throw failure[0];
  }
}

/** Drives machines from `requestAnimationFrame` or by hand, with a fixed step, a time scale, pause and single step. */
export class FrameLoop {
  /** While true, game time stands still and only `render` runs. */
  paused = false;
  /** Seconds of game time in one fixed step. */
  readonly fixedStep: number;
  /** @internal */
  declare readonly [INSIDE]: Inside;

  constructor(options: FrameLoopOptions = {}) {
    // An instance of a class, such as the game itself, has fields of its own beside the options.
    const isInstance =
      Object(options) === options &&
      !Array.isArray(options) &&
      ![Object.prototype, null].includes(Object.getPrototypeOf(options));
    if (!isInstance)
      checkOptions('FrameLoop', options, { fixedUpdate: ANY, update: ANY, render: ANY, fixedStep: ANY, maxDelta: ANY });
    this.fixedStep = checked('fixedStep', options.fixedStep ?? 1 / 60, 0.0001);
    this[INSIDE] = new Inside(options, checked('maxDelta', options.maxDelta ?? 0.25, 0.0001));
  }

  /** Game seconds in one real second. */
  get timeScale(): number {
    return this[INSIDE].scale;
  }

  set timeScale(scale: number) {
    this[INSIDE].scale = checked('timeScale', scale, 0);
  }

  /**
   * Runs a machine's `fixedRun` on every fixed step, and its `FSMRun` (an animator's `update`) on every frame.
   * An animator that a chart runs is left to that chart.
   */
  add(machine: Driven): void {
    if (!('FSMRun' in Object(machine) || 'update' in Object(machine))) {
      throw new FramechartError('BAD_ARGUMENT', `FrameLoop: got ${quote(machine)}. Add a machine or an animator.`);
    }
    this[INSIDE].machines.add(machine);
    this[INSIDE].order = undefined;
  }

  /** Stops driving a machine, from this moment. */
  remove(machine: Driven): void {
    if (!this[INSIDE].machines.delete(machine)) return;
    this[INSIDE].order = undefined;
    this[INSIDE].removals++;
  }

  /** Advances on every animation frame, or on a timer where there are none. An error does not end it. */
  start(): void {
    if (this[INSIDE].cancel) return;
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
    this[INSIDE].cancel = () => (hasFrames ? cancelAnimationFrame(handle) : clearTimeout(handle));
    request();
  }

  /** Undoes `start`. */
  stop(): void {
    this[INSIDE].cancel?.();
    this[INSIDE].cancel = undefined;
  }

  /** Runs one frame that took this many real seconds. All of it runs, and then its first error is thrown. */
  advance(realDeltaTime: number): void {
    if (typeof realDeltaTime !== 'number' || !(realDeltaTime >= 0)) throw badDeltaTime('FrameLoop', realDeltaTime);
    const inside = this[INSIDE];
    const real = Math.min(realDeltaTime, inside.maxDelta);
    if (!this.paused) {
      const deltaTime = Math.min(real * inside.scale, 600);
      inside.owed += deltaTime;
      while (inside.owed >= this.fixedStep - SAME_INSTANT && !this.paused) {
        inside.owed -= this.fixedStep;
        inside.run(true, this.fixedStep);
      }
      // A pause from inside a fixed step leaves no backlog either.
      if (this.paused) inside.owed %= this.fixedStep;
      inside.run(false, deltaTime);
    }
    inside.finish(real, this.fixedStep);
  }

  /** Runs one frame of exactly one fixed step, paused or not, whatever the time scale. */
  step(): void {
    this[INSIDE].run(true, this.fixedStep);
    this[INSIDE].run(false, this.fixedStep);
    this[INSIDE].finish(0, this.fixedStep);
  }
}
