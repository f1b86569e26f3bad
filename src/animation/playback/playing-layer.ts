import type { ClipEvent } from '../../controller/controller.js';
import type { GraphLayer } from '../../controller/graph.js';
import type { Announcer, EventFinder } from './events.js';
import { findEvents, isInWindow } from './events.js';
import type { Fade } from './fade.js';
import type { Mix } from './mix.js';
import type { Parameters } from './parameters.js';
import type { MotionPart, Take } from './part.js';
import { type Playhead, SAME_POINT, Stretch } from './playhead.js';

/** What a layer reads of the player that it follows. */
export interface LayerClock {
  readonly current: Playhead;
  /** The state being left, while a fade runs. */
  readonly source: Playhead;
  readonly fade: Fade;
  readonly parameters: Parameters;
  /** Seconds of this update already played, and the seconds being played now. */
  readonly elapsed: number;
  readonly span: number;
}

/** One clip as it plays now. One instance is reused for every clip, so a reader must not keep it. */
export class Play {
  head = undefined as unknown as Playhead;
  part = undefined as unknown as MotionPart;
  take = undefined as unknown as Take;
  /** Seconds into the take. Only `eachPlay` sets it. */
  time = 0;
  /** Within its layer. */
  weight = 0;
  readonly stretch = new Stretch();
}

/** Is told which clips a layer plays, when and how strongly. */
export interface PlayReader {
  read(play: Play): void;
}

/** Is told what each clip passes over in a span of time, and then that the span has ended. */
export interface SpanReader extends PlayReader {
  endSpan(): void;
}

/** Keeps the pose that a fade starts from. */
export interface Freezer {
  /** Stores the layer's present pose. With `moving`, for an inertial blend, it stores the pose's velocity too. */
  freeze(moving: boolean): void;
  /** Turns the stored pose into an offset from the target's pose, just before an inertial blend's first step. */
  measureOffset(): void;
}

const play = new Play();

/** Turns a player's playheads into one layer's weighted clips and their events. Synced layers share a player. */
export class PlayingLayer implements EventFinder {
  weight: number;
  clock = undefined as unknown as LayerClock;
  /** Set by whatever samples the layer. It stores the pose for a fade that starts from one: see `Fade.frozen`. */
  freezer: Freezer | undefined = undefined;
  spanReader: SpanReader | undefined = undefined;

  constructor(
    readonly layer: GraphLayer,
    /** By state. */
    readonly mixes: readonly Mix[],
    private readonly announcer: Announcer,
  ) {
    this.weight = layer.index === 0 ? 1 : (layer.definition.weight ?? 1);
  }

  /** Reports the clips that make up the layer's pose now. A frozen pose has the weight that the fade leaves over. */
  eachPlay(reader: PlayReader): void {
    const { current, source, fade } = this.clock;
    if (!current.state) return;
    if (fade.active && !fade.frozen) this.report(source, reader);
    this.report(current, reader);
  }

  /** Queues the events, and reports the root motion, of the interval that the playheads have just covered. */
  follow(): void {
    if (this.weight === 0) return;
    const { current, source, fade } = this.clock;
    if (fade.active && !fade.frozen) this.pass(source);
    this.pass(current);
    this.spanReader?.endSpan();
  }

  found({ name, argument }: ClipEvent, along: number): void {
    const { clock, announcer } = this;
    const { head, part } = play;
    if (!part.isHeard(name)) return;
    const leaving = head !== clock.current;
    const progress = this.progressAt(along);
    const weight = this.weight * part.weight * (leaving ? 1 - progress : progress);
    const { cue, state } = head;
    const elapsed = announcer.timeOf(clock.elapsed + along * clock.span);
    const source = { layer: this.layer.index, state: state.name, path: state.path, tag: state.tag, elapsed };
    announcer.queue.push({ type: 'event', name, argument, weight, leaving, ...source });
    if (cue !== undefined || !leaving) announcer.heard?.push({ name, argument, weight, cue });
  }

