/** The kinds of fault that `check` finds. */
export type FindingCode =
  | 'UNREACHABLE_STATE'
  | 'DEAD_END'
  | 'HIDDEN_TRANSITION'
  | 'LOST_AFTER'
  | 'UNSAFE_HISTORY'
  | 'ALWAYS_CYCLE'
  | 'MISSING_IMPLEMENTATION'
  | 'BAD_STAY_ACTION'
  | 'MISSPELT_NAME'
  | 'MISSING_CLIP_EVENT'
  | 'UNKNOWN_CLIP'
  | 'UNKNOWN_LAYER'
  | 'UNKNOWN_PARAMETER'
  | 'UNUSED_PARAMETER'
  | 'IMPOSSIBLE_TRANSITION';

/** One thing that `check` found. It is plain JSON. */
export interface Finding {
  readonly code: FindingCode;
  /**
   * An `error` stops the chart from running. With a `warning` it runs, but probably not as its author meant.
   * An `info` is no fault if the game does its part, such as calling `play()`: a chart with only these passes.
   */
  readonly severity: 'error' | 'warning' | 'info';
  /** The machine's id or the layer's name. It is empty for a controller's parameters and clips. */
  readonly chart: string;
  /** The names of the states from the top down to the one at fault, or a parameter's or clip's name. Empty for the root. */
  readonly path: readonly string[];
  /** What is wrong, where, and how to fix it. */
  readonly message: string;
}

/** Records a finding about a state, or whatever else `TPlace` is. The caller's text has no location: it is added. */
export type Report<TPlace> = (code: FindingCode, severity: Finding['severity'], place: TPlace, text: string) => void;

/** The tag that marks a state with no way out as meant. */
export const TERMINAL_TAG = 'terminal';
