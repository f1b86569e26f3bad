// Vector arithmetic that allocates nothing, and the one account of what a frame does for V8's sake.
//
// V8 boxes, that is, allocates on the heap, each fraction that passes into or out of a function that it has not inlined.
// three.js's own methods pass many: over 2 KB a frame with every stage on. So code that runs in every frame passes a
// fraction in a field of an object, as `Scalar` does here. That object is made by a class. A literal would share its
// hidden class with every other of the same keys, and once one of those held a string, all would box their numbers.
import type { Matrix4, Quaternion, Vector3 } from 'three';

/** A number on its way into or out of one of these functions. There is one instance, so read it at once. */
export interface Scalar {
  readonly value: number;
}

/** As a literal, this would allocate 4 KB a frame with every stage on. */
const scalar = new (class {
  value = 0;
})();

/** Wraps an argument. It is small enough that V8 always inlines it. */
export function by(value: number): Scalar {
  scalar.value = value;
  return scalar;
}

/** 0 up to 0, 1 from 1 on, and an S curve between. */
export function smoothstep({ value }: Scalar): Scalar {
  const share = Math.max(0, Math.min(1, value));
  scalar.value = share * share * (3 - 2 * share);
  return scalar;
}

/** `a.dot(b)` */
export function dot(a: Vector3, b: Vector3): Scalar {
  scalar.value = a.x * b.x + a.y * b.y + a.z * b.z;
  return scalar;
}

/** `v.length()` */
export function lengthOf({ x, y, z }: Vector3): Scalar {
  scalar.value = Math.sqrt(x * x + y * y + z * z);
  return scalar;
}

/** `a.distanceTo(b)` */
export function distance(a: Vector3, b: Vector3): Scalar {
  scalar.value = Math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
  return scalar;
}

/** `v.multiplyScalar(factor)` */
export function scale(v: Vector3, { value }: Scalar): Vector3 {
  v.x *= value;
  v.y *= value;
  v.z *= value;
  return v;
}

/** `v.addScaledVector(other, factor)` */
export function addScaled(v: Vector3, other: Vector3, { value }: Scalar): Vector3 {
  v.x += other.x * value;
  v.y += other.y * value;
  v.z += other.z * value;
  return v;
}

/** `v.normalize()` */
export function normalize(v: Vector3): Vector3 {
  scalar.value = 1 / (lengthOf(v).value || 1);
  return scale(v, scalar);
}

/** `v.projectOnPlane(normal)`, for a normal of length 1. */
export function flatten(v: Vector3, normal: Vector3): Vector3 {
  scalar.value = -dot(v, normal).value;
  return addScaled(v, normal, scalar);
}

/** `v.transformDirection(matrix)` */
export function transformDirection(v: Vector3, { elements }: Matrix4): Vector3 {
  const { x, y, z } = v;
  v.x = elements[0] * x + elements[4] * y + elements[8] * z;
  v.y = elements[1] * x + elements[5] * y + elements[9] * z;
  v.z = elements[2] * x + elements[6] * y + elements[10] * z;
  return normalize(v);
}

/** `q.normalize()` */
export function normalizeTurn(q: Quaternion): Quaternion {
  const { x, y, z, w } = q;
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  q.x = x / (length || 1);
  q.y = y / (length || 1);
  q.z = z / (length || 1);
  q.w = length === 0 ? 1 : w / length;
  return q;
}

/** `q.setFromAxisAngle(axis, angle)` */
export function turnAbout(q: Quaternion, axis: Vector3, { value }: Scalar): Quaternion {
  const sine = Math.sin(value / 2);
  q.x = axis.x * sine;
  q.y = axis.y * sine;
  q.z = axis.z * sine;
  q.w = Math.cos(value / 2);
  return q;
}

/** `q.setFromUnitVectors(from, to)` */
export function turnBetween(q: Quaternion, from: Vector3, to: Vector3): Quaternion {
  const w = dot(from, to).value + 1;
  // Between opposite directions, any axis will do.
  if (w < 1e-8) return q.setFromUnitVectors(from, to);
  q.x = from.y * to.z - from.z * to.y;
  q.y = from.z * to.x - from.x * to.z;
  q.z = from.x * to.y - from.y * to.x;
  q.w = w;
  return normalizeTurn(q);
}

/** The angle about `axis` from one direction to another, both at right angles to it. */
export function angleAbout({ x, y, z }: Vector3, from: Vector3, to: Vector3): Scalar {
  const sine =
    x * (from.y * to.z - from.z * to.y) + y * (from.z * to.x - from.x * to.z) + z * (from.x * to.y - from.y * to.x);
  scalar.value = Math.atan2(sine, dot(from, to).value);
  return scalar;
}

/** The turn that takes the X, Y and Z axes to these three. It uses `room` to work in. */
export function turnToAxes(q: Quaternion, axes: readonly Vector3[], room: Matrix4): Quaternion {
  for (let i = 0; i < 3; i++) {
    room.elements[4 * i] = axes[i].x;
    room.elements[4 * i + 1] = axes[i].y;
    room.elements[4 * i + 2] = axes[i].z;
  }
  return normalizeTurn(q.setFromRotationMatrix(room));
}
