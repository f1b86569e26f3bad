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

/** Adding this to a time and taking it away again rounds it to the grid. */
const GRID = 2 ** 26;

/** The part of a time that lies on the grid. */
export function coarsePart(seconds: number): number {
  return seconds + GRID - GRID;
}

/** Appends the times of a machine that has just started. */
export function appendTimes(times: number[], length: number): number[] {
  for (let offset = 0; offset < length; offset++) times.push(offset === WAKE ? Infinity : 0);
  return times;
}

let shared: number[] = [];

/** An array that ends with a new machine's times. Machines made together tend to run together, so they share one. */
export function newTimes(length: number): number[] {
  if (shared.length > 400) shared = [];
  return appendTimes(shared, length);
}
