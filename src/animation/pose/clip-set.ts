import { AdditiveAnimationBlendMode, type AnimationClip, type KeyframeTrack } from 'three';
import type { Graph } from '../../controller/graph.js';
import { suggest } from '../../controller/suggestion.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import { type Clip, Mix } from '../playback/mix.js';
import { type Channel, ClipTrack, sampleSize } from './clip-track.js';

function kindOf({ ValueTypeName: type }: KeyframeTrack): Channel['kind'] {
  if (type === 'quaternion') return type;
  return type === 'bool' || type === 'string' ? 'choice' : 'number';
}

/** A controller joined to its clips. It knows no model, so every animator with both shares it. */
export class ClipSet {
  readonly channels: Channel[] = [];
  /** The numbers in one pose. */
  size = 0;
  /** By layer, then by state. */
  readonly mixes: readonly (readonly Mix[])[];
  private readonly byKey = new Map<string, Channel>();

  constructor(
    graph: Graph,
    sources: readonly AnimationClip[],
    /** All that it was made from, to tell when the clips have been edited since. */
    readonly ingredients: readonly unknown[],
  ) {
    const clips = new Map(sources.map((clip) => [clip.name, this.read(clip)]));
    this.mixes = graph.layers.map((layer) => layer.motions.map((motion) => new Mix(motion, clips)));
  }

  private read({ name, duration, tracks, blendMode }: AnimationClip): Clip {
    // Of two tracks on one property, the later wins.
    const byChannel = new Map(tracks.map((track) => [this.channelOf(track), track]));
    return {
      name,
      duration: duration > 0 && duration < Infinity ? duration : 0,
      tracks: [...byChannel].map(([channel, track]) => new ClipTrack(track, channel)),
      relative: blendMode === AdditiveAnimationBlendMode,
    };
  }

  private channelOf(track: KeyframeTrack): Channel {
    const size = sampleSize(track);
    const kind = kindOf(track);
    const key = `${kind} ${size} ${track.name}`;
    let channel = this.byKey.get(key);
    if (!channel) {
      channel = { index: this.channels.length, name: track.name, kind, offset: this.size, size, choices: [] };
      this.byKey.set(key, channel);
      this.channels.push(channel);
      this.size += size;
    }
    return channel;
  }
}

const made = new WeakMap<Graph, WeakMap<object, ClipSet>>();

/** Finds the clips that a controller names, and prepares them unless that has been done. */
export function clipSetOf(graph: Graph, clips: readonly AnimationClip[]): ClipSet {
  if (!Array.isArray(clips) || !clips.every((clip) => Array.isArray(clip?.tracks))) {
    const problem = 'the clips must be an array of AnimationClips, such as gltf.animations.';
    throw new FramechartError('BAD_ARGUMENT', `${graph.title}: ${problem}`);
  }
  const byName = new Map<string, AnimationClip>(clips.map((clip) => [clip.name, clip] as const).reverse());
  const used = [...graph.clips].map(([name, place]) => {
    const clip = byName.get(name);
    if (clip) return clip;
    const names = clips.map((each) => each.name);
    throw new FramechartError('BAD_CONTROLLER', `${place}: there is no clip ${quote(name)}. ${suggest(name, names)}`);
  });
  const ingredients: unknown[] = [];
  for (const clip of used) {
    ingredients.push(clip, clip.duration, clip.blendMode);
    for (const track of clip.tracks) ingredients.push(track.name, track.times, track.values, track.getInterpolation());
  }
  const byClip = made.get(graph) ?? new WeakMap<object, ClipSet>();
  made.set(graph, byClip);
  const known = byClip.get(used[0] ?? graph);
  if (known?.ingredients.length === ingredients.length && known.ingredients.every((it, i) => it === ingredients[i])) {
    return known;
  }
  const clipSet = new ClipSet(graph, used, ingredients);
  byClip.set(used[0] ?? graph, clipSet);
  return clipSet;
}
