/** Milliseconds. A picture that takes longer than this is slow enough to be worth skipping. */
const SLOW = 60;
const TOO_SHARP = 28;
const VERY_SLOW = 300;
const SAMPLES = 5;
const LEAST_RATIO = 0.7;
/** About the time from the start of a move to its peak. */
const LINGER = 250;
/** A chart is laid out in many short tasks, and a slow picture between each two would make it take many seconds. */
const BUSY_DELAY = 1500;

/**
 * Decides when to draw and how finely. Software WebGL blocks the page for the whole of a picture, so after a slow one
 * it leaves as long again to keys and the simulation. Times are milliseconds.
 */
export class Pacer {
  /** Canvas pixels for each CSS pixel. It only falls. */
  ratio: number;
  private drawnAt: number | undefined;
  private restUntil = 0;
  private slow = false;
  private mayLinger = false;
  private costs: number[] = [];

  constructor(deviceRatio: number) {
    this.ratio = Math.min(deviceRatio, 2);
  }

  /** Call on every animation frame. Returns whether to draw in this one. Slow pictures give way while the page is `busy`. */
  draws(now: number, wanted: boolean, busy = false): boolean {
    if (this.drawnAt !== undefined) {
      const cost = now - this.drawnAt;
      // A hidden tab is not a slow one.
      this.slow = cost > SLOW;
      if (this.slow) this.restUntil = now + Math.min(cost, VERY_SLOW);
      this.mayLinger = cost > LINGER / 2;
      this.measure(cost);
    }
    const draws = wanted && now >= this.restUntil + (busy && this.slow ? BUSY_DELAY : 0);
    this.drawnAt = draws ? now : undefined;
    return draws;
  }

  /** A move has begun. Where pictures are few, the next one waits for its peak and does not block its start. */
  linger(now: number): void {
    if (this.mayLinger) this.restUntil = Math.max(this.restUntil, now + LINGER);
    this.mayLinger = false;
  }

  private measure(cost: number): void {
    if (this.costs.push(cost) < SAMPLES) return;
    // The quickest of several, so that compiling shaders or one hitch changes nothing.
    const least = Math.min(...this.costs);
    this.costs.length = 0;
    if (least > TOO_SHARP && this.ratio > 1) this.ratio = Math.max(1, this.ratio * (least > SLOW ? 0.5 : 0.8));
    else if (least > VERY_SLOW) this.ratio = Math.max(Math.min(this.ratio, LEAST_RATIO), this.ratio * 0.8);
  }
}
