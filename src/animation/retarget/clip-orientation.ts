// Which way a figure stands and faces, as its clips show.
import { type AnimationClip, Quaternion, Vector3 } from 'three';
import { ClipPlayer } from './clip-player.js';
import type { ClipPoses } from './clip-poses.js';
import { type Figure, MODEL } from './figure.js';
import { bodyAxes, frameOf, type Orientation, orientationOf, snap } from './orientation.js';

/** Whether the figure stands on a floor through the origin, along `up`. */
function stands(figure: Figure, up: Vector3): boolean {
  const { hips, head, leftFoot } = figure.bones;
  const leg = figure.legLength();
  return (
    figure.way(hips, head).normalize().dot(up) > 0.8 &&
    figure.at(hips).dot(up) > 0.7 * leg &&
    Math.abs(figure.at(leftFoot).dot(up)) < 0.5 * leg
  );
}

/**
 * The orientation of a figure in its neutral pose. Some exporters leave the rest pose lying along Z and stand the body
 * up in every clip, so for a figure that is not upright, its own clips decide.
 */
export function orientationWithClips(figure: Figure, clips: readonly AnimationClip[]): Orientation {
  const orientation = orientationOf(figure);
  const up = new Vector3(0, 1, 0);
  if (up.clone().applyQuaternion(orientation.standardAxes).y > 0.9 || !clips.length) return orientation;
  const neutral = figure.pose.local.slice();
  const standing = clips.filter((clip) => {
    new ClipPlayer(figure, clip).seek(0);
    return stands(figure, up);
  });
  figure.setPose(neutral);
  return standing.length > clips.length / 2
    ? { body: orientation.body, standardAxes: new Quaternion(), origin: 0 }
    : orientation;
}

/** The lowest node over the hips that no clip moves. */
function holderOf({ skeleton, bones, source }: Figure, clips: readonly AnimationClip[]): number {
  const moved = new Set(clips.flatMap(({ tracks }) => tracks.map(({ name }) => source.targetOf(name)?.bone)));
  const above = skeleton.between(0, bones.hips);
  const first = above.findIndex((bone) => moved.has(bone) || skeleton.isBone[bone]);
  return above.at(first < 0 ? -1 : Math.max(first - 1, 0)) ?? MODEL;
}

/** A figure's orientation, as its clips show it. */
export interface ClipOrientation extends Required<Omit<Orientation, 'body'>> {
  /** In the model's space. */
  up: Vector3;
  /** Whether most clips start standing, and facing along `standardAxes`. */
  isAgreed: boolean;
}

/**
 * The orientation of a figure whose saved pose does not show it. It is up along Y and faces +Z, as far as the axes of
 * what holds the skeleton allow, unless the clips agree on something else.
 */
export function orientationInClips(figure: Figure, poses: ClipPoses): ClipOrientation {
  const { bones, pose } = figure;
  const origin = holderOf(figure, poses.clips);
  const space = pose.rotationOf(origin).clone();
  const leg = figure.legLength();
  const mostly = (flags: boolean[]): boolean => flags.filter(Boolean).length > flags.length / 2;

  let up = snap(new Vector3(0, 1, 0), space);
  const sum = poses.each(() => bodyAxes(figure).up).reduce((a, b) => a.add(b));
  const other = snap(sum, space);
  // A body that lies on the floor looks as if it stood along another axis, but it does not reach through that floor.
  const lowest = (): number => Math.min(...Object.values(bones).map((bone) => (bone ? figure.at(bone).dot(up) : 0)));
  if (mostly(poses.each(() => stands(figure, other))) && Math.min(...poses.each(lowest)) < -0.1 * leg) up = other;

  const usual = snap((Math.abs(up.x) > 0.7 ? new Vector3(0, 0, 1) : new Vector3(1, 0, 0)).projectOnPlane(up), space);
  const starts = poses.atStarts(() =>
    stands(figure, up) ? [bodyAxes(figure).left, figure.way(bones.rightUpperArm, bones.leftUpperArm)] : [],
  );
  const lines = starts.flat().map((line) => line.projectOnPlane(up).normalize());
  const left = snap(
    lines.reduce((total, line) => total.add(line), usual.clone().multiplyScalar(0.1)),
    space,
  );
  // A fighter's stance or a strafe turns the body far to one side, but seldom square to it, and never right round.
  const within = left.dot(usual) < -0.5 ? 1 : left.dot(usual) > 0.5 ? 0.5 : 0.2;
  const isAgreed = mostly(lines.map((line) => line.angleTo(left) < within));
  return { standardAxes: frameOf(up, isAgreed ? left : usual), origin, up, isAgreed };
}
