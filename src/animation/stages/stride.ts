import { Quaternion, Vector3 } from 'three';
import type { Channel } from '../clips/clip-track.js';
import type { Leg, Legs } from '../skeleton/legs.js';
import { loadVector, type SkeletonPose } from '../skeleton/pose.js';
import {
  addScaled,
  angleAbout,
  by,
  distance,
  dot,
  lengthOf,
  normalize,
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
    const { offset } = this.channel;
    return local[offset] !== 0 || local[offset + 1] !== 0 || local[offset + 2] !== 0;
  }

  /** Swings each foot about its hip, and carries it further ahead and further behind. */
  apply(pose: SkeletonPose): void {
    turnAbout(
      swing,
      transformDirection(target.copy(this.legs.up), pose.matrixOf(0)),
      by(pose.local[this.channel.offset + 1]),
    );
    loadVector(way, pose.local, this.channel.offset).y = 0;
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
