import type { Pose } from './pose.js';

/**
 * Changes the pose after the clips have made it. `lookAt`, `aim`, `reach` and `plantFeet` make them, and any object with
 * an `apply` is one. Each method is given the pose of the animator that calls it, for a constraint that serves several.
 */
export interface Constraint {
  /** The constraints that come with framechart have one. Yours may too, and it is yours to apply. */
  weight?: number | string;
  /**
   * Is called for each pose, with the seconds since the last. If it throws, what it did is taken back. The time is 0
   * for `update(0)`, `restore` and `replace`.
   */
  apply(pose: Pose, deltaTime: number): void;
  /** Is called when it is added, and after `replace`. It throws to refuse a model that it does not fit. */
  fit?(pose: Pose): void;
  /** What it carries from one update to the next, as plain JSON, for the animator's save. */
  save?(pose: Pose): unknown;
  /**
   * Returns to what `save` gave. It is given a copy, by `restore` and `replace`, and may be called more than once.
   */
  restore?(saved: unknown, pose: Pose): void;
  /** Forgets its past. It is called when it is added, and for a save that holds nothing of it. */
  reset?(pose?: Pose): void;
}
