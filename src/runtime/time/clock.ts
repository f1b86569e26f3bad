import { coarsePart, NO_DELAY } from './seconds.js';
import { type DelayedEvent, type Timer, withoutTimers, withTimer } from './timers.js';

// A clock's times are a run of numbers in an array, each time as a coarse and a fine part (see seconds.ts):
// [now (2), the next deadline (1), when each active state was entered (2 a slot)].

/** Offset of the next timer's rough deadline. */
export const NEXT_DEADLINE = 2;

/** Offset of the first state's entry time. */
export const FIRST_SLOT = 3;

/** Machines made together tend to run together, so their clocks share an array. */
let shared = /* @__PURE__ */ new Float64Array(0);
let used = 0;

/** One machine's game time: now, when each active state was entered, and the timers that are pending. */
export class Clock {
  times: Float64Array = shared;
  /** Where its numbers begin in `times`. */
  at = 0;
  /** The first timer, in order of deadline. */
  timers: Timer | undefined = undefined;
  private length = 0;

  constructor(length: number) {
    this.reserve(length);
    this.setTimers(undefined);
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

  /** Seconds since the state in a slot was entered. */
  timeIn(slot: number): number {
    const { times, at } = this;
    return times[at] - times[at + slot] + (times[at + 1] - times[at + slot + 1]);
  }

  /** Notes that the state in a slot is entered now. */
  enter(slot: number): void {
    const { times, at } = this;
    times[at + slot] = times[at];
    times[at + slot + 1] = times[at + 1];
  }

  /** Moves on by a frame. If a timer may fall due on the way, `machine` is first asked to fire it. */
  advance<TCall extends { event: { deltaTime: number } }>(
    call: TCall,
    machine: { fireTimers(call: TCall, coarse: number, fine: number): void },
  ): void {
    const { deltaTime } = call.event;
    const part = coarsePart(deltaTime);
    const coarse = this.times[this.at] + part;
    const fine = this.times[this.at + 1] + (deltaTime - part);
    if (this.timers !== undefined && coarse + fine >= this.times[this.at + NEXT_DEADLINE])
      machine.fireTimers(call, coarse, fine);
    this.times[this.at] = coarse;
    this.times[this.at + 1] = fine;
  }

  schedule(delayed: DelayedEvent, seconds: number): void {
    this.setTimers(withTimer(this.timers, delayed, this.times[this.at], this.times[this.at + 1], seconds));
  }

  cancel<TKey>(matches: (delayed: DelayedEvent, key: TKey) => boolean, key?: TKey): void {
    this.setTimers(withoutTimers(this.timers, matches, key as TKey));
  }

  setTimers(first: Timer | undefined): void {
    this.timers = first;
    this.times[this.at + NEXT_DEADLINE] = first ? first.coarse + first.fine - NO_DELAY : Infinity;
  }
}
