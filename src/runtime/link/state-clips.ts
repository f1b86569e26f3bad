import type { AnyEventObject, AnyStateNode } from 'xstate';
import type { Candidate } from '../chart/chart.js';
import { evaluate } from '../chart/implementations.js';
import { lineOf } from '../chart/tree.js';
import { ActionArgs, attempt } from '../engine/call.js';
import type { Host } from '../engine/host.js';
import type { Clock } from '../time/clock.js';
import type { DelayedEvent, Timer } from '../time/timers.js';
import type { Args } from '../xstate/internals.js';
import type { AnimatorAdapter } from './animator-adapter.js';
import { type Cue, cuesOf } from './cues.js';

/** The event for the end of what a state plays. */
export const CLIP_END = 'clip.end';

/** Seconds to the end of a clip that stands still. Its timer must stay, since only that says that `clip.end` is yet to come. */
const STALLED = 1e6;

/** Normalised times this close count as equal, since 1/60 is not an exact float and a clip's length has only 32 bits. */
const SAME_POINT = 2e-7;

/**
 * What a cue plays, as text that changes if the chart is edited to play something else. Saves hold this text, so
 * `rootMotion`, which the first saves did not have, adds to it only where it is given.
 */
const summary = ({ plays }: Cue): string =>
  plays
    .map(({ state, layer, loop, speed, rootMotion }) => [state, layer, loop, speed].concat(rootMotion ?? []))
    .join(';');

const isEndOf = ({ event }: DelayedEvent, id: string): boolean => event.type === CLIP_END && event.state === id;

/**
 * What one machine's active states play on an animator. The end of each clip is a timer, which is why it behaves as an
 * `after` does. The timer is moved whenever the clip's speed changes, and left alone if the clip is cut short.
 */
export class StateClips {
  /** The state that was entered last in each slot. A guard's slot tells `clipPast` whose guard it is. */
  readonly slots: AnyStateNode[] = [];
  /** The cues of the active states. */
  private playing: readonly Cue[] = [];

  /** `clock` is the one that keeps the machine's timers. `prefix` sets the ids of a child machine's cues apart. */
  constructor(
    readonly machine: Host,
    private readonly adapter: AnimatorAdapter,
    private readonly clock: Clock,
    private readonly prefix: string,
  ) {}

  entered(node: AnyStateNode, slot: number, args: Args): void {
    this.slots[slot] = node;
    const cue = this.cueOf(node);
    if (cue) this.begin(cue, args);
  }

  left(node: AnyStateNode): void {
    this.end(this.prefix + node.id);
  }

  /** Lets go of all that it plays. The clips play on. */
  endAll(): void {
    for (const { id } of this.playing) this.end(id);
  }

  /** By id, what is playing, for a save. */
  save(): Record<string, string> {
    return Object.fromEntries(this.playing.map((cue) => [cue.id, summary(cue)]));
  }

  /** Goes on after a restore. What the active states play begins, unless the save has it playing already. */
  resume(saved: Readonly<Record<string, unknown>>): void {
    const { configuration, running, context } = this.machine;
    for (const node of configuration.active) this.slots[configuration.chart.factsOf(node).slot] = node;
    const all = configuration.active.flatMap((node) => this.cueOf(node) ?? []);
    const kept = all.filter((cue) => saved[cue.id] === summary(cue));
    for (const id of Object.keys(saved)) if (!kept.some((cue) => cue.id === id)) this.end(id);
    this.playing = kept;
    const args = new ActionArgs(this.machine, context, { type: 'frame' });
    for (const cue of all) if (running && !kept.includes(cue)) this.begin(cue, args);
  }

  /** Of an event's candidates, those that may hear it. A clip's events are not for states that play something else. */
  filterCandidates(candidates: Candidate[], event: AnyEventObject): Candidate[] {
    if (!event.type.startsWith('clip.')) return candidates;
    return candidates.filter(({ transition }) => transition.meta?.hidden || this.isHeardBy(transition.source, event));
  }

