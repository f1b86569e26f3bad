const TRUNK = ['hips', 'spine', 'chest', 'upperChest', 'neck', 'head', 'jaw'] as const;
const LIMBS = ['Eye', 'UpperLeg', 'LowerLeg', 'Foot', 'Toes', 'Shoulder', 'UpperArm', 'LowerArm', 'Hand'] as const;
const THUMB = ['ThumbMetacarpal', 'ThumbProximal', 'ThumbDistal'] as const;
const FINGERS = ['Index', 'Middle', 'Ring', 'Little'] as const;
const JOINTS = ['Proximal', 'Intermediate', 'Distal'] as const;

type Paired = (typeof LIMBS | typeof THUMB)[number] | `${(typeof FINGERS)[number]}${(typeof JOINTS)[number]}`;

/** A bone of a humanoid, by its name in VRM 1: `hips`, `head`, `leftUpperArm`, `rightIndexDistal`. */
export type HumanoidBone = (typeof TRUNK)[number] | `${'left' | 'right'}${Paired}`;

/** The bones that every humanoid has. */
export type RequiredBone =
  | 'hips'
  | 'spine'
  | 'head'
  | `${'left' | 'right'}${'UpperArm' | 'LowerArm' | 'Hand' | 'UpperLeg' | 'LowerLeg' | 'Foot'}`;

/** All 55 of them, each after the bones that it hangs from. */
export const HUMANOID_BONES: readonly HumanoidBone[] = [
  ...TRUNK,
  ...(['left', 'right'] as const).flatMap((side) =>
    [...LIMBS, ...THUMB, ...FINGERS.flatMap((finger) => JOINTS.map((joint) => `${finger}${joint}` as const))].map(
      (part) => `${side}${part}` as const,
    ),
  ),
];

/** Whether a name is one of `HUMANOID_BONES`. */
export function isHumanoidBone(name: unknown): name is HumanoidBone {
  return HUMANOID_BONES.includes(name as HumanoidBone);
}
