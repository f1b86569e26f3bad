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
export interface CallTarget {
  /** The depth of the call that is running on it, or 0. Storing a number costs less than storing the call. */
  depth: number;
  current(): Hooked | undefined;
}

/** An event that waits its turn, and how many transitions in a row have led to it. */
export type Waiting = readonly [event: AnyEventObject, chain: number];

/** What guards and actions are given. Few read `self`, so there need be no actor until one does. */
export class ActionArgs implements Args {
  readonly [ENGINE]: CallTarget;

  constructor(
    target: CallTarget,
    public context: MachineContext,
    readonly event: AnyEventObject,
  ) {
    this[ENGINE] = target;
  }

  get self(): AnyActorRef | undefined {
    return this[ENGINE].current()?.self();
  }

  get system(): unknown {
    return this.self?.system;
  }
}

const ownGetter = (key: string | symbol): PropertyDescriptor => ({
  ...Object.getOwnPropertyDescriptor(ActionArgs.prototype, key),
  enumerable: true,
});

const LISTS_GETTERS: ProxyHandler<Args> = {
  ownKeys: (args) => [...Reflect.ownKeys(args), 'self', 'system'],
  getOwnPropertyDescriptor: (args, key) =>
    key === 'self' || key === 'system' ? ownGetter(key) : Reflect.getOwnPropertyDescriptor(args, key),
};

/**
 * Arguments as a user's action sees them: `{ ...args }` has `self` and `system` too. Giving each new object those getters
 * as its own would take longer than all the rest of a switch.
 */
export function spreadable(args: Args): Args {
  return new Proxy(args, LISTS_GETTERS);
}

/** The event of stay actions and polled guards. A class, so that its number field is overwritten in place. */
class FrameEvent {
  declare readonly type: string;
  declare deltaTime: number;

  constructor(call: Call) {
    // Few hooks read these, so they are worked out only for those that do. They are its own, so that copies have them.
    Object.defineProperty(this, 'type', { enumerable: true, get: type });
    this.deltaTime = 0;
    Object.defineProperty(this, ENGINE, { value: call });
    Object.defineProperty(this, 'timeInState', { enumerable: true, get: timeInState });
  }
}

function type(this: { [ENGINE]: Call }): string {
  return this[ENGINE].isInterrupt ? 'interrupt' : (this[ENGINE].requested ?? 'frame');
}

function timeInState(this: { [ENGINE]: Call }): number {
  return this[ENGINE].current()?.timeIn(this[ENGINE].slot) ?? 0;
}

/**
 * All that lasts only while one call from outside (`FSMRun`, `send`...) runs. Calls nest when a hook drives
 * another machine, and there is one of these for each depth, reused, so that a frame allocates nothing.
 */
export class Call {
  target: CallTarget | undefined = undefined;
  /** The slot of the state whose stay action or guard is running. */
  slot = 0;
  /** What is being polled, if it is not `frame`. */
  isInterrupt = false;
  requested: string | undefined = undefined;
  readonly event = new FrameEvent(this);
  /** What stay actions and polled guards are given. */
  readonly args: ActionArgs = Object.defineProperties(new ActionArgs(this as never, undefined as never, this.event), {
    self: ownGetter('self'),
    system: ownGetter('system'),
  });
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

  current(): Hooked | undefined {
    return this.target === undefined ? undefined : this.target.current();
  }

  /** Keeps the first error, to throw when the call ends. */
  fail(error: unknown): void {
    if (this.errors++ === 0) this.error = error;
  }
}

/** The running calls are those from 1 to `depth`. */
export const calls = { depth: 0, stack: [/* @__PURE__ */ new Call()] };

/** Begins a call. Catch whatever it runs, and end it with `closeCall`. */
export function openCall(target: CallTarget): Call {
  const { stack } = calls;
  const depth = calls.depth + 1;
  if (depth === stack.length) stack.push(new Call());
  const call = stack[depth];
  call.target = target;
  target.depth = calls.depth = depth;
  return call;
}

/** Ends a call, and throws its first error. */
export function closeCall(call: Call, target: CallTarget): void {
  calls.depth = target.depth - 1;
  target.depth = 0;
  // An owner must not be kept alive by the last frame that it ran.
  call.target = call.args.context = undefined as never;
  if (call.errors > 0) abandon(call);
}

/** Drops a call that an error may have left in any state, and those inside it, which may have had no stack to close. */
function abandon({ error }: Call): never {
  for (const { target } of calls.stack.splice(calls.depth + 1)) if (target) target.depth = 0;
  throw error;
}

/** Hands a user's error to the running call. With none, it is thrown at once. */
export function report(error: unknown): undefined {
  if (calls.depth === 0) throw error;
  calls.stack[calls.depth].fail(error);
}

/** Runs a user's function, and reports what it throws. */
export function attempt<T>(run: () => T): T | undefined {
  try {
    return run();
  } catch (error) {
    return report(error);
  }
}
