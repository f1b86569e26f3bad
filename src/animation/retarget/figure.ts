import { type EulerOrder, Matrix4, type Quaternion, Vector3 } from 'three';
import { HUMANOID_BONES, type HumanoidBone, type RequiredBone } from '../../controller/humanoid-bones.js';
import { SkeletonPose, type Transform } from '../skeleton/pose.js';
import type { Skeleton } from '../skeleton/skeleton.js';

/** Both sides, each with the sign of its X in standard space. */
export const SIDES = [
  ['left', 1],
  ['right', -1],
] as const;

/** A figure's bone 0 is the root that turns the model into standard space, and the next is the model itself. */
export const MODEL = 1;

/** The part of a bone's transform that a track sets. */
export interface TrackTarget {
  readonly bone: number;
  readonly property: string;
  /** What is in the brackets of `position[y]`. */
  readonly axis: string | undefined;
  readonly eulerOrder: EulerOrder;
}

/** What a figure is told of its model, beside the skeleton. */
export interface FigureSource {
  /** The pose that the skin was bound in, or else the rest pose. */
  readonly neutral: Float64Array;
  /** Whether those two differ. */
  readonly isPosed: boolean;
  /** If a skin that can be trusted covers the limbs: the hips' turn in its space, and its origin in the hips' space. */
  readonly skin: { readonly hipsTurn: Quaternion; readonly origin: Vector3 } | undefined;
  /** The model's own transform, which the skeleton leaves out unless the model is a bone. */
  readonly placement: Transform;
  targetOf(trackName: string): TrackTarget | undefined;
}

/**
 * A humanoid that can be posed without touching its model. Its world is standard space: the body stands along +Y and
 * faces +Z, with its left at +X, whatever the model's own axes.
 */
export class Figure {
  readonly pose: SkeletonPose;
  readonly bones: Record<RequiredBone, number> & Partial<Record<HumanoidBone, number>>;
  /** Each bone's rotation in a T pose, in standard space. */
  tPose: readonly Quaternion[] = [];
  /** Whether its neutral pose is another than the one that its model rests in. */
  isPosed: boolean;

  constructor(
    readonly skeleton: Skeleton,
    readonly source: FigureSource,
  ) {
    this.pose = new SkeletonPose(skeleton.parents, source.neutral.slice());
    this.bones = { ...skeleton.humanoid } as Figure['bones'];
    this.isPosed = source.isPosed;
  }

  /** Gives every bone these transforms. */
  setPose(local: Float64Array): void {
    this.pose.local.set(local);
    this.pose.changed(0);
  }

  /** Sets the rotation that takes the axes of standard space to the model's. */
  setAxes(axes: Quaternion): void {
    this.pose.setRoot(new Matrix4().makeRotationFromQuaternion(axes).invert());
  }

  /** A bone's position in standard space, as a new vector. */
  at(bone: number): Vector3 {
    return this.pose.getWorldPosition(bone, new Vector3());
  }

  /** The vector from one bone to another. */
  way(from: number, to: number): Vector3 {
    return this.at(to).sub(this.at(from));
  }

  /** The point halfway between the two bones of a pair. */
  middle(part: 'UpperArm' | 'Hand' | 'UpperLeg' | 'Foot'): Vector3 {
    return this.at(this.bones[`left${part}`]).lerp(this.at(this.bones[`right${part}`]), 0.5);
  }

  /** From hip to ankle, with the knee straight. */
  legLength(): number {
    const { leftUpperLeg, leftLowerLeg, leftFoot } = this.bones;
    return this.way(leftUpperLeg, leftLowerLeg).length() + this.way(leftLowerLeg, leftFoot).length();
  }

  /** Writes how far a bone has turned from the T pose. */
  swing(bone: number, into: Quaternion): Quaternion {
    return into.copy(this.tPose[bone]).invert().premultiply(this.pose.rotationOf(bone));
  }

  /** Exchanges left and right, for a model whose names are those of its mirror image. */
  swapSides(): void {
    const bones: Record<string, number | undefined> = this.bones;
    for (const left of HUMANOID_BONES.filter((bone) => bone.startsWith('left'))) {
      const right = left.replace('left', 'right');
      [bones[left], bones[right]] = [bones[right], bones[left]];
    }
  }
}
