import { Quaternion, Vector3 } from 'three';
import type { Channel } from '../clips/clip-track.js';
import type { Leg, Legs } from '../skeleton/legs.js';
import type { SkeletonPose } from '../skeleton/pose.js';
import type { Skeleton } from '../skeleton/skeleton.js';
import {
  addScaled,
  angleAbout,
  by,
  distance,
  dot,
  lengthOf,
  normalize,
  scale,
  transformDirection,
  turnAbout,
  turnBetween,
} from '../skeleton/unboxed.js';
import { LegReach } from './leg-reach.js';

/** The hips make this share of a stride's turn, so that the legs do not cross. */
const HIPS_SHARE = 0.6;

const [up, way, hip, thigh, shin, hinge, target] = Array.from({ length: 7 }, () => new Vector3());
const [footTurn, swing, turn] = [new Quaternion(), new Quaternion(), new Quaternion()];

/** Moves an ankle a little way, to `target`. The knee bends as the clips have it bend, so this needs no `Limb`. */
function moveAnkle(pose: SkeletonPose, leg: Leg): void {
  pose.getWorldPosition(leg.knee, thigh);
  pose.getWorldPosition(leg.ankle, shin).sub(thigh);
  const near = lengthOf(thigh.sub(hip)).value;
  const far = lengthOf(shin).value;
  const cosine = (distance(hip, target).value ** 2 - near * near - far * far) / (2 * near * far);
  const bend = angleAbout(normalize(hinge.crossVectors(thigh, shin)), thigh, shin).value;
  // A knee that is quite straight does not show which way it bends.
  if (bend > 1e-6)
    pose.rotate(leg.knee, turnAbout(turn, hinge, by(Math.acos(Math.max(-1, Math.min(1, cosine))) - bend)));
  normalize(pose.getWorldPosition(leg.ankle, shin).sub(hip));
  pose.rotate(leg.hip, turnBetween(turn, shin, normalize(target.sub(hip))));
}

/** The stage that lengthens and turns a stride, where a gait tree goes faster than any of its clips, or another way. */
export class Stride {
  private readonly reaches: readonly LegReach[];
  private readonly hips: number;
  private readonly spine: readonly number[];

  constructor(
    { humanoid }: Skeleton,
    private readonly legs: Legs,
    /** It holds the blend of the playing clips' `Part.warp`. */
    private readonly channel: Channel,
  ) {
    this.hips = humanoid.hips as number;
    this.spine = [humanoid.spine, humanoid.chest, humanoid.upperChest].filter((bone) => bone !== undefined);
    this.reaches = legs.sides.map((leg) => Object.assign(new LegReach(leg), { mostRise: 0 }));
  }

  /** Whether a pose asks for it. */
  isWanted({ local }: SkeletonPose): boolean {
    const { offset, size } = this.channel;
    for (let i = offset; i < offset + size; i++) if (local[i] !== 0) return true;
    return false;
  }

  /** Swings each foot about its hip, and carries it further ahead and further behind. */
  apply(pose: SkeletonPose): void {
    const { local } = pose;
    const { offset } = this.channel;
    transformDirection(up.copy(this.legs.up), pose.matrixOf(0));
    this.turnHips(pose);
    turnAbout(swing, up, by((1 - HIPS_SHARE) * local[offset + 3]));
    scale(way.copy(this.legs.forward), by(local[offset + 2]));
    way.x += local[offset];
    way.z += local[offset + 1];
    const share = lengthOf(way).value;
    transformDirection(way, pose.matrixOf(0));
    for (let side = 0; side < 2; side++) {
      const leg = this.legs.sides[side];
      pose.getWorldQuaternion(leg.ankle, footTurn);
      pose.getWorldPosition(leg.ankle, target).sub(pose.getWorldPosition(leg.hip, hip)).applyQuaternion(swing);
      addScaled(target, way, by(dot(target, way).value * share)).add(hip);
      this.reaches[side].measure(pose);
      this.reaches[side].limit(pose, target);
      moveAnkle(pose, leg);
      pose.setWorldQuaternion(leg.ankle, footTurn);
    }
  }

  /** The spine turns back, so that the chest faces as the clips have it. */
  private turnHips(pose: SkeletonPose): void {
    const angle = HIPS_SHARE * pose.local[this.channel.offset + 3];
    if (angle === 0) return;
    pose.rotate(this.hips, turnAbout(turn, up, by(angle)));
    turnAbout(turn, up, by(-angle / this.spine.length));
    for (let i = 0; i < this.spine.length; i++) pose.rotate(this.spine[i], turn);
  }
}
