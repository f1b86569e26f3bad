import { type Curve, valueAt } from './curve.js';
import { FLOAT_MAX } from './limits.js';
import type { TrackValues } from './track-values.js';

/** Keys are never put closer than this, in seconds. It is also the time that a step takes. */
const SHORTEST = 2e-5;

/** A piece is tried at these shares of its length. A cubic cannot cross a line at all three and stray from it. */
const PROBES = [0.25, 0.5, 0.75];

interface Sample {
  time: number;
  /** As Unity has it. */
  raw: number[];
  value: number[];
}

/**
 * Unity's curves from `start` to `stop`, as keys that three.js joins with straight lines: Unity's own, and as many
 * between them as the bends need. Times count from `start`. `spend` is told of each key, and may throw.
 */
export function bakeTrack(
  curves: readonly Curve[],
  kind: TrackValues,
  [start, stop]: readonly [number, number],
  spend: () => void,
): { times: number[]; values: number[] } {
  const sample = (time: number): Sample => {
    const raw = curves.map((curve) => valueAt(curve, time));
    return { time, raw, value: kind.convert(raw) };
  };
  const isRotation = kind.type === 'quaternion';
  const times: number[] = [];
  const values: number[] = [];
  const add = ({ time, value }: Sample): void => {
    spend();
    const at = brief(time - start);
    if (times.length > 0 && Math.fround(at) <= Math.fround(times[times.length - 1])) {
      times.pop();
      values.length -= value.length;
    }
    const sign = isRotation && values.length > 0 && dot(value, values.slice(-4)) < 0 ? -1 : 1;
    times.push(at);
    for (const number of value) values.push(brief(number * sign));
  };
  const isStraight = (from: Sample, to: Sample): boolean =>
    PROBES.every((share) => {
      const { raw, value } = sample(from.time + (to.time - from.time) * share);
      const { stride = Infinity, tolerance } = kind;
      if (raw.some((number, i) => Math.abs(number - from.raw[i]) + Math.abs(number - to.raw[i]) > stride)) return false;
      if (isRotation) return angle(value, slerp(from.value, to.value, share)) <= tolerance;
      // Three.js holds 32-bit floats, so far from the origin there is less to aim for.
      return value.every(
        (number, i) =>
          Math.abs(from.value[i] + (to.value[i] - from.value[i]) * share - number) <=
          tolerance + 1e-6 * Math.abs(number),
      );
    });
  const fill = (from: Sample, to: Sample): void => {
    if (to.time - from.time >= 2 * shortest(to.time) && !isStraight(from, to)) {
      const middle = sample((from.time + to.time) / 2);
      fill(from, middle);
      fill(middle, to);
    } else add(to);
  };

  let previous = sample(start);
  add(previous);
  for (let index = 0; index < curves[0].length; index++) {
    const time = Math.min(curves[0][index].time, stop);
    if (time <= previous.time) continue;
    const next = sample(time);
    const before = sample(Math.max(previous.time, time - shortest(time)));
    const jumps = curves.some(
      (curve, i) =>
        before.raw[i] !== next.raw[i] &&
        (curve[index + 1]?.time === time || !Number.isFinite(curve[index].inSlope + (curve[index - 1]?.outSlope ?? 0))),
    );
    fill(previous, jumps ? before : next);
    if (jumps) add(next);
    previous = next;
  }
  return { times, values };
}

/** Late in a long clip, 32-bit times cannot be told apart as finely. */
function shortest(time: number): number {
  return Math.max(SHORTEST, Math.abs(time) * 1e-6);
}

/** Without the digits that a 32-bit float drops, and without JSON's lost sign of zero. */
function brief(number: number): number {
  return Number(Math.max(-FLOAT_MAX, Math.min(FLOAT_MAX, number)).toPrecision(8)) + 0;
}

function dot(a: number[], b: number[]): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

function angle(a: number[], b: number[]): number {
  return 2 * Math.acos(Math.min(1, Math.abs(dot(a, b))));
}

function slerp(from: number[], to: number[], share: number): number[] {
  const half = angle(from, to) / 2;
  if (half < 1e-6) return from;
  const leaving = Math.sin(half * (1 - share)) / Math.sin(half);
  const arriving = (dot(from, to) < 0 ? -1 : 1) * (Math.sin(half * share) / Math.sin(half));
  return from.map((number, i) => number * leaving + to[i] * arriving);
}
