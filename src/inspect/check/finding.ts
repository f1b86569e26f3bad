/** The kinds of fault that `check` finds. */
export type FindingCode =
  | 'UNREACHABLE_STATE'
  | 'DEAD_END'
  | 'HIDDEN_TRANSITION'
  | 'LOST_AFTER'
  | 'ALWAYS_CYCLE'
  | 'MISSING_IMPLEMENTATION'
  | 'BAD_STAY_ACTION'
  | 'UNUSED_PARAMETER'
  | 'IMPOSSIBLE_TRANSITION';

/** One thing that `check` found. It is plain JSON. */
export interface Finding {
  readonly code: FindingCode;
  /** An `error` stops the chart from running. With a `warning` it runs, but probably not as its author meant. */
  readonly severity: 'error' | 'warning';
  /** The machine's id or the layer's name. It is empty for a controller's parameters. */
  readonly chart: string;
  /** The names of the states from the top down to the one at fault, or a parameter's name. Empty for the root. */
  readonly path: readonly string[];
  /** What is wrong, where, and how to fix it. */
  readonly message: string;
}
