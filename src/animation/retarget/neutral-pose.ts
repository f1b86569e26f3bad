// A skin says which pose is neutral. Without one, the pose that a file was saved in may be any frame of a clip, and a
// BVH's zero pose may be anything, so it is used only if it looks the part.
import { type AnimationClip, Quaternion, Vector3 } from 'three';
import { best } from '../../runtime/best.js';
import { ROTATION, STRIDE } from '../skeleton/pose.js';
import { orientationInClips, orientationWithClips } from './clip-orientation.js';
import { ClipPlayer } from './clip-player.js';
import { ClipPoses, probesOf } from './clip-poses.js';
import { type Figure, SIDES } from './figure.js';
import { clearance, type Footing, standardize } from './footing.js';
import { awkwardness, bodyAxes, frameOf, orientationOf, POSED } from './orientation.js';
import { rebuildPose } from './rebuilt-pose.js';

/** In radians, how far the two sides of a rest pose may differ. A captured skeleton's zero pose is as uneven as its actor. */
const [EVEN, CAPTURED] = [0.06, 0.3];
/** The awkwardness of a rest pose with its knees well bent. Sitting is more awkward. */
const RELAXED = 1.2;
/** In radians. A collarbone or a hand that rests further than this from where the clips hold it is out of joint. */
const MAX_REST_ANGLE = 0.7;

/** The greatest angle between a part of a limb and the mirror image of its twin. */
function asymmetry(figure: Figure): number {
  const { bones } = figure;
  const left = bodyAxes(figure).left.normalize();
  const parts = [
    ['UpperArm', 'LowerArm'],
    ['LowerArm', 'Hand'],
    ['UpperLeg', 'LowerLeg'],
    ['LowerLeg', 'Foot'],
  ] as const;
  return Math.max(
    ...parts.map(([from, to]) => {
      const [own, twin] = SIDES.map(([side]) => figure.way(bones[`${side}${from}`], bones[`${side}${to}`]));
      return own.angleTo(twin.reflect(left));
    }),
  );
}

/** Whether the figure stands straight along `up`, with its arms held straight out from its sides. */
function isTPose(figure: Figure, up: Vector3): boolean {
  const { bones } = figure;
  const axes = bodyAxes(figure);
  const arm = [figure.way(bones.leftUpperArm, bones.leftLowerArm), figure.way(bones.leftLowerArm, bones.leftHand)];
  const knee = figure
    .way(bones.leftUpperLeg, bones.leftLowerLeg)
    .angleTo(figure.way(bones.leftLowerLeg, bones.leftFoot));
  return (
    axes.up.angleTo(up) < 0.1 &&
    arm.every((part) => part.angleTo(axes.left) < 1) &&
    Math.max(arm[0].angleTo(arm[1]), knee) < 0.3 &&
    asymmetry(figure) < EVEN &&
    awkwardness(figure) < 0.4
  );
}

/** Levels collarbones and straightens wrists that rest where no body has them, as the clips show. */
function setJoints(figure: Figure, poses: ClipPoses): void {
  const { bones, skeleton, pose } = figure;
  const set = (bone: number, tip: number, goal: () => Vector3): void => {
    const error = (): number => figure.way(bone, tip).angleTo(goal());
    if (error() < MAX_REST_ANGLE || !figure.way(bone, tip).lengthSq()) return;
    const inClips = poses.each(error).sort((a, b) => a - b);
    if (error() - inClips[inClips.length >> 1] < MAX_REST_ANGLE) return;
    // A bone that is raised or lowered keeps its sweep to the front or the back.
    const { up, left } = bodyAxes(figure);
    const [way, forward] = [figure.way(bone, tip), left.cross(up)];
    if (Math.abs(Math.cos(way.angleTo(forward))) < 0.5) way.projectOnPlane(forward);
    pose.rotate(bone, new Quaternion().setFromUnitVectors(way.normalize(), goal().normalize()));
    figure.isPosed = true;
  };
  for (const [side, sign] of SIDES) {
    const [collar, arm, hand] = [bones[`${side}Shoulder`], bones[`${side}UpperArm`], bones[`${side}Hand`]];
    const armTurn = pose.rotationOf(arm).clone();
    if (collar) set(collar, arm, () => bodyAxes(figure).left.multiplyScalar(sign));
    if (figure.isPosed) pose.setWorldQuaternion(arm, armTurn);
    const tip = best(skeleton.below(hand), (bone) => figure.way(hand, bone).length());
    // Knuckles show a hand's direction better, and `findTPose` goes by them.
    if (tip && !bones[`${side}MiddleProximal`]) set(hand, tip, () => figure.way(bones[`${side}LowerArm`], hand));
  }
}

