import {
  type Interpolant,
  InterpolateDiscrete,
  InterpolateLinear,
  type KeyframeTrack,
  Vector3,
  WrapAroundEnding,
  ZeroSlopeEnding,
} from 'three';
import { interpolantOf } from './interpolant.js';
import { quaternionMix } from './quaternion-mix.js';

/** One animated property. A pose holds its numbers from `offset` on. */
export interface Channel {
  readonly index: number;
  /** The name of the tracks that drive it. */
  readonly name: string;
  /** A `choice` is a boolean or a string, held as its index in `choices`. */
  readonly kind: 'number' | 'quaternion' | 'choice';
  /** The bone whose position, quaternion or scale it is, or -1. */
  readonly bone: number;
  readonly offset: number;
  readonly size: number;
  readonly choices: unknown[];
}

/** The index of a value among a channel's choices, which gain it if need be. */
export function choiceIndex(choices: unknown[], value: unknown): number {
  const index = choices.indexOf(value);
  return index < 0 ? choices.push(value) - 1 : index;
}

/** A moment in a clip, and the key last found for it: tracks of one clip often share their times. */
export class Cursor {
  time = 0;
  times: ArrayLike<number> | undefined = undefined;
  key = 0;
  /** How far `time` lies from `key` to the next; 0 outside the keys. */
  fraction = 0;
  /** How many of the clip's ends join another pass: none if it plays once, one in a loop's first pass, and then both. */
  seams = 0;

  find(times: Float32Array): void {
    const { time } = this;
    let low = 0;
    let high = times.length;
    // Most clips are baked at a fixed rate, and there the key can be worked out.
    const guess = ((time / times[high - 1]) * (high - 1)) | 0;
    if (guess >= 0 && guess + 1 < high && times[guess] <= time && time < times[guess + 1]) {
      low = guess;
      high = guess + 1;
    }
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if (times[middle] <= time) low = middle;
      else high = middle;
    }
    this.times = times;
    this.key = low;
    this.fraction = high < times.length && time > times[low] ? (time - times[low]) / (times[high] - times[low]) : 0;
  }
}

const nextKey = new Float64Array(4);

/** The number of values that a track yields. A glTF cubic spline stores three times as many. */
export function sampleSize(track: KeyframeTrack): number {
  return interpolantOf(track).resultBuffer.length;
}

/** Exporters' rounding errors reach this share of a bone's position or scale, and this much of a quaternion. */
const VECTOR_NOISE = 1e-4;
const NOISE = 2e-6;

/** Whether each of a channel's `values`, which lie end to end, is `value` but for rounding errors. */
export function areAll(values: ArrayLike<number>, value: ArrayLike<number>, { size, kind, bone }: Channel): boolean {
  let squares = 0;
  for (let i = 0; i < size; i++) squares += value[i] * value[i];
  const noise = (bone >= 0 && kind === 'number' ? VECTOR_NOISE : NOISE) * Math.sqrt(squares);
  for (let i = 0; i < values.length; i++) if (!(Math.abs(values[i] - value[i % size]) <= noise)) return false;
  return true;
}

/** Reads one keyframe track at any time. It holds no position, so any number of states and animators share it. */
export class ClipTrack {
  /** The value where the clip's range starts, which additive layers and root motion measure from. */
  readonly first: Float64Array;
  /** It holds `first` throughout. */
  readonly still: boolean;
  /** After `removeDrift`, the way that it went in a pass, if it went any. */
  drift: Vector3 | undefined = undefined;
  /** What is then added to each sample: so much, and so much a second. */
  private correction: Float64Array | undefined = undefined;
  private readonly values: Float32Array;
  private readonly stepped: boolean;
  /** For the curves that are neither steps nor straight lines, by `Cursor.seams`. As in the mixer, a free end is level. */
  private readonly curves: Interpolant[] | undefined;

  constructor(
    readonly source: KeyframeTrack,
    readonly channel: Channel,
    startTime: number,
    /** The track's, or an equal array that other tracks have too. See `Cursor`. */
    private readonly times: Float32Array = source.times,
  ) {
    const track = source;
    const interpolation = track.getInterpolation();
    const choice = channel.kind === 'choice';
    this.values = choice
      ? Float32Array.from(track.values, (value) => choiceIndex(channel.choices, value))
      : track.values;
    this.stepped = choice || interpolation === InterpolateDiscrete;
    const straight = this.stepped || interpolation === InterpolateLinear;
    this.curves = straight
      ? undefined
      : [0, 1, 2].map((seams) =>
          Object.assign(interpolantOf(track), {
            settings: {
              endingStart: seams > 1 ? WrapAroundEnding : ZeroSlopeEnding,
              endingEnd: seams > 0 ? WrapAroundEnding : ZeroSlopeEnding,
            },
          }),
        );
    // A cubic spline's keys may be equal while its tangents carry it away between them.
    this.still =
      this.values.length > 0 && track.getValueSize() === channel.size && areAll(this.values, this.values, channel);
    this.first = this.still ? Float64Array.from(this.values.subarray(0, channel.size)) : this.valueAt(startTime);
  }

  /** How far a position track goes in a pass. */
  driftOver(start: number, duration: number): Vector3 {
    return new Vector3().fromArray(this.valueAt(start + duration)).sub(new Vector3().fromArray(this.first));
  }

  /** Makes it end a pass where it began. If it begins far down its own road, it is brought back to `rest`. */
  removeDrift(start: number, duration: number, rest: Float64Array): void {
    const first = new Vector3().fromArray(this.first);
    const drift = this.driftOver(start, duration);
    const home = new Vector3().fromArray(rest, this.channel.offset);
    const shift = home.sub(first).projectOnVector(drift);
    if (shift.length() < drift.length() / 2) shift.set(0, 0, 0);
    const rate = drift.clone().divideScalar(-duration);
    this.drift = drift;
    this.correction = Float64Array.of(...shift.addScaledVector(rate, -start), ...rate);
    this.first.set(this.valueAt(start));
  }

  private valueAt(time: number): Float64Array {
    const value = new Float64Array(this.channel.size);
    this.sample(Object.assign(new Cursor(), { time }), value, 0);
    return value;
  }

  /** Writes the value at the cursor's time into `out`, from `at` on. */
  sample(cursor: Cursor, out: Float64Array, at: number): void {
    const { first, correction } = this;
    if (this.still) for (let i = 0; i < first.length; i++) out[at + i] = first[i];
    else this.interpolate(cursor, out, at);
    if (correction) for (let i = 0; i < 3; i++) out[at + i] += correction[i] + correction[3 + i] * cursor.time;
  }

  private interpolate(cursor: Cursor, out: Float64Array, at: number): void {
    const { values, curves } = this;
    const { size, kind } = this.channel;
    if (curves) {
      const result = curves[cursor.seams].evaluate(cursor.time);
      for (let i = 0; i < size; i++) out[at + i] = result[i];
      return;
    }
    if (cursor.times !== this.times) cursor.find(this.times);
    const from = cursor.key * size;
    const { fraction } = cursor;
    if (fraction === 0 || this.stepped) {
      for (let i = 0; i < size; i++) out[at + i] = values[from + i];
    } else if (kind === 'quaternion') {
      for (let i = 0; i < 4; i++) {
        out[at + i] = values[from + i];
        nextKey[i] = values[from + 4 + i];
      }
      quaternionMix.amount = fraction;
      quaternionMix.apply(out, at, nextKey, 0);
    } else {
      for (let i = 0; i < size; i++) {
        out[at + i] = values[from + i] + (values[from + size + i] - values[from + i]) * fraction;
      }
    }
  }
}
