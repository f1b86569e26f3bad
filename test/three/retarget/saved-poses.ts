// Rigs as exporters leave them, and a measure of how far two plays of one movement are apart.
import { humanoid } from 'framechart/three';
import { AnimationMixer, LoopOnce, Matrix4, Quaternion, Vector3 } from 'three';
import { clone } from 'three/examples/jsm/utils/SkeletonUtils.js';
import { bonesOf, placeOf } from '../humanoid/rigs.js';

/** Leaves a model in a frame of a clip, for a share of its length from 0 to 1. */
export function poseIn(model, clip, share) {
  const action = new AnimationMixer(model).clipAction(clip).setLoop(LoopOnce, 1);
  action.clampWhenFinished = true;
  action
    .play()
    .getMixer()
    .update(share * clip.duration);
  return model;
}

/** Takes a model's meshes away, and so its bind pose. */
export function withoutSkin(model) {
  for (const mesh of model.getObjectsByProperty('isMesh', true)) mesh.removeFromParent();
  return model;
}

/** Points each bone's Y axis at its first child, as Blender does, and moves no joint. A leaf keeps its parent's axes. */
export function alongBones(model) {
  for (const bone of bonesOf(model)) {
    const children = [...bone.children];
    const next = children.find((child) => /Middle/.test(child.name)) ?? children[0];
    const y = next && placeOf(next).sub(placeOf(bone)).normalize();
    for (const child of children) model.attach(child);
    bone.quaternion.identity();
    if (y) {
      const x = (Math.abs(y.x) > 0.6 ? new Vector3(0, 1, 0) : new Vector3(1, 0, 0)).projectOnPlane(y).normalize();
      bone.quaternion
        .setFromRotationMatrix(new Matrix4().makeBasis(x, y, x.clone().cross(y)))
        .premultiply(bone.parent.getWorldQuaternion(new Quaternion()).invert());
    }
    for (const child of children) bone.attach(child);
  }
  return model;
}

const PARTS = ['Shoulder', 'UpperArm', 'LowerArm', 'Hand', 'UpperLeg', 'LowerLeg', 'Foot', 'Toes'];
const BODY = ['hips', 'spine', 'chest', 'neck', 'head', ...PARTS.flatMap((part) => [`left${part}`, `right${part}`])];

/** The most that two clips differ on a model: in the hips' place, in metres, and in degrees at the legs and elsewhere. */
export function difference(model, first, second) {
  const worst = { hips: 0, legs: 0, turns: 0 };
  const copies = [clone(model), clone(model)];
  const [a, b] = copies.map((copy) => humanoid(copy));
  for (const share of [0, 0.3, 0.65, 0.95]) {
    poseIn(copies[0], first, share);
    poseIn(copies[1], second, share);
    worst.hips = Math.max(worst.hips, placeOf(a.hips).distanceTo(placeOf(b.hips)));
    for (const part of BODY.filter((each) => a[each])) {
      const [from, to] = [a, b].map((bones) => bones[part].getWorldQuaternion(new Quaternion()).normalize());
      const kind = part.endsWith('Leg') ? 'legs' : 'turns';
      worst[kind] = Math.max(worst[kind], (from.angleTo(to) * 180) / Math.PI);
    }
  }
  return worst;
}

/** Those of some errors that are past their limits. */
export const past = (errors, limits) =>
  Object.fromEntries(Object.entries(errors).filter(([name, value]) => !(value <= limits[name])));
