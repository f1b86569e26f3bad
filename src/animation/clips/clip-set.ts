import { AdditiveAnimationBlendMode, type AnimationClip, type KeyframeTrack } from 'three';
import type { Graph, GraphMotion } from '../../controller/graph.js';
import { quote } from '../../runtime/errors.js';
import type { Gait } from '../playback/gait-tree.js';
import { Mix } from '../playback/mix.js';
import type { MotionPart } from '../playback/part.js';
import { legsOf } from '../skeleton/legs.js';
import type { Skeleton } from '../skeleton/skeleton.js';
import { type Clip, ClipList, kindOf, type TrackPlaces } from './clip.js';
import type { Channel, ClipTrack } from './clip-track.js';
import { constantChannels } from './constant-channels.js';
import { keepInPlace, measureGaits } from './gait.js';

/** What a ClipSet needs to know of a model. */
export interface TrackFit extends TrackPlaces {
  readonly skeleton: Skeleton;
  /** Equal for models whose tracks have the same places, and mirror alike. */
  readonly key: string;
  /** The track that does the same on the body's other side. */
  flip(track: KeyframeTrack, relative: boolean): KeyframeTrack;
}

/** A range may pass its clip's end by this many seconds, as ranges that were counted in frames do. */
const SLACK = 0.05;

function isSound(track: KeyframeTrack): boolean {
  const { times, values } = track;
  if (!times.every((time, i) => time >= (times[i - 1] ?? -1e30)) || !Number.isInteger(track.getValueSize()))
    return false;
  return kindOf(track) === 'choice' || values.every(Number.isFinite);
}

/** A controller joined to its clips. It holds no model, so every character with both shares it. */
export class ClipSet extends ClipList {
  /** By layer, then by state. */
  readonly mixes: readonly (readonly Mix[])[];
  /** The names of the events that are windows. */
  readonly windows: ReadonlySet<string>;
  /** Present if there is a gait tree. It is blended and layered as a track is, and says how to lengthen the stride. */
  readonly stride: Channel | undefined;
  /**
   * Exporters key every bone's position, turn and scale, and most of those have one value in all of a file's clips. These
   * are the channels that do not, and by clip, the tracks on them.
   */
  readonly varying: readonly Channel[];
  readonly varyingTracks: readonly (readonly ClipTrack[])[];
  /** What is wrong with the clips, or with the way that the controller uses them. */
  readonly warnings = new Set<string>();

  constructor(graph: Graph, sources: ReadonlyMap<string, AnimationClip>, fit: TrackFit) {
    super(fit.skeleton.parents.length);
    this.stride = playsGaitTree(graph) ? this.addChannel('gait stride', 'number', 4, -1) : undefined;
    const made = new Map<string, Clip>();
    this.mixes = graph.layers.map(({ motions, chart, definition }) => {
      const takeOf = ({ clip: name, range }: GraphMotion, mirror: boolean, inPlace: boolean): Clip => {
        const key = `${range} ${mirror} ${inPlace} ${name}`;
        const clip = made.get(key) ?? this.read(sources.get(name as string) as AnimationClip, range, mirror, fit);
        if (inPlace && !made.has(key)) keepInPlace(clip, fit.skeleton);
        made.set(key, clip);
        if (clip.relative && definition.blending !== 'additive') {
          this.warnings.add(
            `the clip ${quote(name)} is additive, and the layer ${quote(definition.name)} plays it as a whole pose. Give that layer "blending": "additive".`,
          );
        }
        return clip;
      };
      return motions.map((motion, i) => {
        const { name, mirrorParameter } = chart.states[i];
        const place = `${graph.title}, in the state ${quote(name)}`;
        const gaitsOf = (children: readonly MotionPart[]): Gait[] =>
          measureGaits(children, this.clips, fit.skeleton, place);
        return new Mix(motion, { takeOf, gaitsOf }, mirrorParameter);
      });
    });
    const events = this.mixes.flat().flatMap(({ parts }) => parts.flatMap((part) => part.events));
    this.windows = new Set(events.filter(({ until }) => until !== undefined).map(({ name }) => name));
    const constant = constantChannels(this.clips);
    this.varying = this.channels.filter((channel) => !constant.has(channel));
    this.varyingTracks = this.clips.map(({ tracks }) => tracks.filter(({ channel }) => !constant.has(channel)));
  }

  private read(source: AnimationClip, range: GraphMotion['range'], mirror: boolean, fit: TrackFit): Clip {
    const warn = (problem: string): unknown => this.warnings.add(`the clip ${quote(source.name)} ${problem}`);
    const length = source.duration > 0 && source.duration < Infinity ? source.duration : 0;
    if (range && range[1] > length + SLACK) {
      warn(`lasts ${length.toFixed(2)} s, so the range [${range}] is cut short. A range is in seconds, not frames.`);
    }
    if (length === 0 && source.tracks.length === 0) warn('is empty, so nothing moves. Use another clip of its file.');
    if (length === 0 && source.tracks.some(({ times }) => times[times.length - 1] > times[0])) {
      warn(`has the duration ${source.duration}, so it stands still. Call its resetDuration().`);
    }
    const relative = source.blendMode === AdditiveAnimationBlendMode;
    const tracks = source.tracks.map((track) => {
      if (!isSound(track))
        warn(`has keys out of order, missing or not numbers in ${quote(track.name)}. Export it again.`);
      return mirror ? fit.flip(track, relative) : track;
    });
    const times = (range ?? [0, length]).map((time) => Math.min(time, length));
    return this.add(source, tracks, times, fit);
  }
}

/** What a gait tree's measures depend on, beside its clips. */
function gaitKey(graph: Graph, skeleton: Skeleton): string {
  if (!playsGaitTree(graph)) return '';
  return legsOf(skeleton)?.key ?? String(skeleton.rest.local);
}

const hasGaitTree = ({ tree }: GraphMotion): boolean => tree?.type === 'gait' || !!tree?.children.some(hasGaitTree);
const playsGaitTree = ({ layers }: Graph): boolean => layers.some(({ motions }) => motions.some(hasGaitTree));

/** A ClipSet for each kind of model, and all that they were made from, to tell when the clips have been edited since. */
interface CachedClipSets {
  readonly ingredients: readonly unknown[];
  readonly byFit: Map<string, WeakRef<ClipSet>>;
}

const made = new WeakMap<Graph, WeakMap<object, CachedClipSets>>();

/** Prepares the clips that a controller names, unless that has been done. */
export function clipSetOf(graph: Graph, clips: ReadonlyMap<string, AnimationClip>, fit: TrackFit): ClipSet {
  const ingredients: unknown[] = [];
  for (const clip of clips.values()) {
    ingredients.push(clip, clip.duration, clip.blendMode);
    for (const track of clip.tracks) ingredients.push(track.name, track.times, track.values, track.getInterpolation());
  }
  const byClip = made.get(graph) ?? new WeakMap<object, CachedClipSets>();
  const first = (ingredients[0] ?? graph) as object;
  let known = byClip.get(first);
  if (known?.ingredients.length !== ingredients.length || known.ingredients.some((it, i) => it !== ingredients[i])) {
    known = { ingredients, byFit: new Map() };
    made.set(graph, byClip.set(first, known));
  }
  const key = fit.key + gaitKey(graph, fit.skeleton);
  const clipSet = known.byFit.get(key)?.deref() ?? new ClipSet(graph, clips, fit);
  known.byFit.set(key, new WeakRef(clipSet));
  return clipSet;
}
