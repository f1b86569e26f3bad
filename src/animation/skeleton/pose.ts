import { Matrix3, Quaternion, Vector3 } from 'three';
import { ROTATION, SkeletonPose, STRIDE, storeRotation } from './skeleton.js';

const local = new Quaternion();
const above = new Quaternion();
const step = new Vector3();
const toParent = new Matrix3();

/** A pose that constraints change, a bone at a time, in the model's space. */
export class EditedPose extends SkeletonPose {
  /** Turns a bone about its own joint, and all that hangs from it. */
  turn(bone: number, by: Quaternion): void {
    const at = bone * STRIDE + ROTATION;
    above.copy(this.rotationOf(this.parents[bone])).conjugate();
    storeRotation(local.multiplyQuaternions(by, this.rotationOf(bone)).premultiply(above).normalize(), this.local, at);
    this.changed(bone);
  }

  /** Moves a bone, and all that hangs from it. */
  shift(bone: number, by: Vector3): void {
    step.copy(by).applyMatrix3(toParent.setFromMatrix4(this.matrixOf(this.parents[bone])).invert());
    this.local[bone * STRIDE] += step.x;
    this.local[bone * STRIDE + 1] += step.y;
    this.local[bone * STRIDE + 2] += step.z;
    this.changed(bone);
  }
}
