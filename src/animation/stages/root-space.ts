import { Matrix3, type Matrix4, Vector3 } from 'three';
import { nearestAxis } from '../skeleton/body-axes.js';
import { STRIDE } from '../skeleton/pose.js';
import type { Skeleton } from '../skeleton/skeleton.js';

/** A clip that starts further to the side than this share of the body's size was cut from a longer one. */
const STANCE = 0.2;

/** The space of a bone's parent, at rest: exporters often scale or tip the armature. */
interface ParentSpace {
  /** Of the bone's position in a pose. */
  readonly offset: number;
  readonly toModel: Matrix4;
  readonly toParent: Matrix4;
  /** The axis of a turn about the model's vertical. */
  readonly up: Vector3;
}

/** Where the node that carries a character lies in its model, and which way is up there. */
export class RootSpace {
  /** In the model's space. */
  readonly up = new Vector3(0, 1, 0);
  readonly rest: Vector3;
  readonly parent: Matrix4;
  /** By bone: the node itself, and the bones that travel with it but hang beside it, such as feet made for IK. */
  readonly carried: (ParentSpace | undefined)[];
  private readonly toModel: Matrix3;
  /** The sum of the rest positions of the node and all below it, and the distance to the furthest. */
  private readonly mass = new Vector3();
  private span = 0;

  constructor(
    skeleton: Skeleton,
    private readonly bone: number,
    /** Whether movement along the vertical is travel too. */
    private readonly vertical: boolean,
    /** The bones whose positions the clips set. */
    moved: ReadonlySet<number>,
  ) {
    const { rest, parents, isBone } = skeleton;
    this.parent = rest.matrixOf(parents[bone]);
    this.toModel = new Matrix3().setFromMatrix4(this.parent);
    this.rest = rest.getWorldPosition(bone, new Vector3());
    for (const each of [bone, ...skeleton.below(bone)]) {
      const place = rest.getWorldPosition(each, new Vector3());
      this.mass.add(place);
      this.span = Math.max(this.span, place.distanceTo(this.rest));
    }
    const armatureOf = (each: number): number => (isBone[each] === 1 ? armatureOf(parents[each]) : each);
    const isBody = (each: number): boolean =>
      (isBone[each] === 1 && armatureOf(each) === armatureOf(bone)) ||
      Object.values(skeleton.humanoid).some((part) => skeleton.hangsFrom(part, each));
    const tops = [bone];
    this.carried = Array.from(parents, (parent, each) => {
      const isBeside = !skeleton.hangsFrom(bone, each) && !tops.some((top) => skeleton.hangsFrom(each, top));
      if (each !== bone && !(moved.has(each) && isBeside && isBody(each))) return undefined;
      tops.push(each);
      const toModel = rest.matrixOf(parent);
      return { offset: each * STRIDE, toModel, toParent: toModel.clone().invert(), up: new Vector3() };
    });
  }

  /** The axis of a turn about the vertical, in the space of the node's parent. */
  get upInParent(): Vector3 {
    return (this.carried[this.bone] as ParentSpace).up;
  }

  /**
   * Settles which of the model's axes is up, from where the scene's up lies in the model's space. A model that was
   * tipped to stand it up has that one. A model that stands along its own Y keeps it, even on a wall.
   */
  orient(sceneUp: Vector3, forced: boolean): void {
    if (forced || nearestAxis(this.mass).y !== 1) this.up.copy(nearestAxis(sceneUp));
    for (const space of this.carried) {
      space?.up
        .copy(this.up)
        .transformDirection(space.toParent)
        .multiplyScalar(Math.sign(space.toParent.determinant()));
    }
  }

  /** Makes a movement of the node within its parent into the model's travel. */
  asTravel(movement: Vector3): Vector3 {
    movement.applyMatrix3(this.toModel);
    if (this.vertical) return movement;
    if (this.up.x !== 0) movement.x = 0;
    else if (this.up.y !== 0) movement.y = 0;
    else movement.z = 0;
    return movement;
  }

  /**
   * From where a clip starts the node to where it is to stay. A stance a little off centre is kept, so that the feet
   * match from clip to clip. The way that a longer clip had come before this one was cut is not.
   */
  shiftFor(first: Float64Array): Vector3 {
    const { up, rest } = this;
    const start = new Vector3().fromArray(first).applyMatrix4(this.parent);
    const [height, restHeight] = [start.dot(up), rest.dot(up)];
    const size = Math.max(this.span, Math.abs(restHeight));
    const stance = STANCE * (size || Math.abs(height));
    const [aside, restAside] = [start.projectOnPlane(up), rest.clone().projectOnPlane(up)];
    const shift = new Vector3();
    if (aside.length() > stance) shift.sub(aside).addScaledVector(restAside, restAside.length() > stance ? 0 : 1);
    if (this.vertical && size > 0 && Math.abs(height - restHeight) > size)
      shift.addScaledVector(up, restHeight - height);
    return shift;
  }
}
