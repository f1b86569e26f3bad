// Unity is left-handed. It mirrors X on importing FBX or glTF, so mirroring X again gives the model's own space.

/** How the numbers of one kind of Unity curve become those of a three.js track. */
export interface TrackValues {
  type: 'number' | 'vector' | 'quaternion';
  /** The components of Unity's value, or '' for a single number. */
  axes: string;
  convert(values: number[]): number[];
  /** How far a straight line between two keys may stray from the curve. For rotations, in radians. */
  tolerance: number;
  /** The most that one of Unity's numbers may change between two keys. */
  stride?: number;
}

/** In metres. */
export const POSITION: TrackValues = {
  type: 'vector',
  axes: 'xyz',
  convert: ([x, y, z]) => [-x, y, z],
  tolerance: 1e-4,
};

/** The same in both spaces. */
export const SCALE: TrackValues = { type: 'vector', axes: 'xyz', convert: (values) => values, tolerance: 5e-4 };

/** From 0 to 100 in Unity, and from 0 to 1 in three.js. */
export const BLEND_SHAPE: TrackValues = {
  type: 'number',
  axes: '',
  convert: ([weight]) => [weight / 100],
  tolerance: 1e-3,
};

/** Unity eases each of the four numbers alone, and normalises the result. */
export const QUATERNION: TrackValues = {
  type: 'quaternion',
  axes: 'xyzw',
  convert: ([x, y, z, w]) => {
    const length = Math.hypot(x, y, z, w);
    return length > 0 ? [x / length, -y / length, -z / length, w / length] : [0, 0, 0, 1];
  },
  tolerance: 1e-3,
};

/** By `m_RotationOrder`: the axes, in the order in which they are turned about. */
const ORDERS = ['xyz', 'xzy', 'yzx', 'yxz', 'zxy', 'zyx'];

/** Degrees about each axis, which Unity eases as angles. Undefined for an order that it does not have. */
export function eulerValues(order: number): TrackValues | undefined {
  const axes = (ORDERS[order] as string | undefined)?.split('').map((axis) => 'xyz'.indexOf(axis));
  if (!axes) return undefined;
  const convert = (degrees: number[]): number[] => {
    let turn = [0, 0, 0, 1];
    for (const axis of axes) {
      const half = (degrees[axis] * Math.PI) / 360;
      const [sin, cos] = [Math.sin(half), Math.cos(half)];
      const [next, last] = [(axis + 1) % 3, (axis + 2) % 3];
      const before = turn;
      turn = [0, 0, 0, cos * before[3] - sin * before[axis]];
      turn[axis] = cos * before[axis] + sin * before[3];
      turn[next] = cos * before[next] - sin * before[last];
      turn[last] = cos * before[last] + sin * before[next];
    }
    return QUATERNION.convert(turn);
  };
  // Quaternions take the short way round, and cannot tell a whole turn from none.
  return { ...QUATERNION, axes: 'xyz', convert, stride: 90 };
}
