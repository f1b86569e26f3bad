import { IdleCheck, isRewinding } from '../../animation/playback/idle-check.js';
import type { Span } from '../../animation/playback/parameters.js';
import type { Playback } from '../../animation/playback/playback.js';
import type { Play, PlayReader } from '../../animation/playback/playing-layer.js';
import type { LayerStack } from '../../animation/stages/layers.js';
import { type BakePlan, writePose } from './bake.js';

// A member's row is a header, and then an entry for each clip that it plays. These are offsets into the header.
/** The seconds that it has skipped, by which its playback is behind. */
export const LAG = 0;
/** 1 if it has skipped any frame since its playback last moved, even one of no length. */
export const SKIPPED = 1;
/** The seconds that it may skip before something happens to it. It is `DIRTY` once something has called it. */
export const IDLE_TIME = 2;
/** Seconds since the clips' entries were written. */
export const AGE = 3;
export const CLIP_COUNT = 4;
/** 1 while a chart runs it. */
export const HAS_CHART = 5;
export const HEADER_SIZE = 6;

export const DIRTY = -1;

// Offsets into a clip's entry. Through the idle time, its phase is PHASE + PHASE_RATE * AGE, and its weight likewise.
/** The baked strip's first texel and its steps. A frozen pose has no steps, and its layer's index for a start. */
export const START = 0;
export const STEPS = 1;
/** In passes, and passes a second. */
export const PHASE = 2;
export const PHASE_RATE = 3;
export const WEIGHT = 4;
export const WEIGHT_RATE = 5;
/** 0 for a one-shot, 1 for a loop, and -1 for a loop that shows its end at the seam. */
export const WRAP = 6;
/** 0 but for a layer's last clip. It is negative for an additive layer. */
export const LAYER_WEIGHT = 7;
export const CLIP_SIZE = 8;

/** Seconds. It bounds the rounding that adding up frames gathers. */
const LONGEST_IDLE = 100;

/** What the table reads of a member. */
export interface PlaybackSource {
  readonly slot: number;
  /** The playback as it was left. Reading `playback` would first catch up on the skipped frames. */
  readonly rawPlayback: Playback;
  readonly stack: LayerStack;
  /** By layer, the pose of an interrupted fade as texels. */
  readonly frozen: Float32Array[];
}

/**
 * Each member's clips, with the rates at which their times and weights change. A frame draws an idle member from its row
 * alone, and the rows lie side by side, so it reads little memory.
 */
export class PlaybackTable implements PlayReader {
  rows = new Float64Array(0);
  stride = HEADER_SIZE + 2 * CLIP_SIZE;
  private slots = 0;
  private readonly idleCheck = new IdleCheck();
  /** The member and the layer whose clips `read` is being given. */
  private member = undefined as unknown as PlaybackSource;
  private layer = 0;

  constructor(private readonly plan: BakePlan) {}

  /** Clears a row for a new member. */
  resetRow(slot: number): void {
    if (slot >= this.slots) this.reshape(Math.max(16, slot * 2), this.stride);
    this.rows.fill(0, slot * this.stride, slot * this.stride + HEADER_SIZE);
    this.rows[slot * this.stride + IDLE_TIME] = DIRTY;
  }

  /** Makes the row of a member that has gone idle for ever. */
  freeRow(slot: number): void {
    this.rows[slot * this.stride + IDLE_TIME] = Infinity;
    this.rows[slot * this.stride + HAS_CHART] = 0;
  }

  /** Counts a frame against a member's idle time, if all of the frame lies within that. Returns whether it did. */
  skip(slot: number, { deltaTime }: Span): boolean {
    const { rows } = this;
    const at = slot * this.stride;
    if (rows[at + LAG] + deltaTime >= rows[at + IDLE_TIME]) return false;
    rows[at + LAG] += deltaTime;
    rows[at + AGE] += deltaTime;
    rows[at + SKIPPED] = 1;
    return true;
  }

  /** Writes the row of a member whose playback is up to date. Unless it `mayIdle`, that holds for this frame only. */
  writeRow(member: PlaybackSource, mayIdle: boolean): void {
    const { rawPlayback, slot } = member;
    const at = slot * this.stride;
    this.rows[at + AGE] = this.rows[at + CLIP_COUNT] = this.rows[at + IDLE_TIME] = 0;
    if (mayIdle) {
      this.idleCheck.measure(rawPlayback);
      // The slot staggers them, so that those who began together do not all wake in one frame.
      this.rows[at + IDLE_TIME] = Math.max(0, Math.min(this.idleCheck.seconds, LONGEST_IDLE + (slot % 1000) / 10));
    }
    this.member = member;
    for (this.layer = 0; this.layer < rawPlayback.layers.length; this.layer++) {
      const playing = rawPlayback.layers[this.layer];
      if (playing.weight === 0) continue;
      const before = this.rows[slot * this.stride + CLIP_COUNT];
      const { fade } = playing.clock;
      if (fade.active && fade.frozen) this.readFrozen();
      playing.eachPlay(this);
      const count = this.rows[slot * this.stride + CLIP_COUNT];
      if (count === before) continue;
      const last = slot * this.stride + HEADER_SIZE + (count - 1) * CLIP_SIZE;
      this.rows[last + LAYER_WEIGHT] =
        playing.layer.definition.blending === 'additive' ? -playing.weight : playing.weight;
    }
  }

  read({ take, head, part, stretch, weight }: Play): void {
    const at = this.addClip();
    const { rows } = this;
    const { speed, layers } = this.member.rawPlayback;
    const { fade, current } = layers[this.layer].clock;
    const { start, steps } = this.plan.strips[this.layer][this.plan.stripIndex(take, head.state)];
    const isStill = head.state.timeParameter >= 0 || (head.time === 0 && isRewinding(head));
    rows[at + START] = start;
    rows[at + STEPS] = steps;
    rows[at + PHASE] = stretch.to;
    rows[at + PHASE_RATE] = isStill
      ? 0
      : (Math.sign(part.motion.timeScale) * (head.reversed ? -speed : speed) * head.rate) / part.cycles;
    rows[at + WEIGHT] = weight;
    rows[at + WEIGHT_RATE] = fade.active ? ((head === current ? speed : -speed) * part.weight) / fade.duration : 0;
    rows[at + WRAP] = !stretch.loop ? 0 : stretch.backward ? -1 : 1;
  }

  private readFrozen(): void {
    const { member, layer } = this;
    const { armature } = this.plan;
    member.frozen[layer] ??= new Float32Array(armature.poseSize * 4);
    writePose(armature, member.stack.layers[layer].sampleFrozen(), member.frozen[layer], 0);
    const at = this.addClip();
    const { fade } = member.rawPlayback.layers[layer].clock;
    this.rows[at + START] = layer;
    this.rows[at + STEPS] = 0;
    this.rows[at + WEIGHT] = 1 - fade.weight;
    this.rows[at + WEIGHT_RATE] = -member.rawPlayback.speed / fade.duration;
  }

  private addClip(): number {
    const { slot } = this.member;
    const offset = HEADER_SIZE + (this.rows[slot * this.stride + CLIP_COUNT]++ | 0) * CLIP_SIZE;
    if (offset >= this.stride) this.reshape(this.slots, offset + CLIP_SIZE);
    const at = slot * this.stride + offset;
    this.rows[at + LAYER_WEIGHT] = 0;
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
