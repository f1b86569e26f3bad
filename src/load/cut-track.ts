import type { KeyframeTrack } from 'three';
import { interpolantOf } from '../animation/clips/interpolant.js';

/** A key this near to a cut is taken to lie on it, in seconds. */
const NEAR = 2e-5;

/** Cuts a track to the part from `start` to `stop`, and moves that to time 0. A cut between two keys gets a key. */
export function cutTrack(track: KeyframeTrack, start: number, stop: number): KeyframeTrack {
  const all = Array.from(track.times);
  const times = all.filter((time) => time > start + NEAR && time < stop - NEAR);
  if (all[0] <= start + NEAR || !times.length) times.unshift(start);
  if (all[all.length - 1] >= stop - NEAR) times.push(stop);
  const curve = interpolantOf(track);
  track.values = Float32Array.from(times.flatMap((time) => Array.from(curve.evaluate(Math.fround(time)))));
  track.times = Float32Array.from(times, (time) => time - start);
  return track;
}
