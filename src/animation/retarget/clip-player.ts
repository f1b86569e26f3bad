import { AdditiveAnimationBlendMode, type AnimationClip, Euler, type KeyframeTrack, Matrix4 } from 'three';
import { kindOf } from '../clips/clip.js';
import { ClipTrack, Cursor, sampleSize } from '../clips/clip-track.js';
import { newTransform, type SkeletonPose, storeTransform } from '../skeleton/pose.js';
import { type Figure, MODEL, type TrackTarget } from './figure.js';

interface Curve extends TrackTarget {
  readonly track: ClipTrack;
}

const sample = new Float64Array(4);
const [own, change] = [newTransform(), newTransform()];
const matrix = new Matrix4();

/** Plays a clip on a figure, as an AnimationMixer would on its model. */
export class ClipPlayer {
  /** The tracks that move the figure, and change. */
  readonly tracks: KeyframeTrack[];
  private readonly curves: Curve[];
  /** The rest pose, with the tracks that never change. */
  private readonly base: Float64Array;
  private readonly cursor = new Cursor();
  private readonly isAdditive: boolean;
  /** A clip may move the model itself. Then only its way from where it rests counts. */
  private readonly fromPlacement: Matrix4 | undefined;

  constructor(
    private readonly figure: Figure,
    clip: AnimationClip,
  ) {
    const { skeleton, source, pose } = figure;
    const all = clip.tracks.flatMap((track): Curve[] => {
      const target = track.times.length > 0 && source.targetOf(track.name);
      if (!target) return [];
      const channel = { index: 0, name: track.name, kind: kindOf(track), bone: target.bone, offset: 0, choices: [] };
      return [{ ...target, track: new ClipTrack(track, { ...channel, size: sampleSize(track) }, 0) }];
    });
    this.isAdditive = clip.blendMode === AdditiveAnimationBlendMode;
    this.curves = all.filter(({ track, property }) => !track.still || property === 'rotation');
    this.tracks = this.curves.map(({ track }) => track.source);
    figure.setPose(skeleton.rest.local);
    if (!skeleton.isBone[MODEL] && all.some(({ bone }) => bone === MODEL)) {
      const { position, quaternion, scale } = source.placement;
      this.fromPlacement = new Matrix4().compose(position, quaternion, scale).invert();
      storeTransform(source.placement, pose.local, MODEL);
    }
    this.apply(all.filter((curve) => !this.curves.includes(curve)));
    this.base = pose.local.slice();
  }

  /** Poses the figure, and gives its pose. */
  seek(time: number): SkeletonPose {
    const { figure, fromPlacement } = this;
    figure.setPose(this.base);
    this.cursor.time = time;
    this.cursor.times = undefined;
    this.apply(this.curves);
    if (!fromPlacement) return figure.pose;
    const { position, quaternion, scale } = figure.pose.getLocal(MODEL, own);
    matrix.compose(position, quaternion, scale).premultiply(fromPlacement).decompose(position, quaternion, scale);
    storeTransform(own, figure.pose.local, MODEL);
    return figure.pose;
  }

  private apply(curves: readonly Curve[]): void {
    const { pose } = this.figure;
    const eulers: Euler[] = [];
    for (const { track, bone, property, axis, eulerOrder } of curves) {
      track.sample(this.cursor, sample, 0);
      const { quaternion } = pose.getLocal(bone, own);
      if (property === 'quaternion') {
        if (this.isAdditive) quaternion.multiply(change.quaternion.fromArray(sample));
        else quaternion.fromArray(sample);
      } else {
        if (property === 'rotation') eulers[bone] ??= new Euler().setFromQuaternion(quaternion, eulerOrder);
        const vector = property === 'rotation' ? eulers[bone] : own[property as 'position' | 'scale'];
        for (const [i, each] of [...(axis ?? 'xyz')].entries()) {
          vector[each as 'x'] = sample[i] + (this.isAdditive ? vector[each as 'x'] : 0);
        }
        if (property === 'rotation') quaternion.setFromEuler(eulers[bone]);
      }
      storeTransform(own, pose.local, bone);
    }
  }
}