/** The saved pose with no bone of the body turned. In many rigs, and in every BVH file, that is the rest pose. */
function zeroPose({ skeleton, bones }: Figure): Float64Array {
  const pose = skeleton.rest.local.slice();
  for (const bone of skeleton.below(bones.hips)) pose.set([0, 0, 0, 1], bone * STRIDE + ROTATION);
  return pose;
}

/** Whether the figure, in the pose that it was saved in, is at rest. */
function isAtRest(figure: Figure, poses: ClipPoses): boolean {
  const { skeleton, bones } = figure;
  const limbs = [bones.leftUpperArm, bones.rightUpperArm, bones.leftUpperLeg, bones.rightUpperLeg];
  const isZero = limbs.every((bone) => Math.abs(skeleton.rest.local[bone * STRIDE + ROTATION + 3]) > 1 - 1e-9);
  if (awkwardness(figure) > RELAXED || asymmetry(figure) > CAPTURED) return false;
  const { x, z } = figure.at(bones.hips);
  const isHome = Math.hypot(x, z) < 0.1 * figure.legLength();
  // A rest pose may be a little uneven, if it is upright over the origin.
  if (!isZero && asymmetry(figure) > EVEN && !(isHome && awkwardness(figure) < POSED)) return false;
  return (isHome && isTPose(figure, new Vector3(0, 1, 0))) || !poses.includeSavedPose();
}

/** Puts a figure in a neutral pose other than the saved one, and gives the rotation from standard space to its body. */
function findNeutralPose(figure: Figure, poses: ClipPoses, up: Vector3): Quaternion {
  figure.setPose(zeroPose(figure));
  figure.pose.setWorldQuaternion(figure.bones.hips, new Quaternion());
  setJoints(figure, poses);
  if (awkwardness(figure) < POSED && asymmetry(figure) < CAPTURED) return orientationOf(figure).body;

  const frames = poses.each(() => isTPose(figure, up) && { pose: figure.pose.local.slice(), error: asymmetry(figure) });
  const frame = best(frames, (each) => (each ? -each.error : -Infinity));
  if (frame) {
    figure.setPose(frame.pose);
    return frameOf(up, bodyAxes(figure).left);
  }
  rebuildPose(figure, poses, up);
  return new Quaternion();
}

/** Puts a figure in standard space and in its neutral pose, with the help of its own clips. */
export function standardizeWithClips(figure: Figure, clips: readonly AnimationClip[]): Footing {
  const poses = new ClipPoses(figure, clips);
  if (!poses.clips.length) return standardize(figure, orientationWithClips(figure, clips));
  if (figure.source.skin) {
    const orientation = orientationWithClips(figure, clips);
    // A skin may have been bound in axes of its own, and a pose may hide which way the model faces. Its clips do not.
    const inClips = figure.isPosed && orientation.origin !== undefined ? orientationInClips(figure, poses) : undefined;
    const isTurned = inClips?.isAgreed && inClips.standardAxes.angleTo(orientation.standardAxes) > Math.PI / 4;
    return standardize(figure, isTurned ? { ...orientation, standardAxes: inClips.standardAxes } : orientation);
  }
  setJoints(figure, poses);
  if (isAtRest(figure, poses)) return standardize(figure, orientationWithClips(figure, clips));

  const { standardAxes, origin, up } = orientationInClips(figure, poses);
  const leg = figure.legLength();
  const hangs = poses.each(() => Math.abs(figure.at(figure.bones.hips).dot(up))).every((height) => height < 0.05 * leg);
  const body = findNeutralPose(figure, poses, up);
  figure.isPosed = true;
  const footing = standardize(figure, { body, standardAxes, origin }, poses);
  if (hangs) footing.home.y -= footing.height;
  return footing;
}

/** The floor's height in a clip. A skeleton that hangs from its origin is mostly lifted onto it by its clips, but not always. */
export function floorOf(clip: AnimationClip, player: ClipPlayer, footing: Footing): number {
  const { y } = footing.home;
  if (!y) return 0;
  let lowest = Infinity;
  for (const time of probesOf(clip)) {
    player.seek(time);
    lowest = Math.min(lowest, clearance(footing, 0));
  }
  return Math.abs(lowest) < Math.abs(lowest - y) ? 0 : y;
}

/** The floor that most of a figure's own clips stand on, or else the one that it rests on. */
export function ownFloorOf(footing: Footing, clips: readonly AnimationClip[]): number {
  const { figure, home } = footing;
  if (!home.y) return 0;
  const neutral = figure.pose.local.slice();
  const floors = new ClipPoses(figure, clips).clips.map((clip) => floorOf(clip, new ClipPlayer(figure, clip), footing));
  figure.setPose(neutral);
  return floors.filter((floor) => !floor).length > floors.length / 2 ? 0 : home.y;
}
