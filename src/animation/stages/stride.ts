import { Quaternion, Vector3 } from 'three';
import type { Channel } from '../clips/clip-track.js';
import type { Leg, Legs } from '../skeleton/legs.js';
import { loadVector, type SkeletonPose } from '../skeleton/pose.js';
import type { Skeleton } from '../skeleton/skeleton.js';
import { addScaled, by, dot, lengthOf, transformDirection } from '../skeleton/unboxed.js';
import { LegReach } from './leg-reach.js';
import { Goal, type Limb, limbEndingIn } from './limb.js';

const goal = new Goal();
const [way, hip] = [new Vector3(), new Vector3()];
const turn = new Quaternion();

/** The stage that lengthens a stride, where a gait tree goes faster than any of its clips. */
export class Stride {
  private readonly sides: readonly { leg: Leg; limb: Limb; reach: LegReach }[];

  constructor(
    skeleton: Skeleton,
    legs: Legs,
    /** It holds the way that the model goes, in its own space, times the share by which the stride is to grow. */
    private readonly channel: Channel,
  ) {
    this.sides = legs.sides.map((leg) => ({
      leg,
      limb: limbEndingIn(skeleton, leg.ankle, legs) as Limb,
      reach: Object.assign(new LegReach(leg), { mostRise: 0 }),
    }));
  }

  /** Whether a pose asks for it. */
  isWanted({ local }: SkeletonPose): boolean {
    return local[this.channel.offset] !== 0 || local[this.channel.offset + 2] !== 0;
  }

  /** Carries each foot further ahead of its hip, and further behind. */
  apply(pose: SkeletonPose): void {
    const share = lengthOf(loadVector(way, pose.local, this.channel.offset)).value;
    transformDirection(way, pose.matrixOf(0));
    goal.weight = 1;
    for (let side = 0; side < 2; side++) {
      const { leg, limb, reach } = this.sides[side];
      pose.getWorldQuaternion(leg.ankle, turn);
      pose.getWorldPosition(leg.ankle, goal.target);
      const behind = dot(pose.getWorldPosition(leg.hip, hip).sub(goal.target), way).value;
      addScaled(goal.target, way, by(-behind * share));
      reach.measure(pose);
      reach.limit(pose, goal.target);
      limb.solve(pose, goal);
      pose.setWorldQuaternion(leg.ankle, turn);
    }
  }
}
