import { MathUtils, Quaternion, Vector3 } from 'three';
import { best } from '../../runtime/best.js';
import { columnOf, followersOf, looseBones } from '../skeleton/loose-bones.js';
import { STRIDE } from '../skeleton/pose.js';
import type { ClipPlayer } from './clip-player.js';
import type { Figure } from './figure.js';
import { clearance, type Footing, uprightness } from './footing.js';
import { type Rotation, rotationsOf } from './rotations.js';

/** One of the target's values that a clip sets. */
export interface BonePart {
  bone: number;
  property: 'position' | 'quaternion';
}

/** The hips give way to the feet by at most this part of their height. */
export const MOST_LIFT = 0.05;

const [turn, point] = [new Quaternion(), new Vector3()];

/** The loose bones with their leaders, and Rigify's other deforming bones with the nearest of the trunk. */
function leadersOf(figure: Figure, turned: number[]): Map<number, number> {
  const { skeleton, bones } = figure;
  const leaders = looseBones(skeleton, bones);
  const trunk = [bones.hips, ...columnOf(skeleton, bones).back, bones.head];
  for (const [bone, name] of skeleton.names.entries()) {
    const isInLine = (other: number): boolean => skeleton.hangsFrom(bone, other) || skeleton.hangsFrom(other, bone);
    if (!/^DEF-/.test(name) || [...turned, ...leaders.keys()].some(isInLine)) continue;
    leaders.set(bone, best(trunk, (other) => -figure.way(bone, other).length()) as number);
  }
  return leaders;
}

/** Poses one figure as another stands. Both are in their neutral poses when it is made. */
export class PoseTransfer {
  readonly parts: BonePart[] = [];
  /** The bones that are set, each after all that it depends on. */
  private readonly steps: { bone: number; rotation: Rotation | undefined }[] = [];
  private readonly neutral: Float64Array;

  constructor(
    readonly from: Footing,
    readonly to: Footing,
  ) {
    const { figure } = to;
    const { skeleton, bones, isPosed } = figure;
    const rotations = rotationsOf(from.figure, figure);
    const leaders = leadersOf(figure, [...rotations.keys()]);
    figure.pose.followers = followersOf(skeleton, leaders);
    this.neutral = figure.pose.local.slice();
    const seen = new Set([0]);
    const visit = (bone: number): void => {
      if (seen.has(bone)) return;
      seen.add(bone);
      const [rotation, leader] = [rotations.get(bone), leaders.get(bone)];
      visit(skeleton.parents[bone]);
      if (leader) visit(leader);
      this.steps.push({ bone, rotation });
      // On a posed model, the bones in between are held too, since there is no telling how the clip will find them.
      const isHeld = isPosed && (skeleton.isBone[bone] === 1 || skeleton.hangsFrom(bone, bones.hips));
      const isOff = [0, 1, 2].some((i) => skeleton.rest.local[bone * STRIDE + i] !== this.neutral[bone * STRIDE + i]);
      const isMoved = isHeld && (skeleton.hangsFrom(bones.hips, bone) || isOff);
      if (bone === bones.hips || leader || isMoved) this.parts.push({ bone, property: 'position' });
      if (rotation || leader || isHeld) this.parts.push({ bone, property: 'quaternion' });
    };
    for (const bone of [...rotations.keys(), ...leaders.keys()]) visit(bone);
    if (isPosed) for (const bone of Object.values(bones)) if (bone) visit(bone);
  }

  /** The target's size for each unit of the source's. */
  get scale(): number {
    return this.to.stature / this.from.stature;
  }

  /** Takes the source's present pose. `floor` is the height of the source's floor, and `lift` is added to the hips'. */
  follow(floor: number, lift: number): void {
    const { from, to } = this;
    const { pose, bones, tPose } = to.figure;
    to.figure.setPose(this.neutral);
    for (const { bone, rotation } of this.steps) {
      if (rotation) pose.setWorldQuaternion(bone, rotation(turn).multiply(tPose[bone]));
      if (bone !== bones.hips) continue;
      const { y } = from.figure.pose.getWorldPosition(from.figure.bones.hips, point);
      point.sub(from.home).setY(y - floor - from.height);
      point.multiplyScalar(this.scale).add(to.home).y += to.height + lift;
      pose.setWorldPosition(bone, point);
    }
  }

  /**
   * The lift that best keeps planted feet on the ground, since legs of other proportions fold by other amounts. It is
   * one height for a whole clip, so that the hips still rise and fall just as the source's do.
   */
  liftFor(player: ClipPlayer, times: readonly number[], floor: number): number {
    const { from, to } = this;
    // Where a foot bears weight only for a moment, the lift tends to none.
    let [sum, weights] = [0, 0.05 * times.length];
    for (const time of times) {
      player.seek(time);
      this.follow(floor, 0);
      const gap = clearance(from, floor) / from.stature;
      const weight = (1 - MathUtils.smoothstep(gap, 0.03, 0.15)) * uprightness(from, floor);
      sum += weight * (gap - clearance(to, to.home.y) / to.stature);
      weights += weight;
    }
    return to.stature * MathUtils.clamp(sum / weights, -MOST_LIFT, MOST_LIFT);
  }
}
