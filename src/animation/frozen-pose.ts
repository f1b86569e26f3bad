// The pose of an interrupted fade, to and from a save.
import { quote } from '../runtime/errors.js';
import { Blend } from './clips/blend.js';
import type { ClipSet } from './clips/clip-set.js';
import type { Channel } from './clips/clip-track.js';
import type { LayerStack } from './stages/layers.js';

/** One track's share of a frozen pose. */
export interface SavedTrack {
  track: string;
  weight: number;
  value: (number | string | boolean)[];
}

/** By layer, room for a pose that has been read and not yet loaded. */
const waiting = new WeakMap<ClipSet, Blend[]>();

/** Writes a frozen pose by track name. Adding 0 turns -0 into 0, as JSON does. */
export function saveFrozen({ channels }: ClipSet, { weights, values }: Blend): SavedTrack[] {
  return channels
    .filter(({ index }) => weights[index] > 0)
    .map(({ name, index, offset, size, kind, choices }) => ({
      track: name,
      weight: weights[index],
      value: Array.from(values.subarray(offset, offset + size), (value) =>
        kind === 'choice' ? (choices[value] as string | boolean) : value + 0,
      ),
    }));
}

/** The channel that a saved track belongs to. */
export function channelFor({ channelsByTrack }: ClipSet, { track, value }: SavedTrack): Channel | undefined {
  return channelsByTrack.get(track)?.findLast(({ size }) => size === value.length);
}

/** Checks a layer's frozen pose, and sets it aside for `loadFrozen`. It gives the problem, if there is one. */
export function readFrozen(clipSet: ClipSet, layer: number, tracks: readonly SavedTrack[]): string | undefined {
  const poses = waiting.get(clipSet) ?? [];
  if (poses.length === 0) waiting.set(clipSet, poses);
  poses[layer] ??= new Blend(clipSet);
  const { values, weights } = poses[layer];
  const { channels, channelsByTrack } = clipSet;
  if (tracks.length > channels.length + channelsByTrack.size) return 'its frozen pose has more tracks than the clips.';
  weights.fill(0);
  let next = 0;
  for (let i = 0; i < tracks.length; i++) {
    const saved = tracks[i];
    const weight = saved?.weight;
    if (typeof weight !== 'number' || !(weight >= 0 && weight <= 1e18) || !Array.isArray(saved.value))
      return 'its frozen pose is damaged.';
    const { track, value } = saved;
    // A save lists its tracks in the channels' order, so most need no looking up.
    const expected = next < channels.length && channels[next].name === track && channels[next].size === value.length;
    const channel = expected ? channels[next] : channelFor(clipSet, saved);
    if (!channel) return `its frozen pose has the track ${quote(track)}, which no clip has in that size.`;
    const choice = channel.kind === 'choice';
    for (let j = 0; j < value.length; j++) {
      const each = choice ? channel.choices.indexOf(value[j]) : value[j];
      if (typeof each !== 'number' || !(each >= (choice ? 0 : -1e18) && each <= 1e18)) {
        return `its frozen pose has a value that does not fit the track ${quote(track)}.`;
      }
      values[channel.offset + j] = each;
    }
    weights[channel.index] = weight;
    next = channel.index + 1;
  }
  return undefined;
}

/** Gives a layer the pose that `readFrozen` set aside for it, or none. */
export function loadFrozen({ layers, clipSet }: LayerStack, layer: number, wasRead: boolean): void {
  if (wasRead) layers[layer].keep((waiting.get(clipSet) as Blend[])[layer]);
  else layers[layer].frozen?.weights.fill(0);
}
