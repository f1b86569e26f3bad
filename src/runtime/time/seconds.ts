// Game time is a pair of numbers: a coarse part on a grid of 2^-26 s, whose sums are exact for four years, and the
// tiny remainder. One float would drift by microseconds in ten hours, and fire timers a frame late.

/** Times this close are the same instant: 1/60 is not a float, so sixty of them miss a second by a hair. */
export const SAME_INSTANT = 1e-9;

/** A delay shorter than this counts as none, when looking for cycles. */
export const NO_DELAY = 1e-6;

/** The part of a time that lies on the grid. Adding a large number and taking it away again rounds to it. */
export function coarsePart(seconds: number): number {
  return seconds + 2 ** 26 - 2 ** 26;
}
