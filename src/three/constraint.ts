import type { PoseOutput } from '../animation/stages/layers.js';
import type { ModelNodes } from './model-nodes.js';

/** The stage that runs an animator's constraints. It comes with them, so a game that has none downloads none. */
export interface ConstraintStage extends PoseOutput {
  /** The output that poses the model before the constraints do. */
  next: PoseOutput;
  add(constraint: Constraint): void;
  remove(constraint: Constraint): void;
  /** Takes back what the constraints have done to the model. */
  undo(): void;
  /** The same, for good. */
  release(): void;
}

/** Changes the pose after the clips have made it. `lookAt`, `reach` and `plantFeet` make them. */
export interface Constraint {
  /** From 0, where it does nothing, to 1. It may be changed at any time. */
  weight: number;
  /** @internal `errors` takes what goes wrong in an update, to be thrown when that is over. */
  makeStage(nodes: ModelNodes, next: PoseOutput, errors: unknown[], title: string): ConstraintStage;
}
