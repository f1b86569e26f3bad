import { AdditiveAnimationBlendMode, type AnimationClip, type KeyframeTrack } from 'three';
import type { Take } from '../playback/part.js';
import { STRIDE } from '../skeleton/pose.js';
import { type Channel, ClipTrack, sampleSize } from './clip-track.js';

/** An AnimationClip or a range of one, ready to sample. */
export interface Clip extends Take {
  /** Where in its tracks it starts. */
  readonly start: number;
  readonly tracks: readonly ClipTrack[];
  /** Its tracks already hold changes rather than poses, as after `AnimationUtils.makeClipAdditive`. */
  readonly relative: boolean;
}

/** How tracks find their place in a pose. */
export interface TrackPlaces {
  /** One name for all the tracks that drive the same property, so that they mix. */
  channelName(trackName: string): string;
  /** Where a bone's position, quaternion or scale lies among a skeleton's numbers. -1 for a track of anything else. */
  offsetOf(trackName: string, size: number): number;
}

/** The kind of channel that a track needs. */
export function kindOf({ ValueTypeName: type }: KeyframeTrack): Channel['kind'] {
  if (type === 'quaternion') return type;
  return type === 'bool' || type === 'string' ? 'choice' : 'number';
}

/** Clips, and a channel for each property that they animate. A pose holds the skeleton's numbers, and then any others. */
export class ClipList {
  readonly channels: Channel[] = [];
  /** By the name of any track that drives them. Namesakes differ in kind or size. */
  readonly channelsByTrack = new Map<string, Channel[]>();
  /** By `index`. */
  readonly clips: Clip[] = [];
  /** The numbers in one pose. */
  size: number;

  constructor(bones: number) {
    this.size = bones * STRIDE;
  }

  /** Adds the part of a clip between two times, with these in place of its own tracks. */
  add(source: AnimationClip, tracks: readonly KeyframeTrack[], [start, end]: number[], places: TrackPlaces): Clip {
    // Of two tracks on one property, the later wins.
    const byChannel = new Map(tracks.map((track) => [this.channelOf(track, places), track]));
    const timings: Float32Array[] = [];
    const sharedTimes = ({ times }: KeyframeTrack): Float32Array =>
      timings.find((each) => each.length === times.length && each.every((time, i) => time === times[i])) ??
      timings[timings.push(times) - 1];
    const clip = {
      index: this.clips.length,
      name: source.name,
      start,
      duration: end - start,
      tracks: [...byChannel].map(([channel, track]) => new ClipTrack(track, channel, start, sharedTimes(track))),
      relative: source.blendMode === AdditiveAnimationBlendMode,
    };
    this.clips.push(clip);
    return clip;
  }

  private channelOf(track: KeyframeTrack, places: TrackPlaces): Channel {
    const name = places.channelName(track.name);
    const size = sampleSize(track);
    const kind = kindOf(track);
    const namesakes = this.channelsByTrack.get(name) ?? [];
    this.channelsByTrack.set(name, namesakes).set(track.name, namesakes);
    const known = namesakes.find((each) => each.kind === kind && each.size === size);
    if (known) return known;
    return this.addChannel(name, kind, size, kind === 'choice' ? -1 : places.offsetOf(track.name, size));
  }

  /** `place` is its offset among the skeleton's numbers, or -1 for one after them. */
  protected addChannel(name: string, kind: Channel['kind'], size: number, place: number): Channel {
    const bone = place < 0 ? -1 : Math.floor(place / STRIDE);
    const channel = {
      index: this.channels.length,
      name,
      kind,
      bone,
      offset: place < 0 ? this.size : place,
      size,
      choices: [],
    };
    if (!this.channelsByTrack.get(name)?.push(channel)) this.channelsByTrack.set(name, [channel]);
    this.channels.push(channel);
    if (place < 0) this.size += size;
    return channel;
  }
}
