import type { Clip, ClipList } from './clip.js';
import { type Channel, type ClipTrack, Cursor } from './clip-track.js';
import { quaternionMix } from './quaternion-mix.js';

/** Changes a sample before it joins a pose. */
export interface SampleFilter {
  strip(clip: Clip, track: ClipTrack, moment: Cursor, values: Float64Array, at: number): void;
}

/** How a layer joins those below it. */
export interface Layering {
  /** For each channel, 1 if the layer may move it. */
  readonly mask: Uint8Array;
  readonly additive: boolean;
}

/** Weights that should total 1 miss it by up to this, which must not let the pose below in. */
export const ROUNDING = 1e-12;

const turn = new Float64Array(4);

/** Multiplies the quaternion at `into[i]` by `turn`, on the right. */
function rotate(into: Float64Array, i: number): void {
  const x = into[i];
  const y = into[i + 1];
  const z = into[i + 2];
  const w = into[i + 3];
  into[i] = x * turn[3] + w * turn[0] + y * turn[2] - z * turn[1];
  into[i + 1] = y * turn[3] + w * turn[1] + z * turn[0] - x * turn[2];
  into[i + 2] = z * turn[3] + w * turn[2] + x * turn[1] - y * turn[0];
  into[i + 3] = w * turn[3] - x * turn[0] - y * turn[1] - z * turn[2];
}

/** Turns a sample into its change from the track's first frame. */
function subtractFirst({ channel, first }: ClipTrack, values: Float64Array, at: number): void {
  if (channel.kind === 'quaternion') {
    for (let i = 0; i < 4; i++) {
      turn[i] = values[at + i];
      values[at + i] = i < 3 ? -first[i] : first[i];
    }
    rotate(values, at);
  } else if (channel.kind === 'number') {
    for (let i = 0; i < channel.size; i++) values[at + i] -= first[i];
  }
}

/**
 * A weighted mean of samples, channel by channel. Each channel keeps its own total weight, so a clip has no say
 * in a property that it does not animate: there, what lies below shows through.
 */
export class Blend {
  readonly values: Float64Array;
  readonly weights: Float64Array;
  /** The weight of what is added next. */
  weight = 0;
  /** The time in the clip that is added next. */
  readonly cursor = new Cursor();
  private readonly sample: Float64Array;

  constructor({ channels, size }: ClipList) {
    this.values = new Float64Array(size);
    this.weights = new Float64Array(channels.length);
    this.sample = new Float64Array(channels.reduce((most, channel) => Math.max(most, channel.size), 0));
  }

  /** Adds some of a clip's tracks at `cursor.time`, with `weight`. */
  addTracks(
    clip: Clip,
    tracks: readonly ClipTrack[],
    { mask, additive }: Layering,
    filter: SampleFilter | undefined,
  ): void {
    const { cursor, weights } = this;
    cursor.times = undefined;
    for (let i = 0; i < tracks.length; i++) {
      const track = tracks[i];
      const { channel } = track;
      if (mask[channel.index] === 0) continue;
      const alone = weights[channel.index] === 0;
      const out = alone ? this.values : this.sample;
      const at = alone ? channel.offset : 0;
      track.sample(cursor, out, at);
      if (additive && !clip.relative) subtractFirst(track, out, at);
      if (filter) filter.strip(clip, track, cursor, out, at);
      weights[channel.index] += this.weight;
      if (alone) continue;
      quaternionMix.amount = this.weight / weights[channel.index];
      this.move(channel, out, 0);
    }
  }

  /** Adds some numbers to one channel, with `weight`. */
  addValues(channel: Channel, values: Float64Array): void {
    this.weights[channel.index] += this.weight;
    quaternionMix.amount = this.weight / this.weights[channel.index];
    this.move(channel, values, 0);
  }

  /** Lays some channels of a layer's pose over this one, with `weight`. Here, `weights` only marks those that were touched. */
  cover(layer: Blend, channels: readonly Channel[], additive: boolean): void {
    const { values } = this;
    for (let i = 0; i < channels.length; i++) {
      const channel = channels[i];
      const { index, offset, size, kind } = channel;
      const amount = layer.weights[index] * this.weight;
      if (amount === 0) continue;
      this.weights[index] = 1;
      quaternionMix.amount = Math.abs(amount - 1) < ROUNDING ? 1 : amount;
      if (!additive || kind === 'choice') {
        this.move(channel, layer.values, offset);
      } else if (kind === 'number') {
        for (let j = offset; j < offset + size; j++) values[j] += layer.values[j] * amount;
      } else {
        for (let j = 0; j < 4; j++) turn[j] = j < 3 ? 0 : 1;
        quaternionMix.apply(turn, 0, layer.values, offset);
        rotate(values, offset);
      }
    }
  }

  /** Moves a channel toward `source` by `quaternionMix.amount`. Numbers may overshoot, as direct blending needs. */
  private move({ offset, size, kind }: Channel, source: Float64Array, at: number): void {
    const { values } = this;
    const { amount } = quaternionMix;
    if (kind === 'number' && amount !== 1) {
      for (let i = 0; i < size; i++) values[offset + i] += (source[at + i] - values[offset + i]) * amount;
    } else if (kind === 'quaternion' && amount < 1) {
      quaternionMix.apply(values, offset, source, at);
    } else if (amount >= 0.5) {
      for (let i = 0; i < size; i++) values[offset + i] = source[at + i];
    }
  }
}
