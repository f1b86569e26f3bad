import type { AnyEventObject } from 'xstate';
import type { Args } from './xstate-internals.js';

/** The event of stay actions and polled guards. A class, so that its number fields are overwritten in place. */
class FrameEvent {
  type = 'frame';
  deltaTime = 0.5;
  timeInState = 0.5;
}

/**
 * All that lasts only while one call from outside (`FSMRun`, `send`...) runs. Calls nest when a hook drives
 * another machine, and there is one of these for each depth, reused, so that a frame allocates nothing.
 */
export class Call {
  /** The machine, or a crowd whose member at `index` is running. */
  subject: object | undefined = undefined;
  index = 0;
  readonly event = new FrameEvent();
  readonly args: Args = { context: {}, event: this.event, self: undefined, system: undefined };
  /** Events that wait for the stay list or the step to end. */
  readonly queue: AnyEventObject[] = [];
  /** How many errors were caught, and the first of them. */
  errors = 0;
  error: unknown = undefined;
  /** Transitions taken at this instant of game time, and the sources of the later ones. */
  transitions = 0;
  cycle: Set<string> | undefined = undefined;
  /** No guard is asked and no event handled: the machine is stopping, or breaking a cycle. */
  halted = false;
  /** `nextState` was written since this frame read it. */
  rewritten = false;
  /** A subscriber is running, not a hook. */
  notifying = false;
  inner: Call | undefined = undefined;
  readonly outer: Call | undefined;

  constructor(outer?: Call) {
    this.outer = outer;
  }

  /** Lets go of the context, so that an owner is not kept alive by the last frame that it ran. */
  forget(): void {
    this.args.context = this.args.self = this.args.system = undefined as never;
  }

  /** Keeps the first error, to throw when the call ends. */
  fail(error: unknown): void {
    if (this.errors++ === 0) this.error = error;
  }
}

/** Its `top` is the innermost running call, or one with no subject. */
export const calls = { top: new Call() };

/** Begins a call. End it with `closeCall` in a `finally`. */
export function openCall(subject: object): Call {
  const outer = calls.top;
  outer.inner ??= new Call(outer);
  const call = outer.inner;
  call.subject = subject;
  call.transitions = 0;
  calls.top = call;
  return call;
}

/** Ends a call, and throws its first error. */
export function closeCall(call: Call): void {
  calls.top = call.outer as Call;
  call.subject = undefined;
  if (call.errors === 0) return;
  const { error } = call;
  // The next call at this depth gets a new one, whatever state the error left this one in.
  calls.top.inner = undefined;
  throw error;
}

/** Hands a user's error to the running call. With none, as under `snapshot.can()`, it is thrown at once. */
export function report(error: unknown): void {
  if (!calls.top.subject) throw error;
  calls.top.fail(error);
}
