import type { Probe, Refusal } from '../probe-types.js';

/** Milliseconds that a refusal stays in sight, whatever is asked for after it. */
const READING_TIME = 6000;

/** Which of a probe's refusals are news, and which are still to be shown. */
export class Refusals {
  private readonly shownUntil = new WeakMap<Refusal, number>();

  constructor(private readonly probe: Probe) {}

  /** Those that it has not given before, oldest first. */
  news(): Refusal[] {
    const fresh = this.probe.refusals.filter((refusal) => !this.shownUntil.has(refusal));
    for (const refusal of fresh) this.shownUntil.set(refusal, performance.now() + READING_TIME);
    return fresh;
  }

  /** The last request if it was refused, and those not yet read, newest first. None runs out while `isPaused`. */
  shown(isPaused: boolean): Refusal[] {
    const now = performance.now();
    const { refusals, refusal: latest } = this.probe;
    const unread = refusals.filter((each) => (this.shownUntil.get(each) ?? 0) > now);
    if (isPaused) for (const each of unread) this.shownUntil.set(each, now + READING_TIME);
    return refusals.filter((each) => each === latest || unread.includes(each)).reverse();
  }
}
