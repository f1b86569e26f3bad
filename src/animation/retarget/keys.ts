import { InterpolateDiscrete, type KeyframeTrack, QuaternionKeyframeTrack, VectorKeyframeTrack } from 'three';
import { ROTATION, STRIDE } from '../skeleton/pose.js';
import type { BonePart } from './pose-transfer.js';

/** Keys lie at most this far apart, in seconds, and no nearer than `FINEST` except at a step. */
const COARSEST = 1 / 29;
const FINEST = 1 / 250;
/** A key is added where a bone would stray from its way by about a degree, as the cosine of half the angle. */
const TOLERANCE = Math.cos(Math.PI / 360);

/** The times at which a clip's pose must be known: its own keys, with more where they are sparse. */
function timesOf(tracks: readonly KeyframeTrack[], duration: number): number[] {
  const all = new Set([0, duration]);
  const steps = new Set([duration]);
  for (const track of tracks) {
    const { times, values } = track;
    const size = values.length / times.length;
    const isStepped = track.getInterpolation() === InterpolateDiscrete;
    times.forEach((time, key) => {
      if (time <= 0 || time > duration) return;
      all.add(time);
      const jumps =
        isStepped &&
        key &&
        values.subarray(key * size, key * size + size).some((value, at) => value !== values[(key - 1) * size + at]);
      if (jumps) for (const edge of [Math.fround(time * (1 - 1e-6) - 1e-5), time]) all.add(edge) && steps.add(edge);
    });
  }
  const times = [0];
  for (const time of [...all].sort((a, b) => a - b)) {
    const last = times[times.length - 1];
    if (Math.fround(time) <= Math.fround(last) || (time - last < FINEST && !steps.has(time))) continue;
    const pieces = Math.min(Math.ceil((time - last) / COARSEST), 64);
    for (let piece = 1; piece < pieces; piece++) times.push(last + ((time - last) * piece) / pieces);
    times.push(time);
  }
  return times;
}

/** Records parts of a pose as tracks. `pose` gives its numbers at a time, and `source` holds the tracks that it reads. */
export function record(
  parts: readonly BonePart[],
  names: readonly string[],
  pose: (time: number) => Float64Array,
  source: readonly KeyframeTrack[],
  duration: number,
): KeyframeTrack[] {
  const take = (time: number): Float32Array => {
    const local = pose(time);
    const frame = new Float32Array(parts.length * 4);
    for (const [at, { bone, property }] of parts.entries()) {
      const from = bone * STRIDE + (property === 'quaternion' ? ROTATION : 0);
      for (let i = 0; i < 4; i++) frame[at * 4 + i] = local[from + i];
    }
    return frame;
  };
  const turns = parts.flatMap(({ property }, at) => (property === 'quaternion' ? [at * 4] : []));
  const times = [0];
  const frames = [take(0)];
  // A bone that stands for two of the source's does not move evenly between their keys.
  const reach = (time: number, frame: Float32Array): void => {
    const [before, last] = [times[times.length - 1], frames[frames.length - 1]];
    if (time - before > 2 * FINEST && turns.some((at) => Math.abs(dot(last, frame, at)) < 0.999)) {
      const halfway = take((before + time) / 2);
      if (turns.some((at) => strays(last, halfway, frame, at))) {
        reach((before + time) / 2, halfway);
        reach(time, frame);
        return;
      }
    }
    times.push(time);
    frames.push(frame);
  };
  for (const time of timesOf(source, duration).slice(1)) reach(time, take(time));
  return parts.map(({ property }, at) => trackOf(names[at], times, frames, at * 4, property === 'quaternion' ? 4 : 3));
}

function dot(a: Float32Array, b: Float32Array, at: number): number {
  return a[at] * b[at] + a[at + 1] * b[at + 1] + a[at + 2] * b[at + 2] + a[at + 3] * b[at + 3];
}

/** Whether a rotation is far from the middle of the shortest way between two others. */
function strays(first: Float32Array, halfway: Float32Array, last: Float32Array, at: number): boolean {
  const ends = dot(first, last, at);
  const toward = dot(first, halfway, at) + (ends < 0 ? -1 : 1) * dot(last, halfway, at);
  return Math.abs(toward) < TOLERANCE * Math.sqrt(2 + 2 * Math.abs(ends));
}

function trackOf(name: string, times: number[], frames: Float32Array[], at: number, size: number): KeyframeTrack {
  const values = new Float32Array(frames.length * size);
  const tolerance = 1e-6 * (Math.hypot(...frames[0].subarray(at, at + size)) || 1);
  let sign = 1;
  let isConstant = true;
  for (let key = 0; key < frames.length; key++) {
    // q and -q are one rotation, but an importer that blends the numbers would take the long way between them.
    if (size === 4 && key && dot(frames[key - 1], frames[key], at) < 0) sign = -sign;
    for (let part = 0; part < size; part++) {
      values[key * size + part] = sign * frames[key][at + part];
      isConstant &&= Math.abs(values[key * size + part] - values[part]) < tolerance;
    }
  }
  const Track = size === 4 ? QuaternionKeyframeTrack : VectorKeyframeTrack;
  if (!isConstant || frames.length < 2) return new Track(name, times, values);
  // The last key stays, since a glTF file knows a clip's length only from its keys.
  return new Track(name, [0, times[times.length - 1]], [...values.subarray(0, size), ...values.subarray(0, size)]);
}
