// Game time is a pair of numbers: a coarse part on a grid of 2^-26 s, whose sums are exact for four years, and the
// tiny remainder. One float would drift by microseconds in ten hours, and fire timers a frame late.
//
// A machine's times are a run of numbers in an array:
// [now (2), the next deadline (1), when each active state was entered (2 a slot)].

/** Offset of the next timer's rough deadline. */
export const WAKE = 2;

/** Offset of the first state's entry time. */
export const FIRST_SLOT = 3;

/** Times this close are the same instant: 1/60 is not a float, so sixty of them miss a second by a hair. */
export const SAME_INSTANT = 1e-9;

/** A delay shorter than this counts as none, when looking for cycles. */
export const NO_DELAY = 1e-6;

/** The part of a time that lies on the grid. Adding a large number and taking it away again rounds to it. */
export function coarsePart(seconds: number): number {
  return seconds + 2 ** 26 - 2 ** 26;
}

let shared = /* @__PURE__ */ new Float64Array(0);
let used = 0;

/** Where a new machine's times are. Machines made together tend to run together, so they share an array. */
export function newTimes(length: number): [times: Float64Array, at: number] {
  if (used + length > shared.length) [shared, used] = [new Float64Array(Math.max(512, length)), 0];
  shared[used + WAKE] = Infinity;
  used += length;
  return [shared, used - length];
}
