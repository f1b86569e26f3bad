import type { AnyEventObject, AnyStateNode } from 'xstate';
import type { Chart } from '../chart/chart.js';
import { evaluate } from '../chart/implementations.js';
import { lineOf } from '../chart/tree.js';
import { ActionArgs, attempt, type Call } from '../engine/call.js';
import type { Engine } from '../engine/engine.js';
import { FramechartError, MAX_TRANSITIONS, transitionCycle } from '../errors.js';
import { coarsePart, SAME_INSTANT } from '../time/seconds.js';
import type { DelayedEvent, Timer } from '../time/timers.js';
import type { Args } from '../xstate/internals.js';
import type { AnimatorAdapter } from './animator-adapter.js';
import { type Cue, checkCue, cuesOf } from './cues.js';

const END = 'clip.end';
/** Seconds to the end of a playing that stands still. Its timer must stay, as it is all that says that the end is owed. */
const STALLED = 1e6;
/** The stops for clip events in one frame. Any more are heard at its end. */
const MOST_PIECES = 100_000;

/** A clip's length has 32 bits. This gives back the whole milliseconds, or frames at any usual rate, that were meant. */
function meant(seconds: number): number {
  const round = Math.round(seconds * 6000) / 6000;
  return Math.abs(round - seconds) < 2e-7 * seconds ? round : seconds;
}

/**
 * What a cue plays, as text that changes if the chart is edited to play something else. Saves hold this text, so
 * `rootMotion`, which the first saves did not have, adds to it only where it is given.
 */
const summary = ({ plays }: Cue): string =>
  plays
    .map(({ state, layer, loop, speed, rootMotion }) => [state, layer, loop, speed].concat(rootMotion ?? []))
    .join(';');

const endsOf = ({ event }: DelayedEvent, id: string): boolean => event.type === END && event.state === id;

/**
 * A machine's hold on its animator. The end of each playing is one of the machine's own timers, which is why it behaves
 * as an `after` does. It is moved whenever the playing's speed changes, and left alone if the playing is cut short.
 * The animator makes it, so that a game with no animator does not download it.
 */
export class AnimatorLink {
  /** The cues of the active states. */
  private playing: readonly Cue[] = [];
  /** The state that was entered last in each slot. A guard's slot tells `clipPast` whose guard it is. */
  readonly slots: AnyStateNode[] = [];
  /** What `watch` found. Returning a fraction would allocate a box for it. */
  due = 0;
  private isOpen = false;
  private readonly closeAdapter = (): void => this.adapter.close();

  constructor(
    private readonly engine: Engine,
    readonly adapter: AnimatorAdapter,
  ) {}

  /** Refuses a chart that names something which the animator lacks. */
  check(chart: Chart): void {
    for (const [node, cue] of cuesOf(chart)) checkCue(cue, this.adapter, chart.where(node));
  }

  /** Takes the animator over, from any other chart. */
  claim(): void {
    this.adapter.driver = this;
  }

  release(): void {
    if (this.adapter.driver === this) this.adapter.driver = undefined;
  }

  entered(node: AnyStateNode, slot: number, args?: Args): void {
    this.slots[slot] = node;
    const cue = cuesOf(this.engine.configuration.chart).get(node);
    if (cue) this.begin(cue, args);
  }

  /** Sets a cue's parameters, and starts what it plays, whichever of them throw. */
  begin(cue: Cue, args: Args = new ActionArgs(this.engine, this.engine.context, { type: 'frame' })): void {
    const { adapter } = this;
    for (const [name, value] of cue.sets) attempt(() => adapter.set(name, evaluate(value, args)));
    for (const playing of cue.plays) attempt(() => adapter.play(playing, cue.id));
    this.playing = [...this.playing, cue];
    if (cue.plays.length > 0) this.time(cue, undefined);
  }

  /** The state of this id is being left, and hears no more of its playing. */
  end(id: string): void {
    this.playing = this.playing.filter((cue) => cue.id !== id);
    this.adapter.forget(id);
    this.engine.clock.cancel(endsOf, id);
  }

  /** Goes on after a restore. What the active states play begins, unless the save has it playing already. */
  resume(saved: Readonly<Record<string, unknown>>, cues?: readonly Cue[]): void {
    const { configuration, running } = this.engine;
    for (const node of configuration.active) this.slots[configuration.chart.factsOf(node).slot] = node;
    const all = cues ?? configuration.active.flatMap((node) => cuesOf(configuration.chart).get(node) ?? []);
    const kept = all.filter((cue) => saved[cue.id] === summary(cue));
    for (const id of Object.keys(saved)) if (!kept.some((cue) => cue.id === id)) this.end(id);
    this.playing = kept;
    for (const cue of all) if (running && !kept.includes(cue)) this.begin(cue);
  }

  /** By id, what is playing, for a save. */
  save(): Record<string, string> {
    return Object.fromEntries(this.playing.map((cue) => [cue.id, summary(cue)]));
  }

  /** Whether a state's transitions may hear an event. A clip's events are not for states that play something else. */
  isHeardBy(source: AnyStateNode, { type, state }: AnyEventObject): boolean {
    if (state === undefined || !type.startsWith('clip.')) return true;
    const from = this.slots.find((node) => node?.id === state);
    const own = lineOf(source).find((node) => this.cueAt(node));
    return !own || own === from || (own !== source && !!from && lineOf(from).includes(source));
  }

