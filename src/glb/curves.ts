// Turns three.js's tracks into the curves that glTF allows.
import { InterpolateDiscrete, type KeyframeTrack } from 'three';

/** Keys whose times rise, from 0 or later. */
export interface Curve {
  times: Float32Array;
  values: Float32Array;
  interpolation: 'STEP' | 'LINEAR' | 'CUBICSPLINE';
}

/** What three.js gives a track, and its types leave out. */
interface Sampled {
  createInterpolant(): { evaluate(time: number): ArrayLike<number> };
}

function interpolationOf(track: KeyframeTrack): Curve['interpolation'] {
  if ('isInterpolantFactoryMethodGLTFCubicSpline' in (track as unknown as Sampled).createInterpolant)
    return 'CUBICSPLINE';
  return track.getInterpolation() === InterpolateDiscrete ? 'STEP' : 'LINEAR';
}

/** A time so little earlier that a line from there is as good as a step. */
const justBefore = (time: number): number => time - Math.max(1e-5, time * 1e-6);

/** The times at which a track must be read, for a curve of this `interpolation` to follow it. */
function keyTimes(track: KeyframeTrack, interpolation: Curve['interpolation']): number[] {
  const times = [...track.times];
  const own = interpolationOf(track);
  if (interpolation === 'STEP') return times;
  return times.flatMap((time, at) => {
    if (at === 0) return [time];
    const before = times[at - 1];
    if (own === 'STEP' || before === time) return [justBefore(time), time];
    const steps = own === 'CUBICSPLINE' ? Math.min(Math.ceil((time - before) * 30), 300) : 1;
    return Array.from({ length: steps }, (_, step) => time - ((time - before) * step) / steps);
  });
}

/**
 * One curve whose values are those of `parts` side by side, where a number is a value that stays. Keys outside the
 * clip are left out, and with `toEnd` there is one at its end.
 */
export function curveOf(parts: readonly (KeyframeTrack | number)[], duration: number, toEnd: boolean): Curve {
  const tracks = parts.filter((part) => typeof part !== 'number');
  const kinds = tracks.map(interpolationOf);
  if (parts.length === 1 && kinds[0] === 'CUBICSPLINE')
    return { times: tracks[0].times, values: tracks[0].values, interpolation: 'CUBICSPLINE' };
  const interpolation = kinds.every((kind) => kind === 'STEP') ? 'STEP' : 'LINEAR';
  const wanted = [...tracks.flatMap((track) => keyTimes(track, interpolation)), ...(toEnd ? [duration] : [])];
  const times = Float32Array.from(
    new Set(wanted.map((time) => Math.fround(Math.min(Math.max(time, 0), duration)))),
  ).sort();
  const readers = parts.map((part) =>
    typeof part === 'number' ? { evaluate: () => [part] } : (part as unknown as Sampled).createInterpolant(),
  );
  const values = [...times].flatMap((time) => readers.flatMap((reader) => Array.from(reader.evaluate(time))));
  return { times, values: Float32Array.from(values), interpolation };
}
