import type { Fields } from './fields.js';
import { FLOAT_MAX } from './limits.js';

/** One of Unity's keys. Slopes are per second, and a weight is its tangent's share of the time to the next key. */
interface Key {
  time: number;
  value: number;
  inSlope: number;
  outSlope: number;
  inWeight: number;
  outWeight: number;
}

/** The keys of one number, in time order. */
export type Curve = readonly Key[];

/** The weight of a tangent that has none, with which a Bézier is Unity's usual Hermite curve. */
const PLAIN = 1 / 3;

/**
 * An AnimationCurve, as one curve for each of `axes` ('xyz'), or as a single one for ''. Undefined if a time, a value
 * or a slope is no number.
 */
export function readCurves(curve: Fields, axes: string): Curve[] | undefined {
  const keys = curve.list('m_Curve');
  const curves = (axes ? [...axes] : ['']).map((axis) =>
    keys
      .map((key): Key => {
        const part = (name: string, absent = 0): number =>
          axis ? key.child(name).number(axis, absent) : key.number(name, absent);
        const slope = (name: string): number => (Math.abs(part(name)) > FLOAT_MAX ? Infinity : part(name));
        const weight = (name: string, bit: number): number =>
          key.number('weightedMode') & bit ? Math.min(1, Math.max(0, part(name, PLAIN))) : PLAIN;
        return {
          time: key.number('time'),
          value: part('value'),
          inSlope: slope('inSlope'),
          outSlope: slope('outSlope'),
          inWeight: weight('inWeight', 1),
          outWeight: weight('outWeight', 2),
        };
      })
      .sort((a, b) => a.time - b.time),
  );
  const isSound = ({ time, value, inSlope, outSlope, inWeight, outWeight }: Key): boolean =>
    [time, value].every((number) => Math.abs(number) <= FLOAT_MAX) &&
    ![inSlope, outSlope, inWeight, outWeight].some(Number.isNaN);
  return curves.every((each) => each.every(isSound)) ? curves : undefined;
}

function bezier(a: number, b: number, c: number, d: number, u: number): number {
  const v = 1 - u;
  return v * v * v * a + 3 * v * v * u * b + 3 * v * u * u * c + u * u * u * d;
}

/** A curve's value at a time. It holds its first and last values outside its keys, as in an Animator. */
export function valueAt(curve: Curve, time: number): number {
  let low = 0;
  let high = curve.length;
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (curve[middle].time <= time) low = middle;
    else high = middle;
  }
  const from = curve[low];
  const to = curve[high] as Key | undefined;
  // An infinite slope is how Unity writes a step.
  if (!to || time <= from.time || !Number.isFinite(from.outSlope) || !Number.isFinite(to.inSlope)) return from.value;

  const span = to.time - from.time;
  const share = (time - from.time) / span;
  let u = share;
  if (from.outWeight !== PLAIN || to.inWeight !== PLAIN) {
    // Weights bend time too. It still only rises, so halving finds the place.
    u = 0.5;
    for (let step = 0.25; step > 1e-9; step /= 2) {
      u += bezier(0, from.outWeight, 1 - to.inWeight, 1, u) < share ? step : -step;
    }
  }
  const leaving = from.value + from.outSlope * from.outWeight * span;
  return bezier(from.value, leaving, to.value - to.inSlope * to.inWeight * span, to.value, u);
}
