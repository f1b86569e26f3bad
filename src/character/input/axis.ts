/** How a pair of keys becomes a smooth value, in the terms of Unity's Input Manager. */
export interface AxisSettings {
  /** Units a second toward a held key. */
  readonly sensitivity: number;
  /** Units a second back to 0. */
  readonly gravity: number;
  /** Whether reversing starts again from 0. */
  readonly snap: boolean;
}

/** Unity's Horizontal and Vertical. */
export const MOVE_AXIS: AxisSettings = { sensitivity: 3, gravity: 3, snap: true };

/** Unity's Jump. */
export const JUMP_AXIS: AxisSettings = { sensitivity: 1000, gravity: 1000, snap: false };

/** The value of an axis after its keys have pointed at `target` (-1, 0 or 1) for `deltaTime` seconds. */
export function stepAxis(value: number, target: number, deltaTime: number, settings: AxisSettings): number {
  const from = settings.snap && value * target < 0 ? 0 : value;
  const reach = (target === 0 ? settings.gravity : settings.sensitivity) * deltaTime;
  // Twenty steps of 3/60 fall short of 1 by a rounding error.
  return Math.abs(target - from) <= reach + 1e-9 ? target : from + Math.sign(target - from) * reach;
}
