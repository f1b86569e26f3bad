import { Matrix4, Quaternion, Vector3 } from 'three';
import { bodyAxes, withinBone } from '../skeleton/body-axes.js';
import type { SkeletonPose } from '../skeleton/pose.js';
import type { Skeleton } from '../skeleton/skeleton.js';
import { by, normalize, smoothstep, transformDirection, turnToAxes } from '../skeleton/unboxed.js';
import { evenDirection, evenSpace } from './even-space.js';

/** How far a gaze may go from the way that the body faces, in radians. */
export interface GazeLimits {
  readonly maxYaw: number;
  readonly maxPitch: number;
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
const axes = [new Vector3(), new Vector3(), new Vector3()];
const [left, up, forward] = axes;
const space = new Matrix4();

/** A direction as a turn to the left and then a tilt upward. */
class YawPitch {
  yaw = 0;
  pitch = 0;

  /** From a direction in the world. */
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
    out.x = Math.cos(yaw) * sin;
    out.y = Math.sin(yaw) * cos;
    out.z = -Math.sin(yaw) * sin;
    out.w = Math.cos(yaw) * cos;
    return out;
  }
}

const [played, present, wanted] = [new YawPitch(), new YawPitch(), new YawPitch()];

/** Bones that hang from one another and share a turn, lowest first. */
export interface Chain {
  /** The bone whose facing the limits are measured from. */
  readonly base: number;
  readonly bones: readonly number[];
  /** For each, its share of the turn that is left when it comes to it. */
  readonly shares: readonly number[];
}

/** Turns a chain of bones so that the last one faces a point, without rolling it. */
export class Gaze {
  /** The body's axes in the space of the base, and its forward in the last bone's. */
  private readonly up: Vector3;
  private readonly forward: Vector3;
  private readonly facing: Vector3;

  constructor(
    skeleton: Skeleton,
    private readonly chain: Chain,
  ) {
    const atRest = bodyAxes(skeleton);
    this.up = withinBone(skeleton, chain.base, atRest.up);
    this.forward = withinBone(skeleton, chain.base, atRest.forward);
    this.facing = withinBone(skeleton, chain.bones[chain.bones.length - 1], atRest.forward);
  }

  solve(pose: SkeletonPose, target: Vector3, limits: GazeLimits, { weight }: { readonly weight: number }): void {
    const { base, bones, shares } = this.chain;
    const head = bones[bones.length - 1];
    evenSpace(pose, base, space);
    normalize(
      left.crossVectors(
        evenDirection(pose, base, this.up, space, up),
        evenDirection(pose, base, this.forward, space, forward),
      ),
    );
    forward.crossVectors(left, up);
    toBody.copy(turnToAxes(body, axes, space)).conjugate();
    played.measure(evenDirection(pose, head, this.facing, evenSpace(pose, pose.parents[head], space), way));
    present.yaw = played.yaw;
    present.pitch = played.pitch;
    for (let i = 0; i < bones.length; i++) {
      // Each bone that turns moves the head, so the way to the target is measured again.
      if (pose.getWorldPosition(head, eye).equals(target)) return;
      wanted.measure(transformDirection(way.subVectors(target, eye), evenSpace(pose, pose.parents[head], space)));
      const overhead = smoothstep(by((Math.PI / 2 - Math.abs(wanted.pitch)) / OVERHEAD)).value;
      const behind = smoothstep(by((Math.PI - Math.abs(wanted.yaw)) / BEHIND)).value;
      const yaw = Math.max(-limits.maxYaw, Math.min(limits.maxYaw, wanted.yaw));
      const pitch = Math.max(-limits.maxPitch, Math.min(limits.maxPitch, wanted.pitch));
      present.rotation(undo).conjugate();
      present.yaw += (played.yaw + (yaw - played.yaw) * weight * behind * overhead - present.yaw) * shares[i];
      present.pitch +=
        (played.pitch + (pitch - played.pitch) * weight * (1 - (1 - behind) * overhead) - present.pitch) * shares[i];
      pose.rotate(bones[i], present.rotation(change).multiply(undo).multiply(toBody).premultiply(body));
    }
  }
}
