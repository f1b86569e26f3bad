import type { GraphLink, GraphState } from '../../controller/graph.js';
import type { MotionPart } from './part.js';

// A pass is one play of a motion from its start to its end, so normalised time counts passes. A visit is one stay in a
// state, from entering it until it has faded out.

/** Normalised times this close count as equal: 1/60 is not exact as a float, and clips' lengths have only 32 bits. */
export const SAME_POINT = 2e-7;

/** The most passes that one update reports events or root motion for. */
export const MOST_PASSES = 10_000;

/**
 * `new`: not yet updated. `still`: updated, so the events at its start have fired, but not yet moved. `moving`: all
 * else.
 */
export type PlayheadStage = 'new' | 'still' | 'moving';

/** The options that a state is entered with. See `PlayOptions`. */
export interface Visit {
  readonly time?: number;
  readonly loop?: boolean;
  readonly speed?: number;
  readonly rootMotion?: boolean;
  readonly inertial?: boolean;
}

/** How far one visit to a state has got. */
export class Playhead {
  state = undefined as unknown as GraphState;
  /** Normalised time. It counts up from the start whichever way the state began to play. */
  time = 0;
  /** The rounding error in `time`, which is added back (Kahan summation) so that it stays exact for hours. */
  residue = 0;
  /** It began backward, so `time` counts from the motion's end. */
  reversed = false;
  /** Where the motion is, in passes from its first frame. */
  position = 0;
  stage: PlayheadStage = 'new';
  /** Seconds since it was entered. */
  seconds = 0;
  /** Normalised time a second. */
  rate = 0;
  /** `position` and `stage` before the last advance. */
  lastPosition = 0;
  lastStage: PlayheadStage = 'new';
  /** Seconds a pass at that rate, which is infinite if it stands still or rewinds. */
  length = 0;
  /** Overrides the state's `loop`, for this visit. */
  loop: boolean | undefined = undefined;
  /** Multiplies the state's speed, for this visit. */
  speed = 1;
  /** Whether its travel is taken out of the pose, if the animator has root motion. */
  rootMotion = true;
  /** If a chart's `meta.play` started this visit: the id of that `Cue`, until the chart leaves its state. */
  cue: string | undefined = undefined;
  /** The result of `lookAhead`: seconds until the next exit time or event. */
  until = 0;

  start(
    state: GraphState,
    { time = 0, loop, speed = 1, rootMotion = state.rootMotion }: Visit,
    values: Float64Array,
  ): void {
    this.state = state;
    this.loop = loop;
    this.speed = speed;
    this.rootMotion = rootMotion;
    this.cue = undefined;
    this.time = time;
    this.residue = 0;
    this.seconds = 0;
    this.stage = 'new';
    this.chooseDirection(values);
  }

  /** Settles the direction of a new visit. Given a time, a negative speed parameter rewinds from there instead. */
  chooseDirection(values: Float64Array): void {
    const { speed, speedParameter } = this.state;
    const flipped = speedParameter >= 0 && values[speedParameter] < 0 && this.time === 0;
    this.reversed = speed * this.speed < 0 !== flipped;
    this.locate(values);
  }

  /** Moves on by `clock.span` seconds at `rate`. */
  advance(clock: { readonly span: number }, values: Float64Array): void {
    const step = this.rate * clock.span;
    const oneShot = !(this.loop ?? this.state.motion.loop);
    if (oneShot && step < 0 && this.time > 1) {
      // A finished one-shot rewinds from its last frame, however long it has been held there.
      this.time = 1;
      this.residue = 0;
      if (this.state.timeParameter < 0) this.locate(values);
    }
    this.lastPosition = this.position;
    this.lastStage = this.stage;
    const corrected = step + this.residue;
    const time = this.time + corrected;
    this.residue = corrected - (time - this.time);
    this.time = time;
    if (oneShot && step < 0 && time < 0) {
      this.time = 0;
      this.residue = 0;
    }
    this.seconds += clock.span;
    this.locate(values);
    if (Math.abs(this.position - this.lastPosition) > SAME_POINT) this.stage = 'moving';
    else if (this.stage === 'new') this.stage = 'still';
  }

  /** Whether a transition's exit time holds. One that recurs holds only at the instant of arriving at it. */
  passed(link: GraphLink, arriving: boolean): boolean {
    const beyond = this.time - link.exitTime;
    if (this.recurs(link)) return arriving && Math.abs(beyond - Math.round(beyond)) <= 2 * SAME_POINT;
    return beyond >= -SAME_POINT && this.time > 0;
  }

  /** Sets `until` to the seconds before it next arrives at a transition's exit time. */
  lookAhead(link: GraphLink): void {
    const { rate } = this;
    const beyond = this.time - link.exitTime;
    this.until = Infinity;
    if (rate !== 0 && this.recurs(link)) {
      const next = rate > 0 ? Math.floor(beyond + SAME_POINT) + 1 : Math.ceil(beyond - SAME_POINT) - 1;
      this.until = (next - beyond) / rate;
    } else if (rate > 0 && beyond < -SAME_POINT) this.until = -beyond / rate;
  }

  /** Whether an exit time comes round every loop, rather than staying open once passed. */
  private recurs(link: GraphLink): boolean {
    return link.exitTime <= 1 && (this.loop ?? this.state.motion.loop);
  }

  private locate(values: Float64Array): void {
    const { timeParameter } = this.state;
    if (timeParameter >= 0) this.position = values[timeParameter];
    else this.position = this.reversed ? 1 - this.time : this.time;
  }
}

/** The interval of one clip that a playhead's last advance covered, in that clip's own normalised time. */
export class Stretch {
  from = 0;
  to = 0;
  /** The part plays from its end to its start, so at the seam of a loop it shows its end. */
  backward = false;
  loop = false;

  measure(head: Playhead, { motion, cycleOffset, cycles }: MotionPart, values: Float64Array): void {
    const { state, loop = motion.loop } = head;
    this.loop = loop;
    const sign = Math.sign(motion.timeScale);
    let shift = sign < 0 ? 1 : 0;
    if (loop) shift += cycleOffset + state.cycleOffset;
    if (loop && state.cycleOffsetParameter >= 0) shift += values[state.cycleOffsetParameter];
    this.from = shift + (sign * head.lastPosition) / cycles;
    this.to = shift + (sign * head.position) / cycles;
    // A time parameter of 1 means the last frame, even of a loop.
    this.backward = sign !== 0 && (state.timeParameter >= 0 ? head.position >= 1 : head.reversed) !== sign < 0;
  }
}
