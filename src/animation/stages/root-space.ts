import { Matrix3, type Matrix4, Vector3 } from 'three';
import { hangsFrom, nearestAxis, type Skeleton } from '../skeleton/skeleton.js';

/** A clip that starts further to the side than this share of the body's size was cut from a longer one. */
const STANCE = 0.2;

/** Where the node that carries a character lies in its model, and which way is up there. */
export class RootSpace {
  /** In the model's space, and in that of the node's parent. */
  readonly up = new Vector3(0, 1, 0);
  readonly upInParent = new Vector3();
  /** Between the space of the node's parent and the model's: exporters often scale or tip the armature. */
  readonly toModel: Matrix3;
  readonly toParent: Matrix3;
  private readonly parent: Matrix4;
  private readonly rest: Vector3;
  /** The sum of the rest positions of the node and all below it, and the distance to the furthest. */
  private readonly mass = new Vector3();
  private span = 0;

  constructor(skeleton: Skeleton, bone: number) {
    this.parent = skeleton.rest.matrixOf(skeleton.parents[bone]);
    this.toModel = new Matrix3().setFromMatrix4(this.parent);
    this.toParent = this.toModel.clone().invert();
    this.rest = skeleton.rest.positionOf(bone, new Vector3());
    const place = new Vector3();
    for (let each = bone; each < skeleton.parents.length; each++) {
      if (!hangsFrom(skeleton, each, bone)) continue;
      this.mass.add(skeleton.rest.positionOf(each, place));
      this.span = Math.max(this.span, place.distanceTo(this.rest));
    }
  }

  /**
   * Settles which of the model's axes is up, from where the scene's up lies in the model's space. A model that was
   * tipped to stand it up has that one. A model that stands along its own Y keeps it, even on a wall.
   */
  orient(sceneUp: Vector3, forced: boolean): void {
    if (forced || nearestAxis(this.mass).y !== 1) this.up.copy(nearestAxis(sceneUp));
    this.upInParent.copy(this.up).applyMatrix3(this.toParent).normalize();
  }

  /**
   * Where the node stays, in its parent's space, for a clip that starts at `first`. A stance a little off centre is kept,
   * so that the feet match from clip to clip. The way that a longer clip had come before this one was cut is not.
   */
  anchor(first: Float64Array, vertical: boolean): Vector3 {
    const { up, rest } = this;
    const start = new Vector3().fromArray(first).applyMatrix4(this.parent);
    const [height, restHeight] = [start.dot(up), rest.dot(up)];
    const size = Math.max(this.span, Math.abs(restHeight));
    const stance = STANCE * (size || Math.abs(height));
    const [aside, restAside] = [start.projectOnPlane(up), rest.clone().projectOnPlane(up)];
    const shift = new Vector3();
    if (aside.length() > stance) shift.sub(aside).addScaledVector(restAside, restAside.length() > stance ? 0 : 1);
    if (vertical && size > 0 && Math.abs(height - restHeight) > size) shift.addScaledVector(up, restHeight - height);
    return shift.applyMatrix3(this.toParent).add(new Vector3().fromArray(first));
  }
}
