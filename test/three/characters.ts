import { humanoid } from 'framechart/three';
import { AnimationClip, Quaternion, QuaternionKeyframeTrack, Vector3, VectorKeyframeTrack } from 'three';
import { realModel } from '../support/models.js';
import { sharedPath } from '../support/shared.js';
import { addTwists, bonesOf, person, random, relax, scrambleAxes, wrap } from './humanoid/rigs.js';

/** A clip that turns every bone a little from its rest, and walks the hips off to one side. */
export function wriggle(model, name = 'Wriggle', seed = 1, amount = 0.4) {
  const next = random(seed);
  const some = () => (next() - 0.5) * amount;
  const names = new Set();
  const bones = bonesOf(model).filter((bone) => !names.has(bone.name) && names.add(bone.name));
  const tracks = bones.map((bone) => {
    const keys = [0, 1].flatMap(() => [
      ...bone.quaternion.clone().multiply(new Quaternion(some(), some(), some(), 1).normalize()),
    ]);
    return new QuaternionKeyframeTrack(`${bone.name}.quaternion`, [0, 1], keys);
  });
  const { hips } = humanoid(model);
  const moved = new Vector3(0.3, -0.1, 0.2).multiplyScalar(hips.position.length()).add(hips.position);
  return new AnimationClip(name, 1, [
    ...tracks,
    new VectorKeyframeTrack(`${hips.name}.position`, [0, 1], [...hips.position, ...moved]),
  ]);
}

/** A clip that leaves the model at rest. */
export const standing = new AnimationClip('Stand', 1, []);

const real = (file) => async () => (await realModel(file)).model;

/** Humanoids that stand along Y and face Z: our own, and the real ones where they are at hand. */
export const people = [
  ['a plain rig', () => person()],
  ['a rig in an A pose, with twist bones and odd axes', () => scrambleAxes(addTwists(relax(person('Rigify'))))],
  [
    'a rig under a tipped and scaled armature',
    () =>
      wrap(
        wrap(person('Unreal'), (it) => it.rotateX(1).scale.setScalar(100)),
        (it) => it.rotateX(-1).scale.setScalar(0.01),
      ),
  ],
  ...(sharedPath('models')
    ? ['Knight.glb', 'rigs/Mannequin.glb', 'rigs/Male.glb', 'rigs/Mixamo.glb', 'rigs/Mixamo.fbx']
    : []
  ).map((file) => [file, real(file)]),
];

/** Every node's local position and quaternion. */
export function poseOf(model) {
  const numbers = [];
  model.traverse((node) => numbers.push(...node.position, ...node.quaternion));
  return numbers;
}

export const degrees = (radians) => (radians * 180) / Math.PI;
