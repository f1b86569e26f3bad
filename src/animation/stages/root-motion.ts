import { Quaternion, Vector3 } from 'three';
import type { SampleFilter } from '../clips/blend.js';
import type { Clip, ClipSet } from '../clips/clip-set.js';
import { type Channel, type ClipTrack, Cursor } from '../clips/clip-track.js';
import { Heading } from '../clips/heading.js';
import { MOST_PASSES } from '../playback/playhead.js';
import type { Play, SpanReader } from '../playback/playing-layer.js';
import { storeRotation } from '../skeleton/skeleton.js';
import type { LayerSampler } from './layers.js';
import type { RootSpace } from './root-space.js';

/** A movement in the model's own space: a step, then a turn about the vertical. */
class Travel {
  readonly step = new Vector3();
  turn = 0.5;

  clear(): void {
    this.step.set(0, 0, 0);
    this.turn = 0;
  }

  /** Goes on by `next`, which is measured from where this one ends. It changes `next`. */
  append(next: Travel, up: Vector3): void {
    this.step.add(this.turn === 0 ? next.step : next.step.applyAxisAngle(up, this.turn));
    this.turn += next.turn;
  }
}

/** What one clip does with the node. */
interface Path {
  readonly clip: Clip;
  readonly position: ClipTrack | undefined;
  readonly anchor: Vector3 | undefined;
  readonly heading: Heading | undefined;
}

const cursor = new Cursor();
const sample = new Float64Array(4);
const vector = new Vector3();
const rotation = new Quaternion();
const other = new Quaternion();
const [start, leg, whole] = [new Travel(), new Travel(), new Travel()];

/** Headings by track and up axis. They hold a table each, so characters that share clips share them. */
const headings = new WeakMap<ClipTrack, Map<string, Heading>>();

/** One layer's travel in this update, and the seconds of it in which the layer owned the node. */
class LayerTravel implements SpanReader {
  readonly travel = new Travel();
  seconds = 0.5;
  private readonly span = new Travel();

  constructor(
    private readonly motion: RootMotion,
    readonly stack: LayerSampler,
  ) {
    this.span.clear();
  }

  read(play: Play): void {
    if (!this.motion.measure(play)) return;
    this.span.step.addScaledVector(whole.step, play.weight);
    this.span.turn += whole.turn * play.weight;
    this.seconds += play.weight * this.stack.playing.clock.span;
  }

  endSpan(): void {
    const { playing, frozen } = this.stack;
    const { fade, span } = playing.clock;
    // A frozen pose stands still, but it hides the travel of the layers below as it hides their pose.
    const held = fade.active && fade.frozen ? (frozen?.weights[this.motion.channel.index] ?? 0) : 0;
    this.seconds += held * (1 - playing.progressAt(0.5)) * span;
    this.travel.append(this.span, this.motion.space.up);
    this.span.clear();
  }
}

/** The stage that splits one node's tracks into the travel that the game applies, and the rest, which stays in the pose. */
export class RootMotion implements SampleFilter {
  /** The channel whose weight says how much of the travel a layer owns. */
  readonly channel: Channel;
  private readonly layers: LayerTravel[] = [];
  /** By clip, as they come to be played. */
  private paths: Path[] = [];

  /** At least one of the two channels must be given. */
  constructor(
    private readonly clipSet: ClipSet,
    readonly space: RootSpace,
    readonly position: Channel | undefined,
    readonly quaternion: Channel | undefined,
    readonly vertical: boolean,
    layers: readonly LayerSampler[],
  ) {
    this.channel = (position ?? quaternion) as Channel;
    for (const stack of layers) {
      if (stack.additive || !stack.mask[this.channel.index]) continue;
      const travel = new LayerTravel(this, stack);
      stack.filter = this;
      stack.playing.spanReader = travel;
      this.layers.push(travel);
    }
  }

  /** See `RootSpace.orient`. */
  orient(sceneUp: Vector3, forced: boolean): void {
    this.space.orient(sceneUp, forced);
    this.paths = [];
  }

  /** Forgets the last update's travel. */
  clear(): void {
    for (let i = 0; i < this.layers.length; i++) {
      this.layers[i].travel.clear();
      this.layers[i].seconds = 0;
    }
  }

