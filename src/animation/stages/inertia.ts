// An inertial blend carries the pose of its first instant on as it was moving, ever more slowly, and eases from that to
// the target. So neither the pose nor its speed jumps, and the state that is left need not play.
import type { Blend } from '../clips/blend.js';
import type { Channel } from '../clips/clip-track.js';
import type { Fade } from '../playback/fade.js';
import type { LayerClock } from '../playback/playing-layer.js';

/** Seconds between the samples that a velocity is measured from. */
const INSTANT = 1e-4;
/** The carried pose has lost most of its speed after this share of the fade, or this many seconds if that is sooner. */
const COAST_SHARE = 0.3;
const LONGEST_COAST = 0.1;

/** How fast each number of a layer's pose has just been changing. `sample` gives that pose for the clock as it is. */
export function measureVelocity({ current, source, fade }: LayerClock, sample: () => Blend): Float64Array {
  const positions = [current.position, source.position];
  const { elapsed } = fade;
  const [earliest, earlier, now] = [2 * INSTANT, INSTANT, 0].map((ago) => {
    for (const [i, head] of [current, source].entries()) {
      const rate = head.state?.timeParameter < 0 ? head.rate : 0;
      head.position = positions[i] - (head.reversed ? -rate : rate) * ago;
    }
    fade.elapsed = elapsed - ago;
    if (fade.active) fade.changed();
    return sample().values.slice();
  });
  // A stepped track, or the seam of a loop, jumps in one of the two instants. The lesser change is the true one.
  return now.map((value, i) => {
    const [last, before] = [value - earlier[i], earlier[i] - earliest[i]];
    return (Math.abs(last) < Math.abs(before) ? last : before) / INSTANT || 0;
  });
}

/** Moves a frozen pose on to where it has coasted by this point of a fade. */
export function coast(pose: Blend, velocity: Float64Array, channels: readonly Channel[], fade: Fade): void {
  const { values, weights } = pose;
  const span = Math.min(COAST_SHARE * fade.duration, LONGEST_COAST);
  const seconds = span * (1 - Math.exp(-fade.elapsed / span));
  for (let i = 0; i < channels.length; i++) {
    const { offset, size, kind } = channels[i];
    if (weights[i] === 0 || kind === 'choice') continue;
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
