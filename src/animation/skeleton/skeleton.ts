import { Matrix4, Quaternion, Vector3 } from 'three';
import type { HumanoidBone } from '../../controller/humanoid-bones.js';

/** The numbers in one bone's local transform: position, quaternion and scale. */
export const STRIDE = 10;
/** Where the quaternion and the scale lie among them. */
export const ROTATION = 3;
export const SCALE = 7;

/** The indexes of a skeleton's humanoid bones. */
export type HumanoidIndexes = Readonly<Partial<Record<HumanoidBone, number>>>;

/** A model's nodes as arrays, parents first. Bone 0 is the model, whose own transform is left out: it is the space. */
export interface Skeleton {
  readonly names: readonly string[];
  /** -1 for the model. */
  readonly parents: Int32Array;
  readonly rest: SkeletonPose;
}

const position = new Vector3();
const rotation = new Quaternion();
const scale = new Vector3();

/** Local transforms for every bone, and where they put each one in the model's space. */
export class SkeletonPose {
  private readonly matrices: Matrix4[] = [];
  private readonly rotations: Quaternion[] = [];
  private readonly fresh: Uint8Array;

  constructor(
    readonly parents: Int32Array,
    readonly local: Float64Array,
  ) {
    this.fresh = new Uint8Array(parents.length);
  }

  /** Call it after changing `local` for a bone. */
  changed(bone: number): void {
    this.fresh.fill(0, bone);
  }

  /** From a bone's space to the model's. Read it, and do not change it. */
  matrixOf(bone: number): Matrix4 {
    if (this.fresh[bone] === 0) this.place(bone);
    return this.matrices[bone];
  }

  /** A bone's orientation in the model's space. Read it, and do not change it. */
  rotationOf(bone: number): Quaternion {
    if (this.fresh[bone] === 0) this.place(bone);
    return this.rotations[bone];
  }

  positionOf(bone: number, out: Vector3): Vector3 {
    return out.setFromMatrixPosition(this.matrixOf(bone));
  }

  private place(bone: number): void {
    this.matrices[bone] ??= new Matrix4();
    this.rotations[bone] ??= new Quaternion();
    this.fresh[bone] = 1;
    const parent = this.parents[bone];
    if (parent < 0) return;
    const above = this.matrixOf(parent);
    const at = bone * STRIDE;
    position.fromArray(this.local, at);
    rotation.fromArray(this.local, at + ROTATION).normalize();
    this.matrices[bone].compose(position, rotation, scale.fromArray(this.local, at + SCALE)).premultiply(above);
    this.rotations[bone].multiplyQuaternions(this.rotations[parent], rotation);
  }
}

/** Whether `bone` is `ancestor` or hangs from it. */
export function hangsFrom({ parents }: Pick<Skeleton, 'parents'>, bone: number, ancestor: number): boolean {
  let at = bone;
  while (at > ancestor) at = parents[at];
  return at === ancestor;
}

/** The axis that a direction lies nearest to, as a new unit vector with its sign. */
export function nearestAxis(direction: Vector3): Vector3 {
  const sizes = direction.toArray().map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  return axis < 0 ? new Vector3() : new Vector3().setComponent(axis, Math.sign(direction.getComponent(axis)));
}

/** `toArray`, which three.js's own uses with other arrays have taught to box each number. */
export function storeRotation({ x, y, z, w }: Quaternion, into: Float64Array, at: number): void {
  into[at] = x;
  into[at + 1] = y;
  into[at + 2] = z;
  into[at + 3] = w;
}

/** The same for a vector. */
export function storeVector({ x, y, z }: Vector3, into: Float64Array, at: number): void {
  into[at] = x;
  into[at + 1] = y;
  into[at + 2] = z;
}
