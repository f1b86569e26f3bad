import { Matrix3, Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import { FramechartError, quote } from '../../runtime/errors.js';
import type { Rig } from '../../three/model-output.js';
import type { Clip } from '../playback/mix.js';
import { MOST_PASSES, type Stretch } from '../playback/playhead.js';
import { type Channel, type ClipTrack, Cursor } from './clip-track.js';
import type { SampleFilter } from './pose.js';

/** Which of a node's movement is taken out of the pose and handed to the caller. */
export interface RootMotionOptions {
  /** The node that carries the character along, usually the root bone or the hips. */
  node: string;
  /** Also take movement along the model's Y axis. Default false: jumps and bobbing stay in the pose. */
  vertical?: boolean;
  /** Also take turning about the model's Y axis. Default false. */
  turning?: boolean;
}

/** A movement in the model's own space: a step, then a turn about Y. */
export class Travel {
  readonly step = new Vector3();
  turn = 0.5;

  clear(): void {
    this.step.set(0, 0, 0);
    this.turn = 0;
  }

  /** Goes on by `next`, which is measured from where this one ends. It changes `next`. */
  append(next: Travel): void {
    this.step.add(this.turn === 0 ? next.step : next.step.applyAxisAngle(UP, this.turn));
    this.turn += next.turn;
  }
}

/** The model's Y axis. */
export const UP: Vector3 = new Vector3(0, 1, 0);

const cursor = new Cursor();
const sample = new Float64Array(4);
const vector = new Vector3();
const rotation = new Quaternion();
const other = new Quaternion();
const [start, leg, whole] = [new Travel(), new Travel(), new Travel()];

/** Splits one node's tracks into the travel that the caller applies, and the rest, which stays in the pose. */
export class RootMotion implements SampleFilter {
  /** The channel whose weight says how much of the travel a layer owns. */
  readonly channel: Channel;
  private readonly position: Channel | undefined;
  private readonly quaternion: Channel | undefined;
  private readonly vertical: boolean;
  /** Between the space of the node's parent and the model's: exporters often scale or tip the armature. */
  private readonly toModel = new Matrix3();
  private readonly toParent = new Matrix3();
  private readonly up = new Vector3();

  constructor(rig: Rig, options: string | RootMotionOptions, title: string) {
    const { node: name, vertical = false, turning = false } = typeof options === 'string' ? { node: options } : options;
    const place = `${title}, in the rootMotion option`;
    const [node] = rig.nodesNamed(String(name), place);
    this.position = rig.targets.find((target) => target.vector === node.position)?.channel;
    this.quaternion = rig.targets.find((target) => turning && target.quaternion === node.quaternion)?.channel;
    this.vertical = vertical;
    const channel = this.position ?? this.quaternion;
    if (!channel || node === rig.model) {
      const problem = channel ? 'is the model itself, which you move' : "is moved by none of the controller's clips";
      throw new FramechartError('BAD_ARGUMENT', `${place}: ${quote(name)} ${problem}. Name the bone that travels.`);
    }
    this.channel = channel;
    const matrix = new Matrix4();
    for (let above: Object3D | null = node.parent; above && above !== rig.model; above = above.parent) {
      matrix.premultiply(new Matrix4().compose(above.position, above.quaternion, above.scale));
    }
    this.toParent.copy(this.toModel.setFromMatrix4(matrix)).invert();
    this.up.copy(UP).applyMatrix3(this.toParent).normalize();
  }

  strip(track: ClipTrack, values: Float64Array, at: number): void {
    if (track.channel === this.position) {
      this.displacement(track, values, at, vector).applyMatrix3(this.toParent);
      values[at] -= vector.x;
      values[at + 1] -= vector.y;
      values[at + 2] -= vector.z;
    } else if (track.channel === this.quaternion) {
      const turn = this.turn(track, values, at);
      rotation.setFromAxisAngle(this.up, -turn).multiply(other.fromArray(values, at));
      rotation.toArray(values, at);
    }
  }

  /** The travel of a clip over a stretch, valid until the next call; undefined if the clip does not move the node. */
  over(clip: Clip, { from, to }: Stretch, loop: boolean): Travel | undefined {
    if (!this.locate(clip, 0, start)) return undefined;
    whole.clear();
    const direction = to < from ? -1 : 1;
    const first = loop ? Math.floor(from) : 0;
    const passes = loop ? Math.min(Math.abs(Math.floor(to) - first), MOST_PASSES) : 0;
    for (let i = 0; i <= passes; i++) {
      const pass = first + i * direction;
      this.locate(clip, from - pass, start);
      this.locate(clip, to - pass, leg);
      leg.step.sub(start.step);
      if (start.turn !== 0) leg.step.applyAxisAngle(UP, -start.turn);
      leg.turn -= start.turn;
      leg.turn -= 2 * Math.PI * Math.round(leg.turn / (2 * Math.PI));
      whole.append(leg);
    }
    return whole;
  }

  /** Writes how far a clip has come since its first frame. */
  private locate({ tracks, duration }: Clip, phase: number, out: Travel): boolean {
    cursor.time = Math.max(0, Math.min(1, phase)) * duration;
    cursor.times = undefined;
    out.clear();
    let moves = false;
    for (let i = 0; i < tracks.length; i++) {
      const track = tracks[i];
      if (track.channel !== this.position && track.channel !== this.quaternion) continue;
      track.sample(cursor, sample, 0);
      if (track.channel === this.position) this.displacement(track, sample, 0, out.step);
      else out.turn = this.turn(track, sample, 0);
      moves = true;
    }
    return moves;
  }

  private displacement({ first }: ClipTrack, values: Float64Array, at: number, out: Vector3): Vector3 {
    out.set(values[at] - first[0], values[at + 1] - first[1], values[at + 2] - first[2]).applyMatrix3(this.toModel);
    if (!this.vertical) out.y = 0;
    return out;
  }

  /** The twist about the up axis since the first frame. */
  private turn({ first }: ClipTrack, values: Float64Array, at: number): number {
    const { x, y, z, w } = rotation.fromArray(values, at).multiply(other.fromArray(first).conjugate());
    return 2 * Math.atan2(x * this.up.x + y * this.up.y + z * this.up.z, w);
  }
}
