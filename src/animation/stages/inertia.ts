// An inertial blend takes the difference between the pose of its first instant and the target's. That moves on as it was
// moving, ever more slowly, and is eased away. So neither the pose nor its speed jumps, and only the target need play.
import { Quaternion } from 'three';
import type { Blend } from '../clips/blend.js';
import type { Channel } from '../clips/clip-track.js';
import type { Fade } from '../playback/fade.js';
import type { LayerClock } from '../playback/playing-layer.js';
import { loadRotation, storeRotation } from '../skeleton/pose.js';

/** A layer's pose at the instant when a fade began from it. */
export interface FrozenPose extends Pick<Blend, 'values' | 'weights'> {
  /** For an inertial blend, how fast each of `values` was changing. */
  readonly velocity?: Float64Array;
  /** By channel, 1 where it holds a difference from the target's pose. That is wherever the target plays as strongly. */
  readonly relative?: Uint8Array;
}

/** Seconds between the samples that a velocity is measured from. */
const INSTANT = 1e-4;
/** The difference has lost most of its speed after this share of the fade, or this many seconds if that is sooner. */
const COAST_SHARE = 0.3;
const LONGEST_COAST = 0.1;

const [turn, other] = [new Quaternion(), new Quaternion()];

/**
 * How fast each number of a layer's pose has just been changing, or with a `direction` of 1, is about to. `sample` gives
 * that pose for the clock as it is.
 */
export function measureVelocity(clock: LayerClock, direction: 1 | -1, sample: () => Blend): Float64Array {
  const { current, source, fade } = clock;
  const positions = [current.position, source.position];
  const { elapsed } = fade;
  const [further, near, now] = [2, 1, 0].map((instants) => {
    const seconds = direction * instants * INSTANT;
    for (const [i, head] of [current, source].entries()) {
      const rate = head.state?.timeParameter < 0 ? head.rate : 0;
      head.position = positions[i] + (head.reversed ? -rate : rate) * seconds;
    }
    fade.elapsed = elapsed + seconds;
    if (fade.active) fade.updateWeight();
    return sample().values.slice();
  });
  // A stepped track, or the seam of a loop, jumps in one of the two instants. The lesser change is the true one.
  return now.map((value, i) => {
    const [first, second] = [near[i] - value, further[i] - near[i]];
    return (direction * (Math.abs(first) < Math.abs(second) ? first : second)) / INSTANT || 0;
  });
}

/** Makes a frozen pose relative to a target's, which moves at `speeds`. */
export function relate(
  frozen: FrozenPose,
  target: Blend,
  speeds: Float64Array,
  channels: readonly Channel[],
): FrozenPose {
  const { weights } = frozen;
  const values = frozen.values.slice();
  const velocity = frozen.velocity?.slice() ?? new Float64Array(values.length);
  const relative = new Uint8Array(channels.length);
  for (const { index, offset: at, size, kind } of channels) {
    if (kind === 'choice' || weights[index] === 0 || Math.abs(weights[index] - target.weights[index]) > 1e-9) continue;
    relative[index] = 1;
    if (kind === 'number') {
      for (let i = at; i < at + size; i++) {
        values[i] -= target.values[i];
        velocity[i] -= speeds[i];
      }
      continue;
    }
    const product = (inverted: Float64Array, from: Float64Array): number[] =>
      loadRotation(turn, inverted, at)
        .conjugate()
        .multiply(loadRotation(other, from, at))
        .toArray();
    const [ofSource, ofTarget] = [product(target.values, velocity), product(speeds, values)];
    velocity.set(
      ofSource.map((rate, i) => rate + ofTarget[i]),
      at,
    );
    values.set(product(target.values, values), at);
  }
  return { values, weights, velocity, relative };
}

/** Moves a frozen pose on to where it has coasted by this point of a fade. */
export function coast(pose: Blend, velocity: Float64Array, channels: readonly Channel[], fade: Fade): void {
  const { values, weights } = pose;
  const span = Math.min(COAST_SHARE * fade.duration, LONGEST_COAST);
  const seconds = span * (1 - Math.exp(-fade.elapsed / span));
  for (let i = 0; i < channels.length; i++) {
    const { offset, size, kind, bone } = channels[i];
    // A morph target or a colour would overshoot its range.
    if (weights[i] === 0 || bone < 0) continue;
    let squares = 0;
    let moves = false;
    for (let at = offset; at < offset + size; at++) {
      values[at] += velocity[at] * seconds;
      moves ||= velocity[at] !== 0;
      squares += values[at] * values[at];
    }
    if (kind === 'quaternion' && moves) for (let at = offset; at < offset + 4; at++) values[at] /= Math.sqrt(squares);
  }
}

/** Lays the `relative` channels of a pose on the target's. */
export function addTarget(pose: Blend, relative: Uint8Array, target: Blend, channels: readonly Channel[]): void {
  const { values, weights } = pose;
  for (let i = 0; i < channels.length; i++) {
    if (relative[i] === 0) continue;
    const { offset, size, kind } = channels[i];
    weights[i] = target.weights[i];
    if (kind === 'number') for (let at = offset; at < offset + size; at++) values[at] += target.values[at];
    else
      storeRotation(
        loadRotation(turn, target.values, offset).multiply(loadRotation(other, values, offset)),
        values,
        offset,
      );
  }
}
