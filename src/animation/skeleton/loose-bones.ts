// Rigify exports, and rigs with feet for inverse kinematics, hang parts of the body from the root.
import { type HumanoidIndexes, SIDES, type Skeleton } from './skeleton.js';

/** The back's bones from the spine up, and the neck's, whether or not they have humanoid names. */
export function columnOf(skeleton: Skeleton, bones: HumanoidIndexes): { back: number[]; neck: number[] } {
  const { spine = 0, chest, upperChest, neck, head = 0 } = bones;
  if (!skeleton.hangsFrom(head, spine)) {
    return { back: [spine, chest, upperChest].filter((bone) => bone !== undefined), neck: neck ? [neck] : [] };
  }
  const all = [spine, ...skeleton.between(spine, head)];
  const split = neck && all.indexOf(neck) > 0 ? all.indexOf(neck) : all.length;
  return { back: all.slice(0, split), neck: all.slice(split) };
}

/** The humanoid bones that the hierarchy does not carry along with the body, each with the bone that should. */
export function looseBones(skeleton: Skeleton, bones: HumanoidIndexes): Map<number, number> {
  const leaders = new Map<number, number>();
  if (bones.spine === undefined) return leaders;
  const { back, neck } = columnOf(skeleton, bones);
  const chains = [[bones.hips, ...back, ...neck, bones.head]];
  for (const side of SIDES) {
    const of = (...parts: string[]): (number | undefined)[] => parts.map((part) => bones[(side + part) as 'hips']);
    chains.push([bones.hips, ...of('UpperLeg', 'LowerLeg', 'Foot', 'Toes')]);
    chains.push([back.at(-1), ...of('Shoulder', 'UpperArm', 'LowerArm', 'Hand')]);
  }
  for (const chain of chains.map((each) => each.filter((bone) => bone !== undefined))) {
    for (const [index, bone] of chain.slice(1).entries()) {
      // Arms may hang from any bone of the back.
      const holder = index === 0 && chain[0] !== bones.hips ? bones.spine : chain[index];
      if (!skeleton.hangsFrom(bone, holder) && !skeleton.hangsFrom(chain[index], bone)) leaders.set(bone, chain[index]);
    }
  }
  return leaders;
}

/** By bone, the loose bones that must be moved when it is. */
export function followersOf(skeleton: Skeleton, leaders: ReadonlyMap<number, number>): (number[] | undefined)[] {
  return Array.from(skeleton.parents, (_, bone) => {
    const moved = [bone];
    const isMoved = (each: number): boolean => moved.some((top) => skeleton.hangsFrom(each, top));
    // Leaders come before the bones that they lead.
    for (const [loose, leader] of leaders) if (isMoved(leader) && !isMoved(loose)) moved.push(loose);
    return moved.length > 1 ? moved.slice(1) : undefined;
  });
}
