import type { AnyActorRef, AnyEventObject } from 'xstate';
import type { Args } from '../xstate/internals.js';

/** The event of stay actions and polled guards. A class, so that its number fields are overwritten in place. */
class FrameEvent {
  type = 'frame';
  deltaTime = 0.5;
  timeInState = 0.5;
}

/** What stay actions and polled guards are given. Few read `self`, so the actor is not visited until one does. */
class FrameArgs implements Args {
  context = undefined as unknown as Args['context'];
  readonly event: FrameEvent;
  readonly #call: Call;

  constructor(call: Call) {
    this.event = call.event;
    this.#call = call;
  }

  get self(): AnyActorRef | undefined {
    return (this.#call.subject as { live?: AnyActorRef } | undefined)?.live;
  }

  get system(): unknown {
    return this.self?.system;
  }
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
  readonly args: Args = new FrameArgs(this);
  /** Events that wait for the stay list or the step to end. */
  readonly queue: AnyEventObject[] = [];
  /** How many errors were caught, and the first of them. */
  errors = 0;
  error: unknown = undefined;
  /** Transitions taken at this instant of game time, and the targets of the later ones. */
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
  // An owner must not be kept alive by the last frame that it ran.
  call.subject = call.args.context = undefined as never;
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
