import type { Layer } from '../controller/controller.js';
import type { HumanoidBone } from '../controller/humanoid-bones.js';

interface BodyPart {
  name: string;
  /** The bones at which it starts. Some rigs lack the first of them. */
  bones: HumanoidBone[];
  /** The part that it hangs from. */
  parent?: number;
}

const fingers = (side: 'left' | 'right'): HumanoidBone[] =>
  (
    ['ThumbMetacarpal', 'ThumbProximal', 'IndexProximal', 'MiddleProximal', 'RingProximal', 'LittleProximal'] as const
  ).map((bone) => `${side}${bone}` as const);

/** In the order of the words in `m_Mask`. Four more follow, for the IK goals, which move no bone by themselves. */
const BODY_PARTS: BodyPart[] = [
  // Unity keeps the hips' place and turn in the root's curves, not among the body's muscles.
  { name: 'root', bones: ['hips'] },
  { name: 'body', bones: ['spine'], parent: 0 },
  { name: 'head', bones: ['neck', 'head'], parent: 1 },
  { name: 'left leg', bones: ['leftUpperLeg'], parent: 0 },
  { name: 'right leg', bones: ['rightUpperLeg'], parent: 0 },
  { name: 'left arm', bones: ['leftShoulder', 'leftUpperArm'], parent: 1 },
  { name: 'right arm', bones: ['rightShoulder', 'rightUpperArm'], parent: 1 },
  { name: 'left fingers', bones: fingers('left'), parent: 5 },
  { name: 'right fingers', bones: fingers('right'), parent: 6 },
];

/** A mask's `m_Mask` as humanoid bones, with the names of the parts that are on. Undefined if all are. */
export function humanoidMask(
  words: string,
): { parts: string[]; lists: Pick<Layer, 'mask' | 'maskExclude'> } | undefined {
  const on = BODY_PARTS.map((_, index) => words.slice(8 * index, 8 * index + 8) !== '00000000');
  if (!on.includes(false)) return undefined;
  const turning = (to: boolean): HumanoidBone[] =>
    BODY_PARTS.flatMap(({ bones, parent }, index) =>
      on[index] === to && (parent === undefined || on[parent] !== to) ? bones : [],
    );
  const mask = turning(true);
  const maskExclude = turning(false);
  // With no `mask`, what is outside the skeleton, such as a face's blend shapes, stays in, as it does in Unity.
  const onlyExcludes = mask.every((bone) => bone === 'hips');
  return {
    parts: BODY_PARTS.filter((_, index) => on[index]).map(({ name }) => name),
    lists: onlyExcludes ? { maskExclude } : { mask, maskExclude },
  };
}
