import { Matrix4, Quaternion, Vector3 } from 'three';
import { FramechartError, quote } from '../../runtime/errors.js';
import { dot, normalizeTurn, transformDirection, turnToAxes } from './unboxed.js';

/** The numbers in one bone's local transform: position, quaternion and scale. */
export const STRIDE = 10;
/** Where the quaternion and the scale lie among them. */
export const ROTATION = 3;
export const SCALE = 7;

/** A transform in its parts, as an Object3D has it. */
export interface Transform {
  readonly position: Vector3;
  readonly quaternion: Quaternion;
  readonly scale: Vector3;
}

/** Half turns about Z, Y and X. A negative scale along Y, Z or both is one of these, and at most a mirror across X. */
const HALF_TURNS = [new Quaternion(0, 0, 1, 0), new Quaternion(0, 1, 0, 0), new Quaternion(1, 0, 0, 0)];

/** The transform that changes nothing. */
export function newTransform(): Transform {
  return { position: new Vector3(), quaternion: new Quaternion(), scale: new Vector3(1, 1, 1) };
}

const own = newTransform();
const UNIT_AXES = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
const axes = UNIT_AXES.map((axis) => axis.clone());
const point = new Vector3();
const turn = new Quaternion();
const change = new Quaternion();
const inverse = new Matrix4();
const motion = new Matrix4();

/** Reflects a rotation through the plane x = 0. */
export function reflect(rotation: Quaternion): Quaternion {
  rotation.y = -rotation.y;
  rotation.z = -rotation.z;
  return rotation;
}

// three.js's `fromArray` and `toArray` see many kinds of array, so V8 boxes each number in them: see unboxed.ts.

/** Reads a vector from a flat array. */
export function loadVector(into: Vector3, from: Float64Array, at: number): Vector3 {
  into.x = from[at];
  into.y = from[at + 1];
  into.z = from[at + 2];
  return into;
}

/** Reads a quaternion from a flat array. */
export function loadRotation(into: Quaternion, from: Float64Array, at: number): Quaternion {
  into.x = from[at];
  into.y = from[at + 1];
  into.z = from[at + 2];
  into.w = from[at + 3];
  return into;
}

/** Writes a vector into a flat array. */
export function storeVector({ x, y, z }: Vector3, into: Float64Array, at: number): void {
  into[at] = x;
  into[at + 1] = y;
  into[at + 2] = z;
}

/** Writes a quaternion into a flat array. */
export function storeRotation({ x, y, z, w }: Quaternion, into: Float64Array, at: number): void {
  into[at] = x;
  into[at + 1] = y;
  into[at + 2] = z;
  into[at + 3] = w;
}

/** Writes a bone's transform into a flat array of them. */
export function storeTransform({ position, quaternion, scale }: Transform, into: Float64Array, bone: number): void {
  storeVector(position, into, bone * STRIDE);
  storeRotation(quaternion, into, bone * STRIDE + ROTATION);
  storeVector(scale, into, bone * STRIDE + SCALE);
}

/**
 * A local transform for every bone, and where those put each one in the world. Bone 0 is what the skeleton stands in.
 * Until `setRoot` puts that somewhere, the world is its own space.
 */
export class SkeletonPose {
  /** @internal By bone, the bones that belong to it but hang elsewhere, and so must be moved with it. */
  followers: readonly (readonly number[] | undefined)[] = [];
  private readonly matrices = [new Matrix4()];
  private readonly rotations = [new Quaternion()];
  /** 1 for a bone that a negative scale has turned inside out. */
  private readonly mirrored: Uint8Array;
  private readonly fresh: Uint8Array;

  /** @internal */
  constructor(
    /** Each bone's parent, which comes before it. Bone 0 has -1. */
    readonly parents: Int32Array,
    /** @internal `STRIDE` numbers for each bone. Call `changed` after writing to it. */
    readonly local: Float64Array,
  ) {
    this.mirrored = new Uint8Array(parents.length);
    this.fresh = new Uint8Array(parents.length).fill(1, 0, 1);
  }

  /** Writes where a bone is. */
  getWorldPosition(bone: number, target: Vector3): Vector3 {
    return target.setFromMatrixPosition(this.matrixOf(bone));
  }

  /** Writes how a bone is turned, as an Object3D's method of this name does. */
  getWorldQuaternion(bone: number, target: Quaternion): Quaternion {
    return target.copy(this.rotationOf(bone));
  }

  /** Moves a bone, and all that hangs from it. */
  setWorldPosition(bone: number, position: Vector3): void {
    if (!Number.isFinite(position.x + position.y + position.z)) throw this.notFinite(bone, position.toArray());
    this.beforeMoving(bone);
    this.moveAlone(bone, point.copy(position));
    this.moveFollowers(bone, undefined);
  }

  /** Turns a bone about its own joint, and all that hangs from it. */
  setWorldQuaternion(bone: number, rotation: Quaternion): void {
    this.rotate(bone, change.copy(this.rotationOf(bone)).conjugate().premultiply(rotation));
  }

