// What a figure's clips show of it, whatever pose its file was saved in.
import { AdditiveAnimationBlendMode, type AnimationClip, Quaternion, Vector3 } from 'three';
import { loadRotation, ROTATION, STRIDE, storeRotation } from '../skeleton/pose.js';
import { ClipPlayer } from './clip-player.js';
import type { Figure } from './figure.js';

/** How many poses are taken from all the clips together, unless that leaves fewer than `FEWEST` for each. */
const POSES = 64;
const FEWEST = 6;

/** A few times spread over a clip, its first frame among them. */
export function probesOf(clip: AnimationClip, count = 16): number[] {
  return Array.from({ length: count }, (_, index) => (Math.max(clip.duration, 0) * index) / count);
}

/** Poses taken from a figure's clips, to measure it in. */
export class ClipPoses {
  /** The clips that pose the limbs. A face's or an additive one says nothing of the body. */
  readonly clips: AnimationClip[];
  private taken: Float64Array[][] | undefined;

  constructor(
    private readonly figure: Figure,
    clips: readonly AnimationClip[],
  ) {
    const { bones, source } = figure;
    const limbs = [bones.leftUpperArm, bones.rightUpperArm, bones.leftUpperLeg, bones.rightUpperLeg];
    this.clips = clips.filter(
      ({ tracks, blendMode }) =>
        blendMode !== AdditiveAnimationBlendMode &&
        tracks.some(({ name }) => limbs.includes(source.targetOf(name)?.bone ?? 0)),
    );
  }

  /** What `measure` gives in each pose. The figure is left as it was. */
  each<T>(measure: () => T): T[] {
    return this.measureIn((poses) => poses, measure);
  }

  /** What `measure` gives in each clip's first frame. */
  atStarts<T>(measure: () => T): T[] {
    return this.measureIn((poses) => poses.slice(0, 1), measure);
  }

  /** The mean of a vector in standard space, in a bone's own axes. */
  meanIn(bone: number, vector: () => Vector3): Vector3 {
    const all = this.each(() => vector().applyQuaternion(this.figure.pose.rotationOf(bone).clone().invert()));
    return all.reduce((sum, each) => sum.addScaledVector(each, 1 / all.length), new Vector3());
  }

  /** Every bone's mean transform within its parent. */
  meanPose(): Float64Array {
    const poses = this.each(() => this.figure.pose.local.slice());
    const mean = new Float64Array(poses[0].length);
    const [sum, turn] = [new Quaternion(), new Quaternion()];
    for (const pose of poses) {
      for (let at = ROTATION; at < mean.length; at += STRIDE) {
        // q and -q are one rotation, and would cancel.
        if (loadRotation(turn, pose, at).dot(loadRotation(sum, mean, at)) < 0)
          storeRotation(turn.set(-turn.x, -turn.y, -turn.z, -turn.w), pose, at);
      }
      for (let at = 0; at < mean.length; at++) mean[at] += pose[at] / poses.length;
    }
    return mean;
  }

  /** Whether a clip that moves the legs passes through the pose that the file was saved in. */
  includeSavedPose(): boolean {
    const { figure } = this;
    const { bones, skeleton, source } = figure;
    const before = figure.pose.local.slice();
    const joints = Object.values(bones).filter((bone) => bone !== undefined);
    figure.setPose(skeleton.rest.local);
    const saved = joints.map((bone) => figure.at(bone));
    const near = 0.04 * figure.legLength();
    const isFound = this.clips.some((clip) => {
      const player = new ClipPlayer(figure, clip);
      if (!player.tracks.some(({ name }) => source.targetOf(name)?.bone === bones.leftUpperLeg)) return false;
      return [...probesOf(clip, Math.min(Math.ceil(60 * clip.duration), 600)), clip.duration].some((time) => {
        player.seek(time);
        return joints.every((bone, index) => figure.at(bone).distanceTo(saved[index]) < near);
      });
    });
    figure.setPose(before);
    return isFound;
  }

  private measureIn<T>(pick: (poses: Float64Array[]) => Float64Array[], measure: () => T): T[] {
    const { figure, clips } = this;
    const before = figure.pose.local.slice();
    this.taken ??= clips.map((clip) => {
      const player = new ClipPlayer(figure, clip);
      const times = probesOf(clip, Math.max(FEWEST, Math.ceil(POSES / clips.length)));
      return times.map((time) => player.seek(time).local.slice());
    });
    const values = this.taken.flatMap(pick).map((pose) => {
      figure.setPose(pose);
      return measure();
    });
    figure.setPose(before);
    return values;
  }
}
