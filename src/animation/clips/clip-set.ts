import { AdditiveAnimationBlendMode, type AnimationClip, type KeyframeTrack } from 'three';
import type { Graph, GraphMotion } from '../../controller/graph.js';
import { quote } from '../../runtime/errors.js';
import { Mix, type Take } from '../playback/mix.js';
import { type Channel, ClipTrack, sampleSize } from './clip-track.js';

/** An AnimationClip or a range of one, ready to sample. */
export interface Clip extends Take {
  /** Where in its tracks it starts. */
  readonly start: number;
  readonly tracks: readonly ClipTrack[];
  /** Its tracks already hold changes rather than poses, as after `AnimationUtils.makeClipAdditive`. */
  readonly relative: boolean;
}

/** What a ClipSet needs to know of a model. */
export interface TrackFit {
  /** Equal for models that the same ClipSet will do for. */
  readonly key: string;
  /** One name for all the tracks that drive the same property, so that they mix. */
  channelName(trackName: string): string;
  /** The track that does the same on the body's other side. */
  flip(track: KeyframeTrack, relative: boolean): KeyframeTrack;
}

/** A range may pass its clip's end by this many seconds, as ranges that were counted in frames do. */
const SLACK = 0.05;

function kindOf({ ValueTypeName: type }: KeyframeTrack): Channel['kind'] {
  if (type === 'quaternion') return type;
  return type === 'bool' || type === 'string' ? 'choice' : 'number';
}

function isSound(track: KeyframeTrack): boolean {
  const { times, values } = track;
  if (!times.every((time, i) => time >= (times[i - 1] ?? -1e30)) || !Number.isInteger(track.getValueSize()))
    return false;
  return kindOf(track) === 'choice' || values.every(Number.isFinite);
}

/** A controller joined to its clips. It holds no model, so every character with both shares it. */
export class ClipSet {
  readonly channels: Channel[] = [];
  /** The numbers in one pose. */
  size = 0;
  /** By `index`. */
  readonly clips: Clip[] = [];
  /** By layer, then by state. */
  readonly mixes: readonly (readonly Mix[])[];
  /** By the name of any track that drives them. Namesakes differ in kind or size. */
  readonly channelsByTrack = new Map<string, Channel[]>();
  /** What is wrong with the clips, or with the way that the controller uses them. */
  readonly warnings = new Set<string>();

  constructor(graph: Graph, sources: ReadonlyMap<string, AnimationClip>, fit: TrackFit) {
    const made = new Map<string, Clip>();
    this.mixes = graph.layers.map(({ motions, chart, definition }) => {
      const takeOf = ({ clip: name, range }: GraphMotion, mirror: boolean): Clip => {
        const key = `${range} ${mirror} ${name}`;
        const clip =
          made.get(key) ?? this.read(name as string, sources.get(name as string) as AnimationClip, range, mirror, fit);
        made.set(key, clip);
        if (clip.relative && definition.blending !== 'additive') {
          this.warnings.add(
            `the clip ${quote(name)} is additive, and the layer ${quote(definition.name)} plays it as a whole pose. Give that layer "blending": "additive".`,
          );
        }
        return clip;
      };
      return motions.map((motion, i) => new Mix(motion, takeOf, chart.states[i].mirrorParameter >= 0));
    });
  }

  private read(name: string, source: AnimationClip, range: GraphMotion['range'], mirror: boolean, fit: TrackFit): Clip {
    const warn = (problem: string): unknown => this.warnings.add(`the clip ${quote(name)} ${problem}`);
    const length = source.duration > 0 && source.duration < Infinity ? source.duration : 0;
    const [start, end] = (range ?? [0, length]).map((time) => Math.min(time, length));
    if (range && range[1] > length + SLACK) {
      warn(`lasts ${length.toFixed(2)} s, so the range [${range}] is cut short. A range is in seconds, not frames.`);
    }
    if (length === 0 && source.tracks.length === 0) warn('is empty, so nothing moves. Use another clip of its file.');
    if (length === 0 && source.tracks.some(({ times }) => times[times.length - 1] > times[0])) {
      warn(`has the duration ${source.duration}, so it stands still. Call its resetDuration().`);
    }
    const relative = source.blendMode === AdditiveAnimationBlendMode;
    // Of two tracks on one property, the later wins.
    const byChannel = new Map<Channel, KeyframeTrack>();
    for (const original of source.tracks) {
      if (!isSound(original))
        warn(`has keys out of order, missing or not numbers in ${quote(original.name)}. Export it again.`);
      const track = mirror ? fit.flip(original, relative) : original;
      byChannel.set(this.channelOf(track, fit.channelName(track.name)), track);
    }
    const tracks = [...byChannel].map(([channel, track]) => new ClipTrack(track, channel, start));
    const clip = { index: this.clips.length, name, start, duration: end - start, tracks, relative };
    this.clips.push(clip);
    return clip;
  }

  private channelOf(track: KeyframeTrack, name: string): Channel {
    const size = sampleSize(track);
    const kind = kindOf(track);
    const namesakes = this.channelsByTrack.get(name) ?? [];
    this.channelsByTrack.set(name, namesakes).set(track.name, namesakes);
    let channel = namesakes.find((each) => each.kind === kind && each.size === size);
    if (!channel) {
      channel = { index: this.channels.length, name, kind, offset: this.size, size, choices: [] };
      namesakes.push(channel);
      this.channels.push(channel);
      this.size += size;
    }
    return channel;
  }
}

/** A ClipSet for each kind of model, and all that they were made from, to tell when the clips have been edited since. */
interface Made {
  readonly ingredients: readonly unknown[];
  readonly byFit: Map<string, WeakRef<ClipSet>>;
}

const made = new WeakMap<Graph, WeakMap<object, Made>>();

/** Prepares the clips that a controller names, unless that has been done. */
export function clipSetOf(graph: Graph, clips: ReadonlyMap<string, AnimationClip>, fit: TrackFit): ClipSet {
  const ingredients: unknown[] = [];
  for (const clip of clips.values()) {
    ingredients.push(clip, clip.duration, clip.blendMode);
    for (const track of clip.tracks) ingredients.push(track.name, track.times, track.values, track.getInterpolation());
  }
  const byClip = made.get(graph) ?? new WeakMap<object, Made>();
  const first = (ingredients[0] ?? graph) as object;
  let known = byClip.get(first);
  if (known?.ingredients.length !== ingredients.length || known.ingredients.some((it, i) => it !== ingredients[i])) {
    known = { ingredients, byFit: new Map() };
    made.set(graph, byClip.set(first, known));
  }
  const clipSet = known.byFit.get(fit.key)?.deref() ?? new ClipSet(graph, clips, fit);
  known.byFit.set(fit.key, new WeakRef(clipSet));
  return clipSet;
}
