import type { Object3D } from 'three';
import { HUMANOID_BONES, type HumanoidBone, isHumanoidBone } from '../../controller/humanoid-bones.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import { suggest } from '../../runtime/suggestion.js';
import { type KnownJoints, REQUIRED } from './body.js';
import type { NeutralJoint } from './joints.js';

/** Corrections to a bone map: for a humanoid bone, a node or its name, or `null` if the model has no such bone. */
export type BoneMap = { [bone in HumanoidBone]?: Object3D | string | null };

// Kept corrections lie in `userData`, which clones and exports copy: each bone's part, and on the hips what is absent.
const PART = 'humanoidBone';
const ABSENT = 'humanoidLacks';

/** The corrections that are kept on a model. */
export function keptCorrections(joints: NeutralJoint[]): KnownJoints {
  const given: KnownJoints = {};
  for (const joint of joints) {
    const { [PART]: part, [ABSENT]: lacks } = joint.node.userData;
    if (Array.isArray(lacks)) for (const bone of lacks.filter(isHumanoidBone)) given[bone] = null;
    if (isHumanoidBone(part)) given[part] ??= joint;
  }
  return given;
}

/** Keeps these corrections on a model, in place of any before. */
export function keepCorrections(joints: NeutralJoint[], given: KnownJoints, hips: NeutralJoint): void {
  for (const { node } of joints) for (const key of [PART, ABSENT]) delete node.userData[key];
  const entries = Object.entries(given);
  for (const [bone, joint] of entries) if (joint) joint.node.userData[PART] = bone;
  const lacks = entries.filter(([, joint]) => !joint).map(([bone]) => bone);
  if (lacks.length) hips.node.userData[ABSENT] = lacks;
}

/** The loaders change these characters, so a name may be given as the modelling tool shows it. */
const plain = (name: string): string => name.replace(/\s/g, '_').replace(/[[\].:/]/g, '');

/** What is kept on a model, with a user's `bones` over it. Throws for an entry that makes no sense. */
export function readCorrections(joints: NeutralJoint[], bones: BoneMap): KnownJoints {
  const given: KnownJoints = {};
  for (const [bone, wanted] of Object.entries(bones)) {
    const refusal = (problem: string): FramechartError =>
      new FramechartError('BAD_ARGUMENT', `The bone map's ${quote(bone)} ${problem}.`);
    if (!isHumanoidBone(bone)) {
      const problem = `The bone map's ${quote(bone)} is not a humanoid bone. ${suggest(bone, HUMANOID_BONES)}`;
      throw new FramechartError('BAD_ARGUMENT', problem);
    }
    if (wanted === null && REQUIRED.test(bone)) throw refusal('cannot be null: every humanoid has one');
    if (wanted === null) given[bone] = null;
    if (wanted === null || wanted === undefined) continue;
    const joint = joints.find(({ node }) =>
      typeof wanted === 'string' ? plain(node.name) === plain(wanted) : node === wanted,
    );
    if (!joint) throw refusal(`is ${quote((wanted as Object3D).name ?? wanted)}, which is not a bone of this model`);
    const other = Object.entries(given).find(([, taken]) => taken === joint);
    if (other) throw refusal(`is the same bone as its ${quote(other[0])}`);
    given[bone] = joint;
  }
  const kept = Object.entries(keptCorrections(joints)).filter(
    ([, joint]) => !joint || !Object.values(given).includes(joint),
  );
  return { ...Object.fromEntries(kept), ...given };
}
