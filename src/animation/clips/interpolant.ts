import type { Interpolant, KeyframeTrack } from 'three';

/** A new interpolant of a track. three.js gives every track this method, and leaves it out of its types. */
export function interpolantOf(track: KeyframeTrack): Interpolant {
  return (track as unknown as { createInterpolant(): Interpolant }).createInterpolant();
}
