/** What went wrong, for programs. The message says it for people. */
export type FramechartErrorCode =
  | 'BAD_ARGUMENT'
  | 'UNSUPPORTED_XSTATE'
  | 'BAD_DELTA_TIME'
  | 'BAD_STAY_ACTION'
  | 'MISSING_IMPLEMENTATION'
  | 'UNKNOWN_STATE'
  | 'DUPLICATE_STATE'
  | 'STATE_IN_USE'
  | 'NOT_STARTED'
  | 'REENTRANT_CALL'
  | 'TRANSITION_CYCLE'
  | 'UNSAVABLE'
  | 'BAD_SAVE'
  | 'BAD_CONTROLLER'
  | 'UNKNOWN_PARAMETER'
  | 'UNKNOWN_LAYER'
  | 'BAD_UNITY_FILE'
  | 'BAD_MODEL_FILE'
  | 'NOT_HUMANOID'
  | 'LIMIT_EXCEEDED';

/** Every error that framechart itself raises. Errors from your own hooks and guards pass through unchanged. */
export class FramechartError extends Error {
  override readonly name = 'FramechartError';
  readonly code: FramechartErrorCode;

  constructor(code: FramechartErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/** A value as an error message shows it. */
export function quote(value: unknown): string {
  if (typeof value === 'string') return `"${value}"`;
  return Object(value) === value ? `a value of type ${typeof value}` : String(value);
}

/** The error for a name that is not among the valid ones. `where` is a sentence's start, naming machine and state. */
export function unknownState(where: string, name: unknown, valid: Iterable<unknown>): FramechartError {
  const names = [...valid].map(quote).join(', ');
  const fix = names ? `Use one of ${names}` : 'Add it first';
  return new FramechartError('UNKNOWN_STATE', `${where}: there is no state ${quote(name)}. ${fix}.`);
}

/** Whether a frame may take this many seconds. */
export function isDeltaTime(deltaTime: unknown): boolean {
  return typeof deltaTime === 'number' && deltaTime >= 0 && deltaTime <= 600;
}

/** The error for a frame length that `isDeltaTime` rejects. */
export function badDeltaTime(where: string, deltaTime: unknown): FramechartError {
  return new FramechartError(
    'BAD_DELTA_TIME',
    `${where}: deltaTime is ${quote(deltaTime)}. Pass seconds, as a number from 0 to 600.`,
  );
}

/** The error for a call that a machine's own hook or guard may not make. */
export function reentrantCall(where: string, method: string): FramechartError {
  return new FramechartError(
    'REENTRANT_CALL',
    `${where}: ${method}() was called from one of its own hooks or guards. Call it between frames.`,
  );
}

/** The most transitions that may follow from one another at one instant of game time. */
export const MAX_TRANSITIONS = 1000;

/** The most events that a machine's waiting events may send it in turn. */
export const MAX_FAN_OUT = 100_000;

/** The error for passing `MAX_TRANSITIONS`. */
export function transitionCycle(where: string, states: Iterable<unknown>): FramechartError {
  return new FramechartError(
    'TRANSITION_CYCLE',
    `${where}: more than 1,000 transitions at one instant, in a cycle through ${[...states].map(quote).join(', ')}. ` +
      'Break the loop with a guard or a delay.',
  );
}

/** Warns of a call that a stopped machine ignores. A game may well make it, so it is no error. */
export function warnStopped(where: string, what: string): void {
  console.warn(`framechart: ${where} has stopped, so ${what} does nothing. Make a new machine.`);
}
