// The pose that a fade started from, to and from a save.
import { quote } from '../runtime/errors.js';
import type { ClipSet } from './clips/clip-set.js';
import type { Channel } from './clips/clip-track.js';
import type { FrozenPose } from './stages/inertia.js';

/** One track's share of a frozen pose. */
export interface SavedTrack {
  track: string;
  weight: number;
  value: (number | string | boolean)[];
  /** In an inertial blend, how fast each number was changing, unless none was. */
  velocity?: number[];
  /** In an inertial blend, the value is a difference from the target's. */
  relative?: true;
}

const isAmount = (value: unknown): value is number => typeof value === 'number' && Math.abs(value) <= 1e18;

/** Writes a frozen pose by track name. Adding 0 turns -0 into 0, as JSON does. */
export function saveFrozen({ channels }: ClipSet, { weights, values, velocity, relative }: FrozenPose): SavedTrack[] {
  return channels
    .filter(({ index }) => weights[index] > 0)
    .map(({ name, index, offset, size, kind, choices }) => {
      const value = Array.from(values.subarray(offset, offset + size), (each) =>
        kind === 'choice' ? (choices[each] as string | boolean) : each + 0,
      );
      const rates = velocity?.subarray(offset, offset + size);
      return {
        track: name,
        weight: weights[index],
        value,
        ...(rates?.some(Boolean) && { velocity: Array.from(rates, (rate) => rate + 0) }),
        ...(relative?.[index] ? { relative: true as const } : {}),
      };
    });
}

/** The channel that a saved track belongs to. */
export function channelFor({ channelsByTrack }: ClipSet, { track, value }: SavedTrack): Channel | undefined {
  return channelsByTrack.get(track)?.findLast(({ size }) => size === value.length);
}

/** Reads a layer's frozen pose, or gives what is wrong with it. */
export function readFrozen(clipSet: ClipSet, tracks: readonly SavedTrack[]): FrozenPose | string {
  const { channels, channelsByTrack, size } = clipSet;
  if (tracks.length > channels.length + channelsByTrack.size) return 'its frozen pose has more tracks than the clips.';
  const [values, weights] = [new Float64Array(size), new Float64Array(channels.length)];
  const velocity = tracks.some((saved) => saved?.velocity) ? new Float64Array(size) : undefined;
  const relative = tracks.some((saved) => saved?.relative) ? new Uint8Array(channels.length) : undefined;
  let next = 0;
  for (let i = 0; i < tracks.length; i++) {
    const saved = tracks[i];
    if (!(isAmount(saved?.weight) && saved.weight >= 0 && Array.isArray(saved.value)))
      return 'its frozen pose is damaged.';
    const { track, value, velocity: rates } = saved;
    // A save lists its tracks in the channels' order, so most need no looking up.
    const expected = next < channels.length && channels[next].name === track && channels[next].size === value.length;
    const channel = expected ? channels[next] : channelFor(clipSet, saved);
    if (!channel) return `its frozen pose has the track ${quote(track)}, which no clip has in that size.`;
    for (let j = 0; j < value.length; j++) {
      const each = channel.kind === 'choice' ? channel.choices.indexOf(value[j]) : value[j];
      const rate = rates === undefined ? 0 : rates?.[j];
      if (!isAmount(each) || !isAmount(rate) || (channel.kind === 'choice' && each < 0)) {
        return `its frozen pose has a value that does not fit the track ${quote(track)}.`;
      }
      values[channel.offset + j] = each;
      if (velocity) velocity[channel.offset + j] = rate;
    }
    weights[channel.index] = saved.weight;
    if (relative && saved.relative === true && channel.kind !== 'choice') relative[channel.index] = 1;
    next = channel.index + 1;
  }
  return { values, weights, velocity, relative };
}
