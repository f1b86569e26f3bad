import { Bone, Vector3 } from 'three';

// Each bone's parent and its place, in metres, with arms and legs hanging straight down. His left is +X.
const JOINTS = {
  root: [null, 0, 0, 0],
  hips: ['root', 0, 0.74, 0],
  chest: ['hips', 0, 0.84, 0],
  head: ['chest', 0, 1.27, 0],
  plume: ['head', 0, 1.8, -0.04],
  cape1: ['chest', 0, 1.23, -0.215],
  cape2: ['cape1', 0, 0.97, -0.215],
  cape3: ['cape2', 0, 0.71, -0.215],
  upperArmL: ['chest', 0.33, 1.15, 0],
  forearmL: ['upperArmL', 0.33, 0.9, 0],
  handL: ['forearmL', 0.33, 0.63, 0],
  upperArmR: ['chest', -0.33, 1.15, 0],
  forearmR: ['upperArmR', -0.33, 0.9, 0],
  handR: ['forearmR', -0.33, 0.63, 0],
  thighL: ['hips', 0.13, 0.72, 0],
  shinL: ['thighL', 0.13, 0.41, 0],
  footL: ['shinL', 0.13, 0.11, 0],
  thighR: ['hips', -0.13, 0.72, 0],
  shinR: ['thighR', -0.13, 0.41, 0],
  footR: ['shinR', -0.13, 0.11, 0],
} as const;

/** The name of one of the knight's bones. `chest` carries the whole upper body; `handR` holds the weapon along its +Z. */
export type BoneName = keyof typeof JOINTS;

/** A knight's bones, by name. */
export type Bones = Record<BoneName, Bone>;

/** Every bone, parents first, in the order of the skin's indices. */
export const boneNames = Object.keys(JOINTS) as BoneName[];

/** Where a boot touches the ground, measured from its ankle. */
export const SOLE = { drop: 0.11, heel: -0.1, toe: 0.22 };

/** Where a bone is in the bind pose. */
export function bindPosition(name: BoneName): Vector3 {
  const [, x, y, z] = JOINTS[name];
  return new Vector3(x, y, z);
}

/** A new set of bones in the bind pose. */
export function createBones(): Bones {
  const bones = {} as Bones;
  for (const name of boneNames) {
    const bone = new Bone();
    const [parent] = JOINTS[name];
    bone.name = name;
    bone.position.copy(bindPosition(name));
    if (parent) {
      bone.position.sub(bindPosition(parent));
      bones[parent].add(bone);
    }
    bones[name] = bone;
  }
  return bones;
}
