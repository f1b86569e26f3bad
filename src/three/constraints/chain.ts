import type { Chain } from '../../animation/stages/gaze.js';
import { quote } from '../../runtime/errors.js';
import type { Pose } from '../pose.js';
import { refuse } from './arguments.js';

/** By a bone's name, its share of a turn. */
export type Shares = Readonly<Record<string, number>>;

/** Refuses a `bones` option that gives no bone a share. */
export function checkShares(maker: string, bones: Shares | undefined): void {
  const shares: unknown[] = Object.values(Object(bones));
  const isSound = shares.every((share) => Number.isFinite(share) && (share as number) >= 0) && shares.some(Boolean);
  if (bones !== undefined && !isSound)
    refuse(maker, 'bones', bones, 'a share for each bone, such as { neck: 1, head: 2 }');
}

/** The chain of the bones that a user has named or, with none, of those among `usual` that a humanoid has. */
export function chainOf(pose: Pose, maker: string, named: Shares | undefined, usual: Shares): Chain {
  const { skeleton } = pose;
  if (!named) pose.needHumanoid(maker, 'Name the bones that turn in its option "bones".');
  const all = Object.entries(named ?? usual)
    .map(([name, share]) => ({ bone: named ? pose.bone(name) : (skeleton.humanoid[name as 'head'] ?? -1), share }))
    .filter(({ bone }) => bone >= 0)
    .sort((a, b) => a.bone - b.bone);
  const bones = all.map(({ bone }) => bone);
  const stray = named && bones.find((bone, i) => i > 0 && !skeleton.hangsFrom(bone, bones[i - 1]));
  if (stray) {
    throw pose.fault(
      `${maker}'s bones must hang from one another, and ${quote(skeleton.names[stray])} does not. Use a ${maker} for each chain.`,
    );
  }
  const { hips = 0 } = skeleton.humanoid;
  const left = (from: number): number => all.slice(from).reduce((sum, { share }) => sum + share, 0);
  return {
    base: hips > 0 && hips < bones[0] ? hips : skeleton.parents[bones[0]],
    bones,
    shares: all.map(({ share }, i) => share / left(i) || 0),
  };
}
