import { type Bone, Euler, MathUtils, Matrix4, Quaternion, Vector3 } from 'three';
import type { Angles, Footing, Motion, Pose } from './pose.js';
import { type Bones, bindPosition, SOLE } from './skeleton.js';

const { degToRad, radToDeg, clamp } = MathUtils;
const HIPS = bindPosition('hips');
const CAPE_LAG = 0.045;
const PLUME_LAG = 0.07;

/** Puts the bones in the pose that `motion` has at `seconds`. The root bone must have no parent. */
export function poseBones(bones: Bones, motion: Motion, seconds: number): void {
  const { duration } = motion;
  const ago = (lag: number): Pose =>
    motion.poseAt(motion.loops ? MathUtils.euclideanModulo(seconds - lag, duration) : Math.max(0, seconds - lag));
  const pose = ago(0);

  bones.root.quaternion.identity();
  bones.hips.position.set(...pose.hips).add(HIPS);
  bones.hips.quaternion.copy(rotation(pose.pelvis));
  bones.chest.quaternion.copy(rotation(pose.chest));
  orient(bones.head, rotation(pose.head));
  poseArm(bones, 'L', pose);
  poseArm(bones, 'R', pose);
  poseLeg(bones, 'L', pose.footL);
  poseLeg(bones, 'R', pose.footR);
  poseCape(bones, ago);

  const before = ago(PLUME_LAG);
  const nod = (before.head[0] - pose.head[0]) * 0.7 + (before.hips[1] - pose.hips[1]) * 170;
  bones.plume.quaternion.copy(rotation([clamp(nod, -12, 25), (before.chest[1] - pose.chest[1]) * 0.6, 0]));
  bones.root.quaternion.copy(rotation([0, pose.turn[0], 0]));
}

function rotation([pitch, yaw, roll]: Angles): Quaternion {
  return new Quaternion().setFromEuler(new Euler(degToRad(pitch), degToRad(yaw), degToRad(roll), 'YXZ'));
}

function worldRotation(bone: Bone): Quaternion {
  return bone.getWorldQuaternion(new Quaternion());
}

function orient(bone: Bone, world: Quaternion): void {
  bone.quaternion.copy(
    worldRotation(bone.parent as Bone)
      .invert()
      .multiply(world),
  );
}

function poseArm(bones: Bones, side: 'L' | 'R', pose: Pose): void {
  const target = bones.chest.localToWorld(new Vector3(...pose[`hand${side}`]));
  const elbow = new Vector3(side === 'L' ? 1 : -1, -0.7, -0.55).applyQuaternion(worldRotation(bones.chest));
  reach(bones[`upperArm${side}`], bones[`forearm${side}`], bones[`hand${side}`], target, elbow, -1);
  orient(bones[`hand${side}`], rotation(side === 'L' ? pose.shield : pose.sword));
}

function poseLeg(bones: Bones, side: 'L' | 'R', [x, lift, z, pitch, yaw]: Footing): void {
  const heading = rotation([0, yaw, 0]);
  const boot = rotation([pitch, yaw, 0]);
  // Rolling about the edge that is on the ground keeps that edge from sliding or sinking.
  const edge = pitch > 0 ? SOLE.toe : SOLE.heel;
  const ankle = new Vector3(0, SOLE.drop, -edge)
    .applyQuaternion(boot)
    .add(new Vector3(0, 0, edge).applyQuaternion(heading))
    .add(new Vector3(x, lift, z));
  const knee = new Vector3(0, 0, 1).applyQuaternion(worldRotation(bones.hips).slerp(heading, 0.6));
  reach(bones[`thigh${side}`], bones[`shin${side}`], bones[`foot${side}`], ankle, knee, 1);
  orient(bones[`foot${side}`], boot);
}

/** Two-bone inverse kinematics. The joint points towards `pole`; `front` is 1 if that is the limb's front, as a knee is. */
function reach(upper: Bone, lower: Bone, end: Bone, target: Vector3, pole: Vector3, front: 1 | -1): void {
  const a = lower.position.length();
  const b = end.position.length();
  const aim = target.clone().sub(upper.getWorldPosition(new Vector3()));
  const distance = clamp(aim.length(), 0.05, (a + b) * 0.999);
  const corner = (near: number, far: number, opposite: number): number =>
    Math.acos((near * near + far * far - opposite * opposite) / (2 * near * far));
  const x = pole.clone().cross(aim).normalize().multiplyScalar(front);
  const y = aim.normalize().negate();
  const straight = new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(x, y, x.clone().cross(y)));
  orient(upper, straight.multiply(rotation([-front * radToDeg(corner(a, distance, b)), 0, 0])));
  lower.quaternion.copy(rotation([front * (180 - radToDeg(corner(a, b, distance))), 0, 0]));
}

/** Each length of the cape does what the one above it did a moment ago, and is kept off his back. */
function poseCape(bones: Bones, ago: (lag: number) => Pose): void {
  const { pelvis, chest } = ago(0);
  const lean = pelvis[0] + chest[0];
  let above = lean;
  let aboveSway = 0;
  [bones.cape1, bones.cape2, bones.cape3].forEach((bone, index) => {
    const [lift, sway] = ago(index * CAPE_LAG).cape;
    const angle = Math.max(lift * (0.85 + index * 0.2), index === 0 ? lean + 9 : pelvis[0] + 6 - index * 3);
    const side = sway * (0.5 + index * 0.3);
    bone.quaternion.copy(rotation([angle - above, 0, side - aboveSway]));
    above = angle;
    aboveSway = side;
  });
}