  /** Shortens `head.until` to the seconds before one of its events is next found. */
  watch(head: Playhead): void {
    const mix = this.mixes[head.state.index];
    if (!mix.hasEvents || this.weight === 0) return;
    if (head.stage === 'new') head.until = 0;
    mix.weigh(this.clock.parameters.posed, this.clock.parameters);
    for (let i = 0; i < mix.parts.length; i++) {
      const { events, weight, motion, cycles } = mix.parts[i];
      // A motion that is stopped, or that a time parameter drives, reaches no event as time passes.
      if (weight * motion.timeScale === 0 || head.state.timeParameter >= 0) continue;
      const { stretch } = play;
      stretch.measure(head, mix.parts[i], this.clock.parameters.posed);
      const backward = head.rate < 0 !== stretch.backward;
      for (let j = 0; j < events.length; j++) {
        const at = backward ? 1 - events[j].at : events[j].at;
        // An event at time 0 fires just after its pass begins.
        let way = (at || 3 * SAME_POINT) - (backward ? 1 - stretch.to : stretch.to);
        if (stretch.loop) way -= Math.floor(way - SAME_POINT);
        if (way > SAME_POINT) head.until = Math.min(head.until, (way * cycles) / Math.abs(head.rate));
      }
    }
  }

  /** Whether the current state is inside a window of this name. */
  during(name: string): boolean {
    const { current, parameters } = this.clock;
    const mix = current.state && this.mixes[current.state.index];
    if (!mix?.hasEvents || this.weight === 0) return false;
    mix.weigh(parameters.posed, parameters);
    for (let i = 0; i < mix.parts.length; i++) {
      const part = mix.parts[i];
      if (part.weight === 0 || !part.isHeard(name)) continue;
      play.stretch.measure(current, part, parameters.posed);
      for (let j = 0; j < part.events.length; j++) {
        if (part.events[j].name === name && isInWindow(part.events[j], play.stretch)) return true;
      }
    }
    return false;
  }

  /** The current state's share of the events and the travel, at a point along the span that is being played. */
  progressAt(along: number): number {
    const { fade, span } = this.clock;
    return fade.active && !fade.inertial ? Math.min(1, (fade.elapsed + along * span) / fade.duration) : 1;
  }

  /** Points `play` at a part, and says whether it has a clip. */
  private selectPart(head: Playhead, part: MotionPart): boolean {
    const { posed } = this.clock.parameters;
    const { mirrorParameter } = head.state;
    play.head = head;
    play.part = part;
    play.take = (mirrorParameter >= 0 && posed[mirrorParameter] !== 0 ? part.flipped : part.take) as Take;
    play.stretch.measure(head, part, posed);
    return play.take !== undefined;
  }

  private report(head: Playhead, reader: PlayReader): void {
    const { fade, current, parameters } = this.clock;
    const { stretch } = play;
    const mix = this.mixes[head.state.index];
    mix.weigh(parameters.posed, parameters);
    for (let i = 0; i < mix.parts.length; i++) {
      const part = mix.parts[i];
      play.weight = part.weight * (head === current ? fade.weight : 1 - fade.weight);
      if (!part.take || play.weight === 0) continue;
      this.selectPart(head, part);
      let phase = stretch.to;
      if (stretch.loop) phase -= stretch.backward ? Math.ceil(phase - SAME_POINT) - 1 : Math.floor(phase + SAME_POINT);
      play.time = Math.max(0, Math.min(1, phase)) * play.take.duration;
      reader.read(play);
    }
  }

  private pass(head: Playhead): void {
    const { parameters, current } = this.clock;
    const mix = this.mixes[head.state.index];
    if (!mix.hasEvents && !this.spanReader) return;
    mix.weigh(parameters.posed, parameters);
    for (let i = 0; i < mix.parts.length; i++) {
      const part = mix.parts[i];
      if (part.weight === 0) continue;
      const plays = this.selectPart(head, part);
      if (part.events.length > 0) findEvents(part.events, play.stretch, head.lastStage, this);
      if (!plays || !this.spanReader) continue;
      play.weight = part.weight * (head === current ? this.progressAt(0.5) : 1 - this.progressAt(0.5));
      this.spanReader.read(play);
    }
  }
}
