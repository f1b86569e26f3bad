import { MathUtils, Matrix4, Quaternion, Vector3 } from 'three';
import type { BodyAxes } from '../skeleton/body-axes.js';
import type { EditedPose } from '../skeleton/pose.js';
import type { Skeleton } from '../skeleton/skeleton.js';

/** How far a gaze may go from the way that the body faces, in radians, and how much of the way it goes. */
export interface GazeLimits {
  readonly maxYaw: number;
  readonly maxPitch: number;
  readonly weight: number;
}

/** Straight behind and straight above, left and right meet. The gaze lets go over these angles, and so never snaps. */
const BEHIND = Math.PI / 6;
const OVERHEAD = Math.PI / 12;

const body = new Quaternion();
const toBody = new Quaternion();
const change = new Quaternion();
const undo = new Quaternion();
const way = new Vector3();
const eye = new Vector3();

/** A direction as a turn to the left and then a tilt upward. */
class Bearing {
  yaw = 0.5;
  pitch = 0.5;

  /** From a direction in the model's space. */
  measure(direction: Vector3): void {
    const { x, y, z } = direction.applyQuaternion(toBody);
    this.yaw = Math.atan2(x, z);
    this.pitch = Math.atan2(y, Math.sqrt(x * x + z * z));
  }

  rotation(out: Quaternion): Quaternion {
    const yaw = this.yaw / 2;
    const pitch = -this.pitch / 2;
    const cos = Math.cos(pitch);
    const sin = Math.sin(pitch);
    return out.set(Math.cos(yaw) * sin, Math.sin(yaw) * cos, -Math.sin(yaw) * sin, Math.cos(yaw) * cos);
  }
}

const [played, present, wanted] = [new Bearing(), new Bearing(), new Bearing()];

/** Turns a chain of bones so that the last one faces a point, without rolling it. */
export class Gaze {
  /** The body's axes in the space of the bone that the chain stands on, and its forward in the head's. */
  private readonly axes: Quaternion;
  private readonly forward: Vector3;

  constructor(
    { rest }: Skeleton,
    { left, up, forward }: BodyAxes,
    /** The bone whose facing the limits are measured from. */
    private readonly base: number,
    /** From the lowest to the head. */
    private readonly chain: readonly number[],
    /** For each, its share of the turn that is left when it comes to it. */
    private readonly shares: readonly number[],
  ) {
    this.axes = new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(left, up, forward));
    this.axes.premultiply(rest.rotationOf(base).clone().conjugate());
    this.forward = forward.clone().applyQuaternion(
      rest
        .rotationOf(chain[chain.length - 1])
        .clone()
        .conjugate(),
    );
  }

  solve(pose: EditedPose, target: Vector3, limits: GazeLimits): void {
    const { chain, shares } = this;
    const head = chain[chain.length - 1];
    const weight = Math.min(1, limits.weight);
    toBody.copy(body.multiplyQuaternions(pose.rotationOf(this.base), this.axes)).conjugate();
    played.measure(way.copy(this.forward).applyQuaternion(pose.rotationOf(head)));
    present.yaw = played.yaw;
    present.pitch = played.pitch;
    for (let i = 0; i < chain.length; i++) {
      // Each bone that turns moves the head, so the way to the target is measured again.
      if (way.subVectors(target, pose.positionOf(head, eye)).lengthSq() === 0) return;
      wanted.measure(way);
      const overhead = MathUtils.smoothstep(Math.PI / 2 - Math.abs(wanted.pitch), 0, OVERHEAD);
      const behind = MathUtils.smoothstep(Math.PI - Math.abs(wanted.yaw), 0, BEHIND);
      const yaw = MathUtils.clamp(wanted.yaw, -limits.maxYaw, limits.maxYaw);
      const pitch = MathUtils.clamp(wanted.pitch, -limits.maxPitch, limits.maxPitch);
      present.rotation(undo).conjugate();
      present.yaw += (played.yaw + (yaw - played.yaw) * weight * behind * overhead - present.yaw) * shares[i];
      present.pitch +=
        (played.pitch + (pitch - played.pitch) * weight * (1 - (1 - behind) * overhead) - present.pitch) * shares[i];
      pose.turn(chain[i], present.rotation(change).multiply(undo).multiply(toBody).premultiply(body));
    }
  }
}
