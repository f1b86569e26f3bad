import type { AnyActorRef, AnyEventObject, MachineContext } from 'xstate';
import type { Args } from '../xstate/internals.js';

/** The one key under which a public object, an actor or an action's arguments keep their engine. */
export const ENGINE: unique symbol = /* @__PURE__ */ Symbol.for('framechart.engine');

/** What a hook's arguments need of the machine that runs it. */
export interface Hooked {
  /** The call that is running its hooks, if any. */
  call: Call | undefined;
  /** What its actions get as `self`. Asking can make the actor. */
  self(): AnyActorRef | undefined;
  /** Seconds since the state in a slot was entered. */
  timeIn(slot: number): number;
}

/** What a call is made on: a machine, or a crowd. */
export interface Subject {
  call: Call | undefined;
  /** The machine whose turn it is. */
  current(): Hooked | undefined;
}

/** An event that waits its turn, and how many transitions in a row have led to it. */
export interface Waiting {
  readonly event: AnyEventObject;
  readonly chain: number;
}

/** What an action is given. Few read `self`, so there need be no actor until one does. */
export class ActionArgs implements Args {
  declare readonly context: MachineContext;
  declare readonly event: AnyEventObject;
  declare readonly [ENGINE]: Hooked;

  constructor(engine: Hooked, context: MachineContext, event: AnyEventObject) {
    this.context = context;
    this.event = event;
    this[ENGINE] = engine;
  }

  get self(): AnyActorRef | undefined {
    return this[ENGINE].self();
  }

  get system(): unknown {
    return this.self?.system;
  }
}

/** The event of stay actions and polled guards. A class, so that its number field is overwritten in place. */
class FrameEvent {
  type = 'frame';
  deltaTime = 0.5;
  /** Few hooks read it, so it is worked out only for those that do. It is an own property, so that copies have it. */
  declare readonly timeInState: number;
  readonly #call: Call;

  static readonly #timeInState: PropertyDescriptor = {
    enumerable: true,
    get(this: FrameEvent): number {
      const call = this.#call;
      return call.subject?.current()?.timeIn(call.slot) ?? 0;
    },
  };

  constructor(call: Call) {
    this.#call = call;
    Object.defineProperty(this, 'timeInState', FrameEvent.#timeInState);
  }
}

/** What stay actions and polled guards are given. */
class FrameArgs implements Args {
  context = undefined as unknown as MachineContext;
  readonly event: FrameEvent;
  readonly #call: Call;

  constructor(call: Call) {
    this.event = call.event;
    this.#call = call;
  }

  get [ENGINE](): Hooked | undefined {
    return this.#call.subject?.current();
  }

  get self(): AnyActorRef | undefined {
    return this[ENGINE]?.self();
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
  subject: Subject | undefined = undefined;
  /** Offset of the entry time of the state whose stay action or guard is running. */
  slot = 0;
  readonly event = new FrameEvent(this);
  readonly args: Args = new FrameArgs(this);
  /** `event.deltaTime` as the caller passed it. Handing on that field's number would allocate a box for it. */
  boxedDeltaTime: unknown = undefined;
  /** Events that wait for the stay list or the step to end, and how many of them have been handled. */
  readonly queue: Waiting[] = [];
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
  readonly outer: Call | undefined;
  readonly depth: number;

  constructor(outer?: Call) {
    this.outer = outer;
    this.depth = outer ? outer.depth + 1 : 0;
  }

  /** Keeps the first error, to throw when the call ends. */
  fail(error: unknown): void {
    if (this.errors++ === 0) this.error = error;
  }
}

/** Its `top` is the innermost running call, or one with no subject. */
export const calls = { top: /* @__PURE__ */ new Call() };

/** Begins a call. Catch whatever it runs, and end it with `closeCall`. */
export function openCall(subject: Subject): Call {
  const outer = calls.top;
  outer.inner ??= new Call(outer);
  const call = outer.inner;
  call.subject = subject;
  subject.call = call;
  calls.top = call;
  return call;
}

/** Ends a call, and throws its first error. */
export function closeCall(call: Call): void {
  if (call.errors > 0) abandon(call);
  calls.top = call.outer as Call;
  (call.subject as Subject).call = undefined;
  // An owner must not be kept alive by the last frame that it ran.
  call.subject = call.args.context = undefined as never;
}

function abandon(call: Call): never {
  // When the stack overflows, the calls inside this one may have had no room to close.
  for (let open: Call | undefined = call; open?.subject; open = open.inner) open.subject.call = undefined;
  calls.top = call.outer as Call;
  // The next call at this depth gets a new one, whatever state the error left this one in.
  calls.top.inner = undefined;
  throw call.error;
}

/** Hands a user's error to the running call. With none, it is thrown at once. */
export function report(error: unknown): void {
  if (!calls.top.subject) throw error;
  calls.top.fail(error);
}

/** Runs a user's function, and reports what it throws. */
export function attempt<T>(run: () => T): T | undefined {
  try {
    return run();
  } catch (error) {
    report(error);
    return undefined;
  }
}
