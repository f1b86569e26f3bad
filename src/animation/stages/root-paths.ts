import { Quaternion, Vector3 } from 'three';
import type { SampleFilter } from '../clips/blend.js';
import type { Clip } from '../clips/clip.js';
import { type Channel, type ClipTrack, Cursor } from '../clips/clip-track.js';
import { Heading } from '../clips/heading.js';
import { loadRotation, loadVector, storeRotation, storeVector } from '../skeleton/pose.js';
import { by, turnAbout } from '../skeleton/unboxed.js';
import type { RootSpace } from './root-space.js';

const cursor = new Cursor();
const sample = new Float64Array(4);
const point = new Vector3();
const rotation = new Quaternion();
const other = new Quaternion();

/** Headings by track and up axis. They hold a table each, so characters that share clips share them. */
const headings = new WeakMap<ClipTrack, Map<string, Heading>>();

function headingOf(track: ClipTrack, { start, duration }: Clip, up: Vector3): Heading {
  const key = up.toArray().join();
  const known = headings.get(track) ?? new Map<string, Heading>();
  const heading = known.get(key) ?? new Heading(track, start, duration, up.clone());
  headings.set(track, known.set(key, heading));
  return heading;
}

/** What one clip does with the node that carries a character. Vectors are in the model's space. */
export class RootPath {
  /** From `measure`: how far the node has come and turned since the clip's first frame, and where it is. */
  readonly step = new Vector3();
  turn = 0;
  readonly place = new Vector3();
  readonly moves: boolean;
  /** From where the node starts to where it is to stay. */
  readonly shift = new Vector3();
  /** What a gait tree has already taken out of each pass. */
  readonly drift: Vector3 | undefined;

  constructor(
    private readonly space: RootSpace,
    private readonly position: ClipTrack | undefined,
    private readonly heading: Heading | undefined,
  ) {
    this.moves = Boolean(position ?? heading);
    this.place.copy(space.rest);
    if (position) this.shift.copy(space.shiftFor(position.first));
    this.drift = position?.drift && space.asTravel(position.drift.clone());
  }

  measure(moment: { readonly time: number }): void {
    const { position, heading, space } = this;
    cursor.time = moment.time;
    cursor.times = undefined;
    heading?.measure(cursor);
    if (heading) this.turn = heading.angle;
    if (!position) return;
    position.sample(cursor, sample, 0);
    space.asTravel(loadVector(this.step, sample, 0).sub(loadVector(point, position.first, 0)));
    loadVector(this.place, sample, 0).applyMatrix4(space.parent);
  }
}

/** Splits clips into the travel of one node and the rest, which stays in the pose. */
export class RootPaths implements SampleFilter {
  /** The channel whose weight says how much of the travel a layer owns. */
  readonly channel: Channel;
  /** By clip, as they come to be played. */
  private paths: RootPath[] = [];

  /** At least one of the two channels must be given. */
  constructor(
    readonly space: RootSpace,
    private readonly position: Channel | undefined,
    private readonly quaternion: Channel | undefined,
  ) {
    this.channel = (position ?? quaternion) as Channel;
  }

  /** See `RootSpace.orient`. */
  orient(sceneUp: Vector3, forced: boolean): void {
    this.space.orient(sceneUp, forced);
    this.paths = [];
  }

  of(clip: Clip): RootPath {
    return this.paths[clip.index] ?? this.trace(clip);
  }

  strip(clip: Clip, { channel }: ClipTrack, moment: Cursor, values: Float64Array, at: number): void {
    const frame = channel.bone < 0 ? undefined : this.space.carried[channel.bone];
    if (!frame || (channel.kind === 'quaternion' ? !this.quaternion : channel.offset !== frame.offset)) return;
    const path = this.of(clip);
    path.measure(moment);
    if (channel.kind === 'quaternion') {
      turnAbout(rotation, frame.up, by(-path.turn)).multiply(loadRotation(other, values, at));
      storeRotation(rotation, values, at);
      return;
    }
    loadVector(point, values, at).applyMatrix4(frame.toModel);
    if (path.turn !== 0)
      point
        .sub(path.place)
        .applyQuaternion(turnAbout(rotation, this.space.up, by(-path.turn)))
        .add(path.place);
    storeVector(point.sub(path.step).add(path.shift).applyMatrix4(frame.toParent), values, at);
  }

  private trace(clip: Clip): RootPath {
    const position = clip.tracks.find((track) => track.channel === this.position);
    const turning = clip.tracks.find((track) => track.channel === this.quaternion);
    const heading = turning && headingOf(turning, clip, this.space.upInParent);
    this.paths[clip.index] = new RootPath(this.space, position, heading);
    return this.paths[clip.index];
  }
}
