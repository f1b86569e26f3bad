import { Quaternion, Vector3 } from 'three';
import type { Channel } from '../clips/clip-track.js';
import type { Leg, Legs } from '../skeleton/legs.js';
import type { SkeletonPose } from '../skeleton/pose.js';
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

const [way, hip, thigh, shin, hinge, target] = Array.from({ length: 6 }, () => new Vector3());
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

  constructor(
    private readonly legs: Legs,
    /** It holds the blend of the playing clips' `Part.warp`. */
    private readonly channel: Channel,
  ) {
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
    turnAbout(swing, transformDirection(target.copy(this.legs.up), pose.matrixOf(0)), by(local[offset + 3]));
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
}
