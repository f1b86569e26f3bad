import type { Object3D } from 'three';
import { HUMANOID_BONES, type HumanoidBone, type RequiredBone } from '../../controller/humanoid-bones.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import { ANY, checkOptions } from '../../runtime/options.js';
import { type BodyJoints, findBody } from './body.js';
import { type BoneMap, keepCorrections, keptCorrections, readCorrections } from './corrections.js';
import { jointsOf, type NeutralJoint } from './joints.js';

/** A model's bones, by VRM's names. Every humanoid has hips, a spine, a head, arms and legs; the rest may be absent. */
export type Humanoid = { [bone in RequiredBone]: Object3D } & { [bone in HumanoidBone]?: Object3D };

/** Options of `humanoid`. */
export interface HumanoidOptions {
  /** The bones that you know. The rest are still found. */
  bones?: BoneMap;
  /** Keeps `bones` on the model, so that its clones, `retarget`, Animators and constraints use them too. */
  keep?: boolean;
}

function nodesOf(body: BodyJoints): Humanoid {
  return Object.fromEntries(
    HUMANOID_BONES.flatMap((bone) => (body[bone] ? [[bone, body[bone].node]] : [])),
  ) as Humanoid;
}

/** As `humanoid`, but for a model that is none it returns the reason, such as "it stands on four legs". */
export function findHumanoid(model: Object3D): Humanoid | string {
  const joints = jointsOf(model);
  const body = findBody(joints, keptCorrections(joints));
  return typeof body === 'string' ? body : nodesOf(body);
}

/** A model's joints and the humanoid among them. In errors, `what` names the model, and `option` its corrections. */
export function readBody(
  model: Object3D,
  { bones, keep }: HumanoidOptions,
  what: string,
  option: string,
): { joints: NeutralJoint[]; body: BodyJoints } {
  if (!model?.isObject3D) {
    throw new FramechartError('BAD_ARGUMENT', `${what} is ${quote(model)}. Pass an Object3D, such as gltf.scene.`);
  }
  const joints = jointsOf(model);
  const given = readCorrections(joints, bones ?? {});
  const body = findBody(joints, given);
  if (typeof body === 'string') {
    const fix =
      'skeleton' in model
        ? 'Pass the object that holds both this mesh and its bones'
        : `If it is one, name its hips, head, arms and legs in the option "${option}"`;
    throw new FramechartError(
      'NOT_HUMANOID',
      `${what}${model.name && ` ${quote(model.name)}`} is not a humanoid: ${body}. ${fix}.`,
    );
  }
  if (keep) keepCorrections(joints, given, body.hips);
  return { joints, body };
}

/**
 * Finds a model's humanoid bones, from their names and from the skeleton's shape. The model's pose, place and units
 * make no difference. Throws `NOT_HUMANOID`, with the reason, for any other model.
 *
 * The shape is two pairs of matching limbs, a head between the shoulders, and ankles and knees that show the front. In
 * MMD, the legs are `足D`, `ひざD` and `足首D` where the model has them, since its skin follows those. In BVH files,
 * MakeHuman's helper joints are passed over, and CMU's hand is `LeftFingerBase`, where the wrist bends.
 *
 * A map is refused for these reasons. A cartoon may have any build, so bones with telling names are checked only for
 * their order and their sides.
 * - Its front limbs are named as legs, or it has both an animal's build and its stance.
 * - A limb's joints are out of order, or it hangs from the head or from another limb.
 * - An upper arm or a thigh is twice as long as its twin, one half of a limb is five times the other, or a limb is
 *   under 40% of the back.
 * - The left arm is over the right leg, or both limbs start at one point.
 */
export function humanoid(model: Object3D, options: HumanoidOptions = {}): Humanoid {
  checkOptions('humanoid', options, { bones: ANY, keep: ANY });
  return nodesOf(readBody(model, options, 'The model', 'bones').body);
}