  /** The frame's Time: it moves the clock and the animator together, from one timer or clip event to the next. */
  advance(call: Call): void {
    const { engine, adapter } = this;
    const { clock } = engine;
    const { deltaTime } = call.event;
    const coarse = clock.times[clock.at] + coarsePart(deltaTime);
    const fine = clock.times[clock.at + 1] + (deltaTime - coarsePart(deltaTime));
    const isHeld = this.open(call);
    for (let elapsed = 0, pieces = 0, last = false; !last; pieces++) {
      if (isHeld) adapter.look();
      for (let i = 0; isHeld && i < this.playing.length; i++) {
        const timer = this.timerOf(this.playing[i]);
        if (timer) this.time(this.playing[i], timer);
      }
      // A clip event may have given the machine a larger chart, and its clock another array.
      const { timers, times, at } = clock;
      const left = deltaTime - elapsed;
      this.watch(timers);
      if (!isHeld || !engine.running || pieces >= MOST_PIECES) adapter.deltaTime = Infinity;
      const isDue = timers !== undefined && this.due <= adapter.deltaTime;
      if (isDue) adapter.deltaTime = Math.max(0, this.due);
      last = left - adapter.deltaTime <= SAME_INSTANT;
      if (last) adapter.deltaTime = left;
      if (isHeld) adapter.run();
      elapsed += adapter.deltaTime;
      const part = coarsePart(adapter.deltaTime);
      times[at] = last ? coarse : isDue ? timers.coarse : times[at] + part;
      times[at + 1] = last ? fine : isDue ? timers.fine : times[at + 1] + (adapter.deltaTime - part);
      // Events that start each other's clips make a cycle in which no time passes.
      if (pieces === MAX_TRANSITIONS && elapsed < SAME_INSTANT) {
        call.fail(transitionCycle(engine.where(), Object.keys(this.save())));
        pieces = MOST_PIECES;
      }
      if (isHeld && adapter.heard.length > 0) this.tell(call);
      this.watch(engine.clock.timers);
      if (this.due <= SAME_INSTANT) engine.fireTimers(call, clock.times[clock.at], clock.times[clock.at + 1]);
    }
  }

  /** Ends the frame with the pose. The animator of a machine that has finished plays on. */
  close(call: Call): void {
    if (!this.isOpen && this.adapter.driver === this) this.advance(call);
    if (!this.isOpen) return;
    this.isOpen = false;
    attempt(this.closeAdapter);
    if (call.queue !== undefined) this.engine.drain(call);
  }

  /** Begins the animator's frame, and says whether it is this machine's to run. */
  private open(call: Call): boolean {
    const { adapter } = this;
    this.isOpen = adapter.driver === this;
    if (this.isOpen) adapter.open(call.event);
    else {
      const problem = 'another machine has taken its animator. Stop this one, or give each its own.';
      call.fail(new FramechartError('BAD_ARGUMENT', `${this.engine.where()}: ${problem}`));
    }
    return this.isOpen;
  }

  private tell(call: Call): void {
    const { engine } = this;
    const { heard } = this.adapter;
    // One at a time: an event that ends a playing takes that playing's other events off the list.
    for (let next = heard.shift(); next; next = heard.shift()) {
      const { name, argument, weight, cue } = next;
      // `clip.end` is the end of a playing and nothing else, so only the animator's listeners hear an event of that name.
      if (!engine.running || `clip.${name}` === END) continue;
      engine.send({ type: `clip.${name}`, state: cue ?? null, argument, weight });
      engine.drain(call);
    }
  }

  cueAt({ id }: AnyStateNode): Cue | undefined {
    const { playing } = this;
    for (let i = 0; i < playing.length; i++) if (playing[i].id === id && playing[i].plays.length > 0) return playing[i];
    return undefined;
  }

  timerOf({ id }: Cue): Timer | undefined {
    let timer = this.engine.clock.timers;
    while (timer && !endsOf(timer.delayed, id)) timer = timer.next;
    return timer;
  }

  /** Sets `due` to the seconds until a timer fires. */
  watch(timer: Timer | undefined): void {
    const { times, at } = this.engine.clock;
    this.due = Infinity;
    if (timer) this.due = timer.coarse - times[at] + (timer.fine - times[at + 1]);
  }

  /** Sets the timer for a playing's end, in place of `timer` unless that is right. */
  private time({ id, plays }: Cue, timer: Timer | undefined): void {
    const { adapter, engine } = this;
    const isPlaying = adapter.measure(id, plays[0]);
    if (!isPlaying && timer && timer.delayed.duration < STALLED) return;
    // One that could not start, or was cut short while it stood still, has no time at which it would have ended.
    const duration = isPlaying ? Math.min(meant(adapter.length), STALLED) : 0;
    const remaining = Math.max(0, 1 - adapter.progress) * duration;
    this.watch(timer);
    if (Math.abs(this.due - remaining) <= (duration === STALLED ? 1e4 : 1e-6 * duration)) return;
    if (timer) engine.clock.cancel(endsOf, id);
    const delayed = { event: { type: END, state: id }, id: undefined, duration };
    engine.schedule(delayed, remaining);
  }
}