  isHeardBy(source: AnyStateNode, { type, state }: AnyEventObject): boolean {
    if (state === undefined || !type.startsWith('clip.')) return true;
    const from = this.slots.find((node) => node && this.prefix + node.id === state);
    const own = lineOf(source).find((node) => this.playingIn(node));
    return !own || own === from || (own !== source && !!from && lineOf(from).includes(source));
  }

  /** The cue of a state, if that is active and plays a clip. */
  playingIn({ id }: AnyStateNode): Cue | undefined {
    const { playing } = this;
    for (let i = 0; i < playing.length; i++)
      if (playing[i].stateId === id && playing[i].plays.length > 0) return playing[i];
    return undefined;
  }

  /** Whether a cue's clip has got this far through its first pass. */
  isPast(cue: Cue, normalizedTime: number): boolean {
    if (this.adapter.measure(cue.id, cue.plays[0])) return this.adapter.progress >= normalizedTime - SAME_POINT;
    // Something else has taken its place, so its timer says how far it would have got.
    const timer = this.timerOf(cue);
    return !timer || 1 - this.clock.until(timer).seconds / timer.delayed.duration >= normalizedTime - SAME_POINT;
  }

  /** Moves the timers of the clips whose speed has changed. */
  updateEndTimers(): void {
    for (let i = 0; i < this.playing.length; i++) {
      const timer = this.timerOf(this.playing[i]);
      if (timer) this.setEndTimer(this.playing[i], timer);
    }
  }

  private cueOf(node: AnyStateNode): Cue | undefined {
    const cue = cuesOf(this.machine.configuration.chart).get(node);
    return cue && this.prefix ? { ...cue, id: this.prefix + cue.id } : cue;
  }

  /** Sets a cue's parameters, and starts what it plays, whichever of them throw. */
  private begin(cue: Cue, args: Args): void {
    const { adapter } = this;
    for (const [name, value] of cue.sets) attempt(() => adapter.set(name, evaluate(value, args)));
    for (const playing of cue.plays) attempt(() => adapter.play(playing, cue.id));
    this.playing = [...this.playing, cue];
    if (cue.plays.length > 0) this.setEndTimer(cue, undefined);
  }

  private end(id: string): void {
    this.playing = this.playing.filter((cue) => cue.id !== id);
    this.adapter.forget(id);
    this.clock.cancel(isEndOf, id);
  }

  private timerOf({ id }: Cue): Timer | undefined {
    let timer = this.clock.timers;
    while (timer && !isEndOf(timer.delayed, id)) timer = timer.next;
    return timer;
  }

  /** Sets the timer for a clip's end, in place of `timer` unless that is right. */
  private setEndTimer({ id, plays }: Cue, timer: Timer | undefined): void {
    const { adapter, clock } = this;
    const isPlaying = adapter.measure(id, plays[0]);
    if (!isPlaying && timer && timer.delayed.duration < STALLED) return;
    // A clip's length has 32 bits. This gives back the whole milliseconds, or frames at any usual rate, that were meant.
    const rounded = Math.round(adapter.length * 6000) / 6000;
    const length = Math.abs(rounded - adapter.length) < SAME_POINT * adapter.length ? rounded : adapter.length;
    // One that could not start, or was cut short while it stood still, has no time at which it would have ended.
    const duration = isPlaying ? Math.min(length, STALLED) : 0;
    const remaining = Math.max(0, 1 - adapter.progress) * duration;
    const tolerance = duration === STALLED ? 1e4 : 1e-6 * duration;
    if (timer && Math.abs(clock.until(timer).seconds - remaining) <= tolerance) return;
    if (timer) clock.cancel(isEndOf, id);
    this.machine.schedule({ event: { type: CLIP_END, state: id }, id: undefined, duration }, remaining);
  }
}