  /** The same, by a turn in world space from where it is now. */
  rotate(bone: number, by: Quaternion): void {
    if (!Number.isFinite(by.x + by.y + by.z + by.w)) throw this.notFinite(bone, by.toArray());
    this.beforeMoving(bone);
    this.rotateAlone(bone, by);
    this.moveFollowers(bone, by);
  }

  /** From a bone's space to the world's. Read it, and do not change or keep it. */
  matrixOf(bone: number): Matrix4 {
    if (this.fresh[bone] !== 1) this.place(bone);
    return this.matrices[bone];
  }

  /** A bone's turn in the world. Read it, and do not change or keep it. */
  rotationOf(bone: number): Quaternion {
    if (this.fresh[bone] !== 1) this.place(bone);
    return this.rotations[bone];
  }

  /** Whether a negative scale, on a bone or above it, has turned it inside out. Its X axis is then opposite to its turn's. */
  isMirrored(bone: number): boolean {
    this.matrixOf(bone);
    return this.mirrored[bone] === 1;
  }

  /** @internal Puts the skeleton in the world. False, and nothing changes, for a matrix that scales it to nothing. */
  setRoot(matrix: Matrix4): boolean {
    for (let i = 0; i < 3; i++) transformDirection(axes[i].copy(UNIT_AXES[i]), matrix);
    const handedness = dot(point.crossVectors(axes[0], axes[1]), axes[2]).value;
    if (handedness === 0) return false;
    if (handedness < 0) axes[0].negate();
    turnToAxes(this.rotations[0], axes, inverse);
    this.mirrored[0] = handedness < 0 ? 1 : 0;
    this.matrices[0].copy(matrix);
    this.changed(0);
    return true;
  }

  /** @internal */
  changed(bone: number): void {
    this.fresh.fill(0, bone || 1);
  }

  /** @internal Reads a bone's transform within its parent. */
  getLocal(bone: number, target: Transform): Transform {
    loadVector(target.position, this.local, bone * STRIDE);
    normalizeTurn(loadRotation(target.quaternion, this.local, bone * STRIDE + ROTATION));
    loadVector(target.scale, this.local, bone * STRIDE + SCALE);
    return target;
  }

  private place(bone: number): void {
    if (!(typeof bone === 'number' && bone in this.parents)) {
      throw new FramechartError('BAD_ARGUMENT', `A pose has no bone ${quote(bone)}. Pass what pose.bone(name) gives.`);
    }
    const parent = this.parents[bone];
    const above = this.matrixOf(parent);
    while (this.matrices.length <= bone) {
      this.matrices.push(new Matrix4());
      this.rotations.push(new Quaternion());
    }
    const { position, quaternion, scale } = this.getLocal(bone, own);
    this.matrices[bone].compose(position, quaternion, scale).premultiply(above);
    if (scale.y < 0 || scale.z < 0) quaternion.multiply(HALF_TURNS[scale.z >= 0 ? 0 : scale.y >= 0 ? 1 : 2]);
    if (this.mirrored[parent] === 1) reflect(quaternion);
    this.rotations[bone].multiplyQuaternions(this.rotations[parent], quaternion);
    this.mirrored[bone] = this.mirrored[parent] ^ (scale.x * scale.y * scale.z < 0 ? 1 : 0);
    this.fresh[bone] = 1;
  }

  private moveAlone(bone: number, position: Vector3): void {
    inverse.copy(this.matrixOf(this.parents[bone])).invert();
    // What is scaled to nothing has no space to move in.
    if (inverse.elements[15] !== 0) storeVector(position.applyMatrix4(inverse), this.local, bone * STRIDE);
    this.changed(bone);
  }

  private rotateAlone(bone: number, by: Quaternion): void {
    const parent = this.parents[bone];
    const above = this.rotationOf(parent);
    turn.copy(above).conjugate().multiply(by).multiply(above);
    if (this.mirrored[parent] === 1) reflect(turn);
    const at = bone * STRIDE + ROTATION;
    storeRotation(normalizeTurn(turn.multiply(loadRotation(own.quaternion, this.local, at))), this.local, at);
    this.changed(bone);
  }

  private beforeMoving(bone: number): void {
    const matrix = this.matrixOf(bone);
    if (bone === 0) throw new FramechartError('BAD_ARGUMENT', 'Bone 0 of a pose is the model, which the game moves.');
    if (this.followers[bone]) motion.copy(matrix).invert();
  }

  private moveFollowers(bone: number, by: Quaternion | undefined): void {
    const followers = this.followers[bone];
    if (!followers || motion.elements[15] === 0) return;
    motion.premultiply(this.matrixOf(bone));
    for (let i = 0; i < followers.length; i++) {
      this.moveAlone(followers[i], this.getWorldPosition(followers[i], point).applyMatrix4(motion));
      if (by) this.rotateAlone(followers[i], by);
    }
  }

  private notFinite(bone: number, values: readonly number[]): FramechartError {
    return new FramechartError('BAD_ARGUMENT', `Bone ${bone} of a pose cannot take (${values}). Pass finite numbers.`);
  }
}
