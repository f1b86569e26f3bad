import { MathUtils, type Matrix4, Quaternion, Vector3 } from 'three';
import type { EditedPose } from '../skeleton/pose.js';
import type { Skeleton } from '../skeleton/skeleton.js';
import { Goal, type Limb } from './limb.js';

/** The model's place in the world, both ways. */
export interface Placement {
  readonly toWorld: Matrix4;
  readonly toModel: Matrix4;
}

/** The ground's height at a point, or undefined or null where there is none. */
export type Ground = (x: number, z: number) => number | null | undefined;

/** How far the feet go to meet the ground. */
export interface FootLimits {
  readonly weight: number;
  /** In world units. Undefined for half a leg's length. */
  readonly maxStep: number | undefined;
  readonly maxSlope: number;
}

/** Shares of a leg's length: the way to either side that the slope is measured over, and the lift at which a foot stops following it. */
const FOOT = 0.1;
const LIFTED = 0.25;

const goal = new Goal();
const origin = new Vector3();
const point = new Vector3();
const normal = new Vector3();
const upward = new Vector3();
const change = new Quaternion();
const NO_TURN = new Quaternion();

/** One foot's business in one update. */
class Step {
  /** Where the ankle goes, and the way that the foot ends up turned. */
  readonly target = new Vector3();
  readonly rotation = new Quaternion();
  rise = 0.5;

  constructor(
    readonly leg: Limb,
    /** The ankle's height at rest, in the model's space. */
    readonly ankle: number,
  ) {}
}

/**
 * Plants a pair of feet. Clips are made on a flat floor through the model's origin, so each foot is raised or lowered by
 * the ground's height over that floor, and keeps whatever lift the clip gives it. The hips go down with the lower one.
 */
export class Footing {
  private readonly steps: readonly Step[];

  constructor(
    { rest }: Skeleton,
    private readonly hips: number,
    legs: readonly Limb[],
    up: Vector3,
  ) {
    this.steps = legs.map((leg) => new Step(leg, rest.positionOf(leg.end, point).dot(up)));
  }

  solve(pose: EditedPose, { toWorld, toModel }: Placement, ground: Ground, limits: FootLimits): void {
    const { steps } = this;
    origin.setFromMatrixPosition(toWorld);
    // One unit of the world's height, in the model's space.
    upward
      .copy(origin)
      .setY(origin.y + 1)
      .applyMatrix4(toModel);
    const scale = 1 / upward.length();
    const weight = Math.min(1, limits.weight);
    let lowest = Infinity;
    for (let i = 0; i < steps.length; i++) {
      const step = steps[i];
      const length = step.leg.length * scale;
      const most = limits.maxStep ?? length / 2;
      const { x, y, z } = point.copy(pose.positionOf(step.leg.end, step.target)).applyMatrix4(toWorld);
      const height = ground(x, z) ?? undefined;
      step.rise = height === undefined ? 0 : MathUtils.clamp(height - origin.y, -most, most) * weight;
      step.target.addScaledVector(upward, step.rise);
      step.rotation.copy(pose.rotationOf(step.leg.end));
      lowest = Math.min(lowest, step.rise);
      if (height === undefined || limits.maxSlope === 0) continue;
      const reach = FOOT * length;
      normal.x = gentler(height - (ground(x - reach, z) ?? height), (ground(x + reach, z) ?? height) - height);
      normal.z = gentler(height - (ground(x, z - reach) ?? height), (ground(x, z + reach) ?? height) - height);
      normal.set(-normal.x, reach, -normal.z).transformDirection(toModel);
      const planted = 1 - MathUtils.smoothstep(y - origin.y - step.ankle * scale, 0, LIFTED * length);
      const share = Math.min(1, limits.maxSlope / normal.angleTo(upward)) * planted * weight;
      step.rotation.premultiply(
        change.setFromUnitVectors(point.copy(upward).normalize(), normal).slerp(NO_TURN, 1 - share),
      );
    }
    pose.shift(this.hips, point.copy(upward).multiplyScalar(lowest));
    goal.weight = 1;
    for (let i = 0; i < steps.length; i++) {
      const { leg, target, rotation } = steps[i];
      goal.target.copy(target);
      leg.solve(pose, goal);
      pose.turn(leg.end, change.copy(pose.rotationOf(leg.end)).conjugate().premultiply(rotation));
    }
  }
}

/** The smaller of the rises before and after a point, so that the edge of a stair does not count as a slope. */
function gentler(before: number, after: number): number {
  return before * after <= 0 ? 0 : Math.sign(before) * Math.min(Math.abs(before), Math.abs(after));
}
