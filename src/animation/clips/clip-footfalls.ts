import type { Legs } from '../skeleton/legs.js';
import { SkeletonPose } from '../skeleton/pose.js';
import type { Skeleton } from '../skeleton/skeleton.js';
import type { Clip } from './clip.js';
import { Cursor } from './clip-track.js';
import { type Footfalls, findFootfalls } from './footfalls.js';

/** Characters that share a clip and have the same legs share its footfalls. */
const known = new WeakMap<Clip, Map<string, Footfalls>>();

/** Plays a clip on a skeleton's legs to find its footfalls, unless that has been done. */
export function footfallsOf(clip: Clip, skeleton: Skeleton, legs: Legs): Footfalls {
  const byLegs = known.get(clip) ?? new Map<string, Footfalls>();
  const found = byLegs.get(legs.key);
  if (found) return found;
  const carriesFoot = (bone: number): boolean =>
    legs.sides.some(({ ankle, toes }) => skeleton.hangsFrom(ankle, bone) || skeleton.hangsFrom(toes, bone));
  const tracks = clip.tracks.filter(({ channel }) => channel.bone > 0 && carriesFoot(channel.bone));
  const pose = new SkeletonPose(skeleton.parents, skeleton.rest.local.slice());
  const cursor = new Cursor();
  const footfalls = findFootfalls(legs, clip.duration, (time) => {
    cursor.time = clip.start + time;
    cursor.times = undefined;
    for (const track of tracks) track.sample(cursor, pose.local, track.channel.offset);
    pose.changed(0);
    return pose;
  });
  known.set(clip, byLegs.set(legs.key, footfalls));
  return footfalls;
}
