// A clip that moves every part of a person, and a way to record the same movement on an altered rig.
import { AnimationClip, QuaternionKeyframeTrack, VectorKeyframeTrack } from 'three';
import { bonesOf, truthOf, turn } from '../humanoid/rigs.js';

const [X, Y, Z] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** Poses a person from the T pose, for a time from 0 to 1. The second half is in the air. */
function pose(bones, time) {
  const wave = (phase) => Math.sin(2 * Math.PI * time + phase);
  for (const [side, sign] of [
    ['left', 1],
    ['right', -1],
  ]) {
    const moves = [
      ['IndexIntermediate', Z, -sign * 60 * time],
      ['IndexProximal', Z, -sign * 50 * time],
      ['ThumbProximal', Y, sign * 30 * time],
      ['Hand', Z, 30 * wave(sign)],
      ['Hand', X, 70 * wave(2)],
      ['LowerArm', Y, -sign * (60 + 50 * wave(sign))],
      ['UpperArm', X, 30 * wave(0)],
      ['UpperArm', Z, -sign * (30 + 45 * wave(sign * 2))],
      ['Shoulder', Z, 10 * wave(1)],
      ['Toes', X, -20 * time],
      ['Foot', X, 20 * time * wave(sign)],
      ['LowerLeg', X, time * (50 + 40 * wave(sign))],
      ['UpperLeg', Y, 20 * time * wave(0)],
      ['UpperLeg', X, -50 * time * wave(sign * 1.5)],
    ];
    for (const [part, axis, angle] of moves) if (bones[side + part]) turn(bones[side + part], axis, angle);
  }
  for (const [part, axis, angle] of [
    ['head', Y, 40 * wave(0)],
    ['neck', X, 10 * wave(1)],
    ['chest', Y, 20 * wave(2)],
    ['spine', X, 20 * time],
    ['hips', Y, 200 * time],
  ]) {
    if (bones[part]) turn(bones[part], axis, angle);
  }
  bones.hips.position.y += 0.4 * time;
  bones.hips.position.z += 2 * time;
}

/** Records whatever `move` does to a model's bones, and leaves them as they were. */
export function recordClip(model, move, name = 'Exercise') {
  const bones = bonesOf(model);
  const rest = bones.map((bone) => [bone.position.clone(), bone.quaternion.clone()]);
  const times = Array.from({ length: 31 }, (_, key) => key / 30);
  const keys = bones.map(() => [[], []]);
  for (const time of times) {
    move(time);
    bones.forEach((bone, index) => {
      keys[index][0].push(...bone.position);
      keys[index][1].push(...bone.quaternion);
      bone.position.copy(rest[index][0]);
      bone.quaternion.copy(rest[index][1]);
    });
  }
  const tracks = bones.flatMap(({ name }, index) => [
    new VectorKeyframeTrack(`${name}.position`, times, keys[index][0]),
    new QuaternionKeyframeTrack(`${name}.quaternion`, times, keys[index][1]),
  ]);
  return new AnimationClip(name, 1, tracks);
}

/** The exercise, for a person in a T pose. */
export const exercise = (model) => recordClip(model, (time) => pose(truthOf(model), time));

/**
 * The exercise on a person that is altered by `alter`, which may do anything but move joints apart. Each bone is
 * tied to its twin in a plain person, so the clip shows the same movement whatever the rig has become.
 */
export function alteredExercise(makePerson, alterBeforeTying, alterAfterTying) {
  const plain = makePerson();
  const model = alterBeforeTying(makePerson());
  const [leaders, followers] = [truthOf(plain), truthOf(model)];
  const top = model.children[0].isBone ? model : model.children[0];
  const inTop = (bone) => top.matrixWorld.clone().invert().multiply(bone.matrixWorld);
  for (const each of [plain, model]) each.updateMatrixWorld(true);
  const offsets = Object.entries(followers).map(([part, bone]) => [
    part,
    leaders[part].matrixWorld.clone().invert().multiply(inTop(bone)),
  ]);
  alterAfterTying(model);
  const clip = recordClip(model, (time) => {
    const posed = makePerson();
    const bones = truthOf(posed);
    pose(bones, time);
    posed.updateMatrixWorld(true);
    for (const [part, offset] of offsets) {
      const bone = followers[part];
      bone.parent.updateWorldMatrix(true, false);
      const world = top.matrixWorld.clone().multiply(bones[part].matrixWorld).multiply(offset);
      world
        .premultiply(bone.parent.matrixWorld.clone().invert())
        .decompose(bone.position, bone.quaternion, bone.scale.clone());
    }
  });
  return { model, clip };
}
