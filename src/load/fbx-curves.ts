// An FBX curve holds one number, such as an angle about X. A track holds several, which share their times.
import { unzlibSync } from 'three/addons/libs/fflate.module.js';
import type { FbxRecord } from './fbx-records.js';

/** Keys that are joined by straight lines. Times are in seconds. */
export interface Curve {
  times: number[];
  values: number[];
}

const ARRAYS = { d: Float64Array, f: Float32Array, i: Int32Array, l: BigInt64Array };
/** Bits of a key's flags: its value holds until the next key; and with that, the next key's holds instead. */
const [CONSTANT, CONSTANT_NEXT] = [0x2, 0x100];
/** Keys this close are frames of a baked curve, at 24 a second or more. The file shows nothing between them. */
const FRAME = 1 / 23;
/** Evenly spaced keys are frames too, if they are closer than this. */
const SLOWEST_BAKE = 1 / 7;
/** How long the jump of a stepped curve takes. */
const JUMP = 1e-4;
/** The most that the angles change in all between two keys of a track, in degrees. */
const MAX_TURN = 20;
/** The most keys that a track gains in this way. */
const MAX_STEPS = 100_000;

function numbersOf({ children }: FbxRecord, name: string): number[] {
  const array = children.find((record) => record.name === name)?.array;
  if (array === undefined) return [];
  if (typeof array === 'string') return array.trim() ? array.split(',').map(Number) : [];
  const Type = ARRAYS[String.fromCharCode(array[0]) as keyof typeof ARRAYS];
  const view = new DataView(array.buffer, array.byteOffset, array.length);
  const [count, isCompressed] = [view.getUint32(1, true), view.getUint32(5, true)];
  const out = new Uint8Array(count * Type.BYTES_PER_ELEMENT);
  if (isCompressed) unzlibSync(array.subarray(13), { out });
  else out.set(array.subarray(13, 13 + out.length));
  return Array.from<number | bigint, number>(new Type(out.buffer), Number);
}

/** The curve of an `AnimationCurve`, with `second` ticks to a second. Where a key's value holds, one more key makes the step. */
export function readCurve(record: FbxRecord, second: number): Curve {
  const times = numbersOf(record, 'KeyTime').map((ticks) => ticks / second);
  const values = numbersOf(record, 'KeyValueFloat');
  // Each set of flags is shared by a run of keys.
  const [flags, runs] = [numbersOf(record, 'KeyAttrFlags'), numbersOf(record, 'KeyAttrRefCount')];
  const curve: Curve = { times: [], values: [] };
  for (let key = 0, run = 0, runEnd = runs[0]; key < times.length; key++) {
    while (key >= runEnd) runEnd += runs[++run];
    curve.times.push(times[key]);
    curve.values.push(values[key]);
    if (flags[run] & CONSTANT && times[key + 1] - times[key] > FRAME && values[key + 1] !== values[key]) {
      const isEarly = flags[run] & CONSTANT_NEXT;
      curve.times.push(isEarly ? times[key] + JUMP : times[key + 1] - JUMP);
      curve.values.push(values[isEarly ? key + 1 : key]);
    }
  }
  return curve;
}

/** A curve's values at times that are in order. */
export function sample({ times, values }: Curve, at: readonly number[]): number[] {
  let key = 0;
  return at.map((time) => {
    while (times[key + 1] <= time) key++;
    if (time <= times[key] || key === times.length - 1) return values[key];
    return values[key] + ((values[key + 1] - values[key]) * (time - times[key])) / (times[key + 1] - times[key]);
  });
}

/** Every time at which one of the curves has a key, in order. */
export function keyTimes(curves: readonly Curve[]): number[] {
  return [...new Set(curves.flatMap(({ times }) => times))].sort((a, b) => a - b);
}

/**
 * The times at which curves of Euler angles must be sampled for quaternions to follow them, since those take the short
 * way from key to key. So should a baked curve, whose angles jump from 179° to -179° where the bone hardly moves.
 */
export function turnTimes(curves: readonly Curve[]): number[] {
  const times = keyTimes(curves);
  const angles = curves.map((curve) => sample(curve, times));
  const gap = times[1] - times[0];
  const isBaked =
    times.length >= 10 &&
    gap < SLOWEST_BAKE &&
    times.every((time, key) => !key || Math.abs(time - times[key - 1] - gap) < 0.01 * gap) &&
    angles.every((axis) => axis.every((angle) => Math.abs(angle) <= 180));
  return times.flatMap((time, key) => {
    const span = times[key + 1] - time;
    if (isBaked || !(span > FRAME)) return time;
    const turn = angles.reduce((sum, axis) => sum + Math.abs(axis[key + 1] - axis[key]), 0);
    const steps = Math.min(Math.ceil(turn / MAX_TURN) || 1, Math.ceil(MAX_STEPS / times.length));
    return Array.from({ length: steps }, (_, step) => time + (span * step) / steps);
  });
}
