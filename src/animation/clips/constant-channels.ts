import type { Clip } from './clip.js';
import { areAll, type Channel, type ClipTrack } from './clip-track.js';

/**
 * The bones' channels that have one value throughout every clip but the empty ones. Their tracks are given exactly the
 * same value, so that no mix of them differs from another by a rounding error.
 */
export function constantChannels(clips: readonly Clip[]): Set<Channel> {
  const keyed = clips.filter(({ tracks }) => tracks.length > 0);
  const still = new Map<Channel, ClipTrack[]>();
  for (const { tracks, relative } of keyed) {
    for (const track of tracks) {
      if (relative || !track.still || track.channel.bone < 0) continue;
      if (!still.get(track.channel)?.push(track)) still.set(track.channel, [track]);
    }
  }
  const constant = new Set<Channel>();
  for (const [channel, tracks] of still) {
    const value = tracks[0].first;
    if (tracks.length < keyed.length || !tracks.every(({ first }) => areAll(first, value, channel))) continue;
    for (const { first } of tracks) first.set(value);
    constant.add(channel);
  }
  return constant;
}
