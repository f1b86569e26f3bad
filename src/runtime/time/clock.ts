import { coarsePart, NO_DELAY } from './seconds.js';
import { type DelayedEvent, type Timer, withoutTimers, withTimer } from './timers.js';

// A clock is a run of numbers in an array, with each time as a coarse and a fine part (see seconds.ts):
// [now (2), the next deadline (1), when each active state was entered (2 each)]. A state's "slot" is its offset in that run.

const NEXT_DEADLINE = 2;

/** The slot of a chart's root. */
export const FIRST_SLOT = 3;

/** Machines made together tend to run together, so their clocks share an array. */
let shared = /* @__PURE__ */ new Float64Array(0);
let used = 0;

/** A class, since an object literal shares its shape with others, and its number may then be allocated on each write. */
class Wait {
  seconds = 0;
}

const wait = /* @__PURE__ */ new Wait();

/** Seconds, then what that float rounds away. With both, a restored machine keeps time to the last bit. */
export type ExactTime = [seconds: number, residue: number];

function exactTime(coarse: number, fine: number): ExactTime {
  const seconds = coarse + fine;
  return [seconds, fine - (seconds - coarse)];
}

/**
 * One machine's game time: now, when each active state was entered, and the timers that are pending. What a quiet frame
 * calls takes and gives its fractions in objects, since passing one allocates unless the call is inlined.
 */
export class Clock {
  private times: Float64Array = shared;
  /** Where its numbers begin in `times`, and how many it has room for. */
  private at = 0;
  private length = 0;
  /** The first timer, in order of deadline. */
  timers: Timer | undefined = undefined;

  constructor(length: number) {
    this.reserve(length);
    this.setTimers(undefined);
  }

  /** The two parts of the time now. */
  get coarse(): number {
    return this.times[this.at];
  }

  get fine(): number {
    return this.times[this.at + 1];
  }

  /** A time a little before the first timer is due. */
  get nextDeadline(): number {
    return this.times[this.at + NEXT_DEADLINE];
  }

  /** Sets the time now. */
  set(coarse: number, fine: number): void {
    this.times[this.at] = coarse;
    this.times[this.at + 1] = fine;
  }

  /** Sets it to another clock's, or to a deadline. */
  follow({ coarse, fine }: { readonly coarse: number; readonly fine: number }): void {
    this.times[this.at] = coarse;
    this.times[this.at + 1] = fine;
  }

  /** Sets the time now to the one at an index of an array, plus an offset. */
  followAt(
    times: Float64Array,
    at: number,
    offset: { readonly coarseOffset: number; readonly fineOffset: number },
  ): void {
    this.times[this.at] = times[at] + offset.coarseOffset;
    this.times[this.at + 1] = times[at + 1] + offset.fineOffset;
  }

  /** Whether no timer can fall due in a frame. */
  isQuietFor({ deltaTime }: { readonly deltaTime: number }): boolean {
    return this.timers === undefined || this.coarse + this.fine + deltaTime < this.nextDeadline;
  }

  /** Moves on, and fires no timer. */
  advance({ deltaTime }: { readonly deltaTime: number }): void {
    const part = coarsePart(deltaTime);
    this.times[this.at] += part;
    this.times[this.at + 1] += deltaTime - part;
  }

  /** Makes room for a chart whose times take this many numbers. What it has is kept. */
  reserve(length: number): void {
    if (length <= this.length) return;
    if (used + length > shared.length) [shared, used] = [new Float64Array(Math.max(512, length)), 0];
    if (this.length > 0) shared.set(this.times.subarray(this.at, this.at + this.length), used);
    this.times = shared;
    this.at = used;
    this.length = length;
    used += length;
  }

  /** Notes that the state in a slot is entered now. */
  enter(slot: number): void {
    this.times[this.at + slot] = this.coarse;
    this.times[this.at + slot + 1] = this.fine;
  }

  /** Seconds since the state in a slot was entered. */
  timeIn(slot: number): number {
    const { times, at } = this;
    return times[at] - times[at + slot] + (times[at + 1] - times[at + slot + 1]);
  }

  exactTimeIn(slot: number): ExactTime {
    const { times, at } = this;
    return exactTime(times[at] - times[at + slot], times[at + 1] - times[at + slot + 1]);
  }

  setTimeIn(slot: number, [seconds, residue]: ExactTime): void {
    this.times[this.at + slot] = this.coarse - coarsePart(seconds);
    this.times[this.at + slot + 1] = this.fine - (seconds - coarsePart(seconds) + residue);
  }

  /** The time until a timer is due, in an object that is reused. */
  until(timer: Timer): { readonly seconds: number } {
    wait.seconds = timer.coarse - this.coarse + (timer.fine - this.fine);
    return wait;
  }

  exactTimeUntil(timer: Timer): ExactTime {
    return exactTime(timer.coarse - this.coarse, timer.fine - this.fine);
  }

  schedule(delayed: DelayedEvent, seconds: number, residue = 0): void {
    this.setTimers(withTimer(this.timers, delayed, this.coarse, this.fine + residue, seconds));
  }

  /** Drops the timers that match. `key` is passed on, so that the test need not be a new closure. */
  cancel<TKey>(matches: (delayed: DelayedEvent, key: TKey) => boolean, key?: TKey): void {
    this.setTimers(withoutTimers(this.timers, matches, key as TKey));
  }

  setTimers(first: Timer | undefined): void {
    this.timers = first;
    this.times[this.at + NEXT_DEADLINE] = first ? first.coarse + first.fine - NO_DELAY : Infinity;
  }
}
