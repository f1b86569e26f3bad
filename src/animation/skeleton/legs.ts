import { Vector3 } from 'three';
import { type BodyAxes, bodyAxes } from './body-axes.js';
import { SIDES, type Skeleton } from './skeleton.js';

/** One leg's bones. A foot with no toes has its ankle for them. */
export interface Leg {
  readonly hip: number;
  readonly knee: number;
  readonly ankle: number;
  readonly toes: number;
}

/** `groundBand`, as a share of the height of the hip joints. */
export const GROUND_BAND = 0.035;

/** A humanoid's legs, and how it stands on them. Lengths are in the model's own units. */
export interface Stance {
  readonly up: Vector3;
  /** The left, and then the right. */
  readonly sides: readonly Leg[];
  /** From the hip to the ankle, when straight. */
  readonly length: number;
  /** Over the floor, when a foot stands flat. */
  readonly ankleHeight: number;
  readonly toesHeight: number;
  /** A joint that is within this of its standing height looks as if it were on the ground. */
  readonly groundBand: number;
}

/** The stance of a skeleton at rest. */
export interface Legs extends Stance, BodyAxes {
  /** Equal for skeletons whose feet go the same way in any clip. */
  readonly key: string;
}

/** Undefined for a model that is no humanoid. */
export function legsOf(skeleton: Skeleton): Legs | undefined {
  const { humanoid, rest } = skeleton;
  if (humanoid.hips === undefined) return undefined;
  const axes = bodyAxes(skeleton);
  const sides = SIDES.map((side) => {
    const [hip, knee, ankle] = (['UpperLeg', 'LowerLeg', 'Foot'] as const).map(
      (part) => humanoid[`${side}${part}`] ?? 0,
    );
    return { hip, knee, ankle, toes: humanoid[`${side}Toes`] ?? ankle };
  });
  const at = (bone: number): Vector3 => rest.getWorldPosition(bone, new Vector3());
  const heightOf = (bone: number): number => at(bone).dot(axes.up);
  // A model may rest in the middle of a step.
  const { hip, knee, ankle, toes } = sides[heightOf(sides[1].ankle) < heightOf(sides[0].ankle) ? 1 : 0];
  const length = at(hip).distanceTo(at(knee)) + at(knee).distanceTo(at(ankle));
  const drop = heightOf(ankle) - heightOf(toes);
  // Most models stand on their origin. A motion capture's skeleton hangs from it, and its clips lift it onto the floor.
  const stands = heightOf(toes) > -0.1 * length && heightOf(toes) < 0.5 * length;
  const ankleHeight = stands ? heightOf(ankle) : Math.max(drop, 0.1 * length);
  const bones = sides.flatMap((leg) => [leg.ankle, leg.toes].flatMap((end) => [...skeleton.between(0, end), end]));
  return {
    ...axes,
    sides,
    length,
    ankleHeight,
    toesHeight: ankleHeight - drop,
    groundBand: GROUND_BAND * (length + ankleHeight),
    key: JSON.stringify([sides, [...new Set(bones)].map((bone) => rest.matrixOf(bone).elements)]),
  };
}