  /** Gives the travel of the last `seconds`. A layer replaces the travel below it to the degree that it replaces the pose. */
  sum(seconds: number, step: Vector3, turning: Quaternion): void {
    let turn = 0;
    step.set(0, 0, 0);
    for (let i = 0; i < this.layers.length; i++) {
      const layer = this.layers[i];
      const { weight } = layer.stack.playing;
      const kept = seconds > 0 ? 1 - weight * Math.min(1, layer.seconds / seconds) : 1;
      step.multiplyScalar(kept).addScaledVector(layer.travel.step, weight);
      turn = turn * kept + layer.travel.turn * weight;
    }
    turning.setFromAxisAngle(this.space.up, turn);
  }

  strip(clip: Clip, track: ClipTrack, moment: Cursor, values: Float64Array, at: number): void {
    if (track.channel === this.position) {
      const anchor = this.pathOf(clip).anchor as Vector3;
      this.displacement(track, values, at, vector).applyMatrix3(this.space.toParent);
      values[at] += anchor.x - track.first[0] - vector.x;
      values[at + 1] += anchor.y - track.first[1] - vector.y;
      values[at + 2] += anchor.z - track.first[2] - vector.z;
    } else if (track.channel === this.quaternion) {
      const heading = this.pathOf(clip).heading as Heading;
      heading.measure(moment);
      rotation.setFromAxisAngle(this.space.upInParent, -heading.angle).multiply(other.fromArray(values, at));
      storeRotation(rotation, values, at);
    }
  }

  /** Makes `whole` the travel of a clip over its stretch. False if the clip does not move the node. */
  measure({ take, stretch: { from, to, loop } }: Play): boolean {
    const path = this.pathOf(this.clipSet.clips[take.index]);
    if (!path.position && !path.heading) return false;
    const { up } = this.space;
    whole.clear();
    const direction = to < from ? -1 : 1;
    const first = loop ? Math.floor(from) : 0;
    const passes = loop ? Math.min(Math.abs(Math.floor(to) - first), MOST_PASSES) : 0;
    for (let i = 0; i <= passes; i++) {
      const pass = first + i * direction;
      cursor.time = path.clip.start + Math.max(0, Math.min(1, from - pass)) * take.duration;
      this.locate(path, start);
      cursor.time = path.clip.start + Math.max(0, Math.min(1, to - pass)) * take.duration;
      this.locate(path, leg);
      leg.step.sub(start.step);
      if (start.turn !== 0) leg.step.applyAxisAngle(up, -start.turn);
      leg.turn -= start.turn;
      whole.append(leg, up);
    }
    return true;
  }

  private pathOf(clip: Clip): Path {
    this.paths[clip.index] ??= this.trace(clip);
    return this.paths[clip.index];
  }

  private trace(clip: Clip): Path {
    const position = clip.tracks.find((track) => track.channel === this.position);
    const turning = clip.tracks.find((track) => track.channel === this.quaternion);
    const anchor = position && this.space.anchor(position.first, this.vertical);
    if (!turning) return { clip, position, anchor, heading: undefined };
    const up = this.space.upInParent;
    const key = up.toArray().join();
    const known = headings.get(turning) ?? new Map<string, Heading>();
    const heading = known.get(key) ?? new Heading(turning, clip.start, clip.duration, up.clone());
    headings.set(turning, known.set(key, heading));
    return { clip, position, anchor, heading };
  }

  /** Writes how far a clip has come between its first frame and the cursor. */
  private locate({ position, heading }: Path, out: Travel): void {
    out.clear();
    cursor.times = undefined;
    position?.sample(cursor, sample, 0);
    if (position) this.displacement(position, sample, 0, out.step);
    heading?.measure(cursor);
    if (heading) out.turn = heading.angle;
  }

  private displacement({ first }: ClipTrack, values: Float64Array, at: number, out: Vector3): Vector3 {
    const { up, toModel } = this.space;
    out.x = values[at] - first[0];
    out.y = values[at + 1] - first[1];
    out.z = values[at + 2] - first[2];
    out.applyMatrix3(toModel);
    if (this.vertical) return out;
    if (up.x !== 0) out.x = 0;
    else if (up.y !== 0) out.y = 0;
    else out.z = 0;
    return out;
  }
}
