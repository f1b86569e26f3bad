import type { AnyActorRef, AnyEventObject, MachineContext } from 'xstate';
import type { Args } from '../xstate/internals.js';

/** The one key under which a public object, an actor or an action's arguments keep their engine. */
export const ENGINE: unique symbol = /* @__PURE__ */ Symbol.for('framechart.engine');

/** What a hook's arguments need of the machine that runs it. */
export interface Hooked {
  /** What its actions get as `self`. Asking can make the actor. */
  self(): AnyActorRef | undefined;
  /** Seconds since the state in a slot was entered. */
  timeIn(slot: number): number;
}

/** What a call is made on: a machine, or a crowd. `current` is the machine whose turn it is. */
export interface Subject {
  call: Call | undefined;
  current(): Hooked | undefined;
}

/** An event that waits its turn, and how many transitions in a row have led to it. */
export type Waiting = readonly [event: AnyEventObject, chain: number];

/** What an action is given. Few read `self`, so there need be no actor until one does. */
export class ActionArgs implements Args {
  declare context: MachineContext;
  declare readonly event: AnyEventObject;
  declare readonly [ENGINE]: Subject;

  constructor(subject: Subject, context: MachineContext, event: AnyEventObject) {
    this.context = context;
    this.event = event;
    this[ENGINE] = subject;
  }

  get self(): AnyActorRef | undefined {
    return this[ENGINE].current()?.self();
  }

  get system(): unknown {
    return this.self?.system;
  }
}

/** The event of stay actions and polled guards. A class, so that its number field is overwritten in place. */
class FrameEvent {
  type = 'frame';
  deltaTime = 0.5;

  constructor(call: Call) {
    // Few hooks read it, so it is worked out only for those that do. It is an own property, so that copies have it.
    Object.defineProperty(this, ENGINE, { value: call });
    Object.defineProperty(this, 'timeInState', { enumerable: true, get: timeInState });
  }
}

function timeInState(this: { [ENGINE]: Call }): number {
  return this[ENGINE].current()?.timeIn(this[ENGINE].slot) ?? 0;
}

/**
 * All that lasts only while one call from outside (`FSMRun`, `send`...) runs. Calls nest when a hook drives
 * another machine, and there is one of these for each depth, reused, so that a frame allocates nothing.
 */
export class Call {
  subject: Subject | undefined = undefined;
  /** Offset of the entry time of the state whose stay action or guard is running. */
  slot = 0;
  readonly event = new FrameEvent(this);
  /** What stay actions and polled guards are given. */
  readonly args: ActionArgs = new ActionArgs(this as never, undefined as never, this.event);
  /** `event.deltaTime` as the caller passed it. Handing on that field's number would allocate a box for it. */
  boxedDeltaTime: unknown = undefined;
  /** Events that wait for the stay list or the step to end, and how many of them have been handled. */
  queue: Waiting[] | undefined = undefined;
  handled = 0;
  /** Events that the running macrostep has raised. */
  raised: Waiting[] | undefined = undefined;
  /** At the start, XState holds actions back until the first stable state. So does a replay, here. */
  held: (() => void)[] | undefined = undefined;
  /** How many errors were caught, and the first of them. */
  errors = 0;
  error: unknown = undefined;
  /** Transitions in the running chain of cause and effect, and the targets of the later ones. */
  chain = 0;
  cycle: Set<string> | undefined = undefined;
  /** No guard is asked and no event handled: the machine is stopping, or breaking a cycle. */
  halted = false;
  /** A subscriber is running, not a hook. */
  notifying = false;
  inner: Call | undefined = undefined;

  constructor(
    readonly outer: Call | undefined,
    readonly depth: number,
  ) {}

  current(): Hooked | undefined {
    return this.subject === undefined ? undefined : this.subject.current();
  }

  /** Keeps the first error, to throw when the call ends. */
  fail(error: unknown): void {
    if (this.errors++ === 0) this.error = error;
  }

  /** Begins a call inside this one. Catch whatever it runs, and `close` it. */
  open(subject: Subject): Call {
    if (this.inner === undefined) this.inner = new Call(this, this.depth + 1);
    const call = this.inner;
    call.subject = subject;
    calls.top = subject.call = call;
    return call;
  }

  /** Ends the call, and throws its first error. */
  close(subject: Subject): void {
    calls.top = this.outer as Call;
    if (this.errors > 0) this.abandon();
    // An owner must not be kept alive by the last frame that it ran.
    subject.call = this.subject = this.args.context = undefined as never;
  }

  private abandon(): never {
    // When the stack overflows, the calls inside this one may have had no room to close.
    for (let open: Call | undefined = this; open?.subject; open = open.inner) open.subject.call = undefined;
    // The next call at this depth gets a new one, whatever state the error left this one in.
    calls.top.inner = undefined;
    throw this.error;
  }
}

/** Its `top` is the innermost running call, or one with no subject. */
export const calls: { top: Call } = { top: /* @__PURE__ */ new Call(undefined, 0) };

/** Hands a user's error to the running call. With none, it is thrown at once. */
export function report(error: unknown): undefined {
  if (!calls.top.subject) throw error;
  calls.top.fail(error);
}

/** Runs a user's function, and reports what it throws. */
export function attempt<T>(run: () => T): T | undefined {
  try {
    return run();
  } catch (error) {
    return report(error);
  }
}
