import {
  AdditiveAnimationBlendMode,
  type AnimationClip,
  type Bone,
  Euler,
  type Interpolant,
  type KeyframeTrack,
  Matrix4,
  type Object3D,
  Vector3,
} from 'three';
import { restMatrix } from '../../three/humanoid/bind-pose.js';
import { restOf } from '../../three/rest-pose.js';
import type { Figure } from './figure.js';
import type { Link } from './link.js';

/** Plays a clip on a figure, as an AnimationMixer would on its model. */
export class Playback {
  /** The tracks that move the figure, and change. */
  readonly tracks: KeyframeTrack[] = [];
  readonly #figure: Figure;
  readonly #writers: ((time: number) => void)[] = [];

  constructor(figure: Figure, clip: AnimationClip) {
    this.#figure = figure;
    figure.rest();
    const [top] = figure.links;
    const model = figure.nodes.get(top) as Object3D;
    const links = new Map([...figure.nodes].map(([link, node]) => [node, link]));
    const eulers = new Map<Transform, Euler>();
    // A clip may move the model itself. Then only its way from where it rests counts.
    const own = restOf(model);
    let movesModel = false;
    for (const track of clip.tracks) {
      const { node, property, index, isTransform } = figure.aimOf(track);
      const link = node && links.get(node);
      if (!link || !isTransform || !track.times.length) continue;
      const isModel = link === top && !(model as Bone).isBone;
      movesModel ||= isModel;
      const into = isModel ? own : link;
      if (property === 'rotation' && !eulers.has(into))
        eulers.set(into, new Euler().setFromQuaternion(into.quaternion, node.rotation.order));
      const write = writerOf(
        track,
        into,
        property,
        index,
        eulers.get(into),
        clip.blendMode === AdditiveAnimationBlendMode,
      );
      // Exporters give every bone a position and a scale, and nearly all of those never change.
      if (isConstant(track)) write(0);
      else {
        this.#writers.push(write);
        this.tracks.push(track);
      }
    }
    if (movesModel) {
      const [inverse, matrix] = [restMatrix(model).invert(), new Matrix4()];
      this.#writers.push(() => {
        matrix.compose(own.position, own.quaternion, own.scale).premultiply(inverse);
        matrix.decompose(top.position, top.quaternion, top.scale);
      });
    }
  }

  /** Poses and places the figure. No other Playback may have been made for it since this one. */
  seek(time: number): void {
    for (const write of this.#writers) write(time);
    this.#figure.place();
  }
}

function isConstant({ times, values }: KeyframeTrack): boolean {
  const size = values.length / times.length;
  for (let at = size; at < values.length; at++) if (values[at] !== values[at - size]) return false;
  // A cubic spline's keys may be equal while its tangents carry it away between them.
  return size <= 4;
}

type Transform = Pick<Link, 'position' | 'quaternion' | 'scale'>;

function writerOf(
  track: KeyframeTrack,
  into: Transform,
  property: string,
  index: string | undefined,
  euler: Euler | undefined,
  isAdditive: boolean,
): (time: number) => void {
  // glTF's loader gives a cubic spline's track a factory of its own.
  const interpolant = (track as unknown as { createInterpolant(): Interpolant }).createInterpolant();
  if (property === 'quaternion') {
    if (!isAdditive) return (time) => into.quaternion.fromArray(interpolant.evaluate(time)).normalize();
    const base = into.quaternion.clone();
    return (time) => into.quaternion.fromArray(interpolant.evaluate(time)).premultiply(base).normalize();
  }
  const vector = property === 'rotation' ? (euler as Euler) : into[property as 'position' | 'scale'];
  const base = isAdditive ? new Vector3(vector.x, vector.y, vector.z) : new Vector3();
  const axes = (index ? [index] : ['x', 'y', 'z']) as ('x' | 'y' | 'z')[];
  return (time) => {
    const values = interpolant.evaluate(time);
    for (let at = 0; at < axes.length; at++) vector[axes[at]] = values[at] + base[axes[at]];
    if (vector === euler) into.quaternion.setFromEuler(euler);
  };
}
