import { IdleCheck, isRewinding } from '../../animation/playback/idle-check.js';
import type { Span } from '../../animation/playback/parameters.js';
import type { Playback } from '../../animation/playback/playback.js';
import type { Play, PlayReader } from '../../animation/playback/playing-layer.js';
import type { LayerStack } from '../../animation/stages/layers.js';
import { type BakePlan, writePose } from './bake.js';

// A member's row begins with these.
/** Seconds that its playback is behind. */
export const OWED = 0;
/** 1 if it has sat out any frame since its playback last moved, even one of no length. */
export const SKIPPED = 1;
/** How far behind it may fall. It is `DIRTY` once something has called it. */
export const IDLE_TIME = 2;
/** Seconds since its courses were set. */
export const AGE = 3;
/** How many courses follow. */
export const COURSES = 4;
/** 1 while a chart runs it. */
export const CHARTED = 5;
export const HEAD = 6;

export const DIRTY = -1;

// A course says how one clip will play through the idle time.
/** The strip's first texel and its steps. A frozen pose has no steps, and its layer's index for a start. */
export const START = 0;
export const STEPS = 1;
/** In passes, and passes a second. */
export const PHASE = 2;
export const PACE = 3;
export const WEIGHT = 4;
export const WEIGHT_PACE = 5;
/** 0 for a one-shot, 1 for a loop, and -1 for a loop that shows its end at the seam. */
export const WRAP = 6;
/** As the last number of a texel in `CrowdTables.plays`. */
export const COVER = 7;
export const COURSE_SIZE = 8;

/** Seconds. It bounds the rounding that adding up frames gathers. */
const LONGEST_IDLE = 100;

/** What the timetable reads of a member. */
export interface Timed {
  readonly slot: number;
  /** It does not wake the member, as `playback` does. */
  readonly own: Playback;
  readonly stack: LayerStack;
  /** By layer, the pose of an interrupted fade as texels. */
  readonly frozen: Float32Array[];
}

/**
 * What each member's playback has said that it will do until something next happens to it. The rows lie side by side,
 * so a frame reads them in one sweep and touches no playback that has nothing to do.
 */
export class Timetable implements PlayReader {
  rows = new Float64Array(0);
  stride = HEAD + 2 * COURSE_SIZE;
  private slots = 0;
  private readonly idleCheck = new IdleCheck();
  /** What `read` is being called about. */
  private member = undefined as unknown as Timed;
  private layer = 0;

  constructor(private readonly plan: BakePlan) {}

  /** Clears a row for a new member. */
  open(slot: number): void {
    if (slot >= this.slots) this.reshape(Math.max(16, slot * 2), this.stride);
    this.rows.fill(0, slot * this.stride, slot * this.stride + HEAD);
    this.rows[slot * this.stride + IDLE_TIME] = DIRTY;
  }

  /** Makes the row of a member that has gone rest for ever. */
  close(slot: number): void {
    this.rows[slot * this.stride + IDLE_TIME] = Infinity;
    this.rows[slot * this.stride + CHARTED] = 0;
  }

  /** Counts a frame against a member's idle time, if all of the frame lies within that. Returns whether it did. */
  skip(slot: number, { deltaTime }: Span): boolean {
    const { rows } = this;
    const at = slot * this.stride;
    if (rows[at + OWED] + deltaTime >= rows[at + IDLE_TIME]) return false;
    rows[at + OWED] += deltaTime;
    rows[at + AGE] += deltaTime;
    rows[at + SKIPPED] = 1;
    return true;
  }

  /** Sets the courses of a member whose playback is up to date. Unless it `mayRest`, they hold for this frame only. */
  forecast(member: Timed, mayRest: boolean): void {
    const { own, slot } = member;
    const at = slot * this.stride;
    this.rows[at + AGE] = this.rows[at + COURSES] = this.rows[at + IDLE_TIME] = 0;
    if (mayRest) {
      this.idleCheck.measure(own);
      // The slot staggers them, so that those who began together do not all wake in one frame.
      this.rows[at + IDLE_TIME] = Math.max(0, Math.min(this.idleCheck.seconds, LONGEST_IDLE + (slot % 1000) / 10));
    }
    this.member = member;
    for (this.layer = 0; this.layer < own.layers.length; this.layer++) {
      const playing = own.layers[this.layer];
      if (playing.weight === 0) continue;
      const before = this.rows[slot * this.stride + COURSES];
      const { fade } = playing.clock;
      if (fade.active && fade.frozen) this.readFrozen();
      playing.eachPlay(this);
      const count = this.rows[slot * this.stride + COURSES];
      if (count === before) continue;
      const last = slot * this.stride + HEAD + (count - 1) * COURSE_SIZE;
      this.rows[last + COVER] = playing.layer.definition.blending === 'additive' ? -playing.weight : playing.weight;
    }
  }

  read({ take, head, part, stretch, weight }: Play): void {
    const at = this.addCourse();
    const { rows } = this;
    const { speed, layers } = this.member.own;
    const { fade, current } = layers[this.layer].clock;
    const { start, steps } = this.plan.strips[this.layer][this.plan.stripIndex(take, head.state)];
    const stands = head.state.timeParameter >= 0 || (head.time === 0 && isRewinding(head));
    rows[at + START] = start;
    rows[at + STEPS] = steps;
    rows[at + PHASE] = stretch.to;
    rows[at + PACE] = stands
      ? 0
      : (Math.sign(part.motion.timeScale) * (head.reversed ? -speed : speed) * head.rate) / part.cycles;
    rows[at + WEIGHT] = weight;
    rows[at + WEIGHT_PACE] = fade.active ? ((head === current ? speed : -speed) * part.weight) / fade.duration : 0;
    rows[at + WRAP] = !stretch.loop ? 0 : stretch.backward ? -1 : 1;
  }

  private readFrozen(): void {
    const { member, layer } = this;
    const { armature } = this.plan;
    member.frozen[layer] ??= new Float32Array(armature.poseSize * 4);
    writePose(armature, member.stack.layers[layer].sampleFrozen(), member.frozen[layer], 0);
    const at = this.addCourse();
    const { fade } = member.own.layers[layer].clock;
    this.rows[at + START] = layer;
    this.rows[at + STEPS] = 0;
    this.rows[at + WEIGHT] = 1 - fade.weight;
    this.rows[at + WEIGHT_PACE] = -member.own.speed / fade.duration;
  }

  private addCourse(): number {
    const { slot } = this.member;
    const offset = HEAD + (this.rows[slot * this.stride + COURSES]++ | 0) * COURSE_SIZE;
    if (offset >= this.stride) this.reshape(this.slots, offset + COURSE_SIZE);
    const at = slot * this.stride + offset;
    this.rows[at + COVER] = 0;
    return at;
  }

  private reshape(slots: number, stride: number): void {
    const rows = new Float64Array(slots * stride);
    for (let slot = 0; slot < this.slots; slot++) {
      rows.set(this.rows.subarray(slot * this.stride, (slot + 1) * this.stride), slot * stride);
    }
    this.rows = rows;
    this.slots = slots;
    this.stride = stride;
  }
}
