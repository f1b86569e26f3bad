import type { AnyTransitionDefinition } from 'xstate';
import type { Probe, Refusal } from '../probe-types.js';

/** Seconds of game time that a refusal stays in sight, whatever is asked for after it. */
const READING_TIME = 6;
/** Stands in for the time of a machine that is given none, as by the tutorials' `FSMRun()`. */
const FRAME_RATE = 60;

/** Which of a probe's refusals are news, and which still tell of the present. */
export class Refusals {
  /** The frame of the latest transition or restore. */
  steppedAt = Number.NEGATIVE_INFINITY;
  private readonly shownUntil = new WeakMap<Refusal, number>();

  constructor(private readonly probe: Probe) {}

  /** Those that it has not given before, oldest first. */
  news(): Refusal[] {
    const fresh = this.probe.refusals.filter((refusal) => !this.shownUntil.has(refusal));
    for (const refusal of fresh) this.shownUntil.set(refusal, this.now + READING_TIME);
    return fresh;
  }

  /** Takes note of a step. An event that the whole chart handles, such as a restart, ends all that came before it. */
  stepped(frame: number, transitions: readonly AnyTransitionDefinition[]): void {
    this.steppedAt = frame;
    if (transitions.some(startsOver)) for (const refusal of this.probe.refusals) this.shownUntil.set(refusal, 0);
  }

  /** Those not yet read, and the last request if it was refused and nothing has happened since. Newest first. */
  shown(): Refusal[] {
    const { refusals, refusal: latest } = this.probe;
    const isUnread = (each: Refusal): boolean => (this.shownUntil.get(each) ?? 0) > this.now;
    return refusals.filter((each) => isUnread(each) || (each === latest && each.frame > this.steppedAt)).reverse();
  }

  private get now(): number {
    return this.probe.timeIn(this.probe.machine.root) || this.probe.frame / FRAME_RATE;
  }
}

function startsOver({ source, target, eventType }: AnyTransitionDefinition): boolean {
  return !source.parent && !!target?.length && !/^(frame|interrupt|next\..*)$/.test(eventType);
}
