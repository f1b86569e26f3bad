import { type AnimationClip, Quaternion, Vector3 } from 'three';
import { awkwardness, type Bearing, bearingInClip, bearingOf, POSED } from './bearing.js';
import { ClipPlayer } from './clip-player.js';
import type { Figure } from './figure.js';
import { clearance, type Footing, takeStage } from './footing.js';

/** The awkwardness of a pose that no body can take, and of one that is as good as a T pose. */
const IMPOSSIBLE = 3;
const STRAIGHT = 0.3;

/** A few times spread over a clip, its first frame among them. */
export function probesOf(clip: AnimationClip): number[] {
  return Array.from({ length: 16 }, (_, index) => (Math.max(clip.duration, 0) * index) / 16);
}

/**
 * The bearing of a figure in its neutral pose. Some exporters leave the rest pose lying along Z and stand the body up
 * in every clip, so a figure that is not upright is asked how its own clips hold it.
 */
export function bearingWith(figure: Figure, clips: readonly AnimationClip[]): Bearing {
  const bearing = bearingOf(figure);
  if (new Vector3(0, 1, 0).applyQuaternion(bearing.stage).y > 0.9 || !clips.length) return bearing;
  const { hips, head, leftFoot } = figure.bones;
  const leg = figure.legLength();
  const neutral = figure.pose.local.slice();
  const standing = clips.filter((clip) => {
    new ClipPlayer(figure, clip).seek(0);
    return (
      figure.way(hips, head).normalize().y > 0.8 &&
      figure.at(hips).y > 0.7 * leg &&
      Math.abs(figure.at(leftFoot).y) < 0.5 * leg
    );
  });
  figure.setPose(neutral);
  return standing.length > clips.length / 2 ? { body: bearing.body, stage: new Quaternion(), origin: 0 } : bearing;
}

/**
 * Puts the figure that plays the clips on its stage. A file with no skin may rest in any frame of a clip, or with all
 * its bones in a heap, as some BVH files do. Then the frame in which it stands straightest serves as its neutral pose.
 */
export function takeStageWithClips(figure: Figure, clips: readonly AnimationClip[]): Footing {
  const atRest = bearingWith(figure, clips);
  let least = awkwardness(figure);
  if (figure.source.hipsInSkin || least < POSED) return takeStage(figure, atRest);
  const wasImpossible = least > IMPOSSIBLE;

  let straightest: [AnimationClip, number] | undefined;
  // Bent limbs can be straightened, so a rest pose gives way only to a frame that is very straight indeed.
  if (!wasImpossible) least = STRAIGHT;
  for (const clip of clips) {
    const player = new ClipPlayer(figure, clip);
    for (const time of probesOf(clip)) {
      player.seek(time);
      const value = awkwardness(figure);
      if (value < least) [least, straightest] = [value, [clip, time]];
    }
  }
  if (!straightest) {
    figure.setPose(figure.skeleton.rest.local);
    return takeStage(figure, atRest);
  }
  new ClipPlayer(figure, straightest[0]).seek(straightest[1]);
  return takeStage(figure, bearingInClip(figure, wasImpossible ? undefined : atRest));
}

/** The floor's height in a clip. A skeleton that hangs from its origin is mostly lifted onto it by its clips, but not always. */
export function floorOf(clip: AnimationClip, player: ClipPlayer, footing: Footing): number {
  const { y } = footing.home;
  if (!y) return 0;
  let lowest = Infinity;
  for (const time of probesOf(clip)) {
    player.seek(time);
    lowest = Math.min(lowest, clearance(footing, 0));
  }
  return Math.abs(lowest) < Math.abs(lowest - y) ? 0 : y;
}
