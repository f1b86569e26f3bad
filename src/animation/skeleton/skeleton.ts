import type { HumanoidBone } from '../../controller/humanoid-bones.js';
import { SkeletonPose } from './pose.js';

/** The indexes of a skeleton's humanoid bones. */
export type HumanoidIndexes = Readonly<Partial<Record<HumanoidBone, number>>>;

/** Both sides of a body. */
export const SIDES = ['left', 'right'] as const;

/** A model's nodes as arrays, parents first. Bone 0 is the space that they stand in, and has no transform of its own. */
export class Skeleton {
  /** In the space of bone 0. Read it, and do not change it. */
  readonly rest: SkeletonPose;
  private found: HumanoidIndexes | undefined = undefined;

  /** @internal */
  constructor(
    readonly names: readonly string[],
    /** -1 for bone 0. */
    readonly parents: Int32Array,
    /** 1 for a true bone, and 0 for any other node, such as a group, a mesh or a prop. */
    readonly isBone: Uint8Array,
    restTransforms: Float64Array,
    private readonly findHumanoid: () => HumanoidIndexes,
  ) {
    this.rest = new SkeletonPose(parents, restTransforms);
  }

  /** It is empty for a model that is no humanoid. */
  get humanoid(): HumanoidIndexes {
    this.found ??= this.findHumanoid();
    return this.found;
  }

  /** Whether `bone` is `ancestor` or hangs from it. */
  hangsFrom(bone: number, ancestor: number): boolean {
    let at = bone;
    while (at > ancestor) at = this.parents[at];
    return at === ancestor;
  }

  /** The bones below `top` down to `bottom`, which is left out. None if it does not hang from `top`. */
  between(top: number, bottom: number): number[] {
    const bones: number[] = [];
    if (!this.hangsFrom(bottom, top)) return bones;
    for (let bone = this.parents[bottom]; bone > top; bone = this.parents[bone]) bones.unshift(bone);
    return bones;
  }

  /** All that hangs from a bone, nearest first. */
  below(top: number): number[] {
    const depths = new Map([[top, 0]]);
    for (let bone = top + 1; bone < this.parents.length; bone++) {
      const depth = depths.get(this.parents[bone]);
      if (depth !== undefined) depths.set(bone, depth + 1);
    }
    return [...depths]
      .slice(1)
      .sort((a, b) => a[1] - b[1])
      .map(([bone]) => bone);
  }
}
