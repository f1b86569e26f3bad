import type { ActorLogic, AnyActorRef, AnyActorScope, EventObject, NonReducibleUnknown, Snapshot } from 'xstate';
import { attempt, ENGINE } from '../engine/call.js';
import type { Engine } from '../engine/engine.js';
import { FramechartError, quote } from '../errors.js';
import { type Waiter, Waiters } from '../link/waiters.js';
import { checkOptions, FLAG } from '../options.js';
import type { Restartable } from '../saves/coroutines.js';

/** What a coroutine may yield: nothing, for a frame; seconds of game time; or a condition to wait for. */
// biome-ignore lint/suspicious/noConfusingVoidType: a bare `yield` has this type.
export type Wait = void | null | number | (() => unknown);

/** A generator function for `fromCoroutine`. Each `yield` gives back the length of the frame that it ends in, or the seconds waited. */
export type Coroutine<TOutput, TInput> = (args: {
  input: TInput;
  self: AnyActorRef;
}) => Generator<Wait, TOutput, number>;

const WAKE = 'framechart.wake';
const FINISH = 'framechart.finish';

/** How the XState actors above a coroutine are reached, and how they talk. */
interface Inside {
  id: string;
  _parent?: Inside;
  [ENGINE]?: Engine;
}

/** One run of a generator. */
class Run implements Waiter {
  isDue = false;
  invoked: string | number = '';
  private condition: (() => unknown) | undefined = undefined;
  private waiters: Waiters | undefined = undefined;
  private isOver = false;
  private isRunning = false;

  constructor(
    private readonly generator: Generator<Wait, unknown, number>,
    private readonly scope: AnyActorScope,
  ) {}

  wake({ deltaTime }: { readonly deltaTime: number }): void {
    try {
      if (this.waiters && (!this.condition || this.condition())) this.resume(deltaTime);
    } catch (error) {
      this.finish({ status: 'error', error });
    }
  }

  resume(seconds: number): void {
    try {
      this.isRunning = true;
      const { done, value } = this.generator.next(seconds);
      this.isRunning = false;
      if (this.isOver) this.stop();
      else if (done) this.finish({ status: 'done', output: value });
      else this.wait(value);
    } catch (error) {
      this.isRunning = false;
      this.finish({ status: 'error', error });
    }
  }

  /** Runs what is left of the generator's `finally` blocks. One that stops itself does so at its next `yield`. */
  stop(): void {
    this.isOver = true;
    this.leaveFrames();
    this.scope.system.scheduler.cancel(this.scope.self, WAKE);
    if (this.isRunning || this.generator.return(undefined).done) return;
    throw this.fault('yields in a finally block, where nothing will wake it. Clean up without waiting');
  }

  private wait(wait: Wait): void {
    const { self, system } = this.scope;
    if (typeof wait === 'number' && wait > 0) {
      this.leaveFrames();
      system.scheduler.schedule(self, self, { type: WAKE, seconds: wait } as EventObject, wait * 1000, WAKE);
      return;
    }
    if (typeof wait !== 'function' && (wait ?? 0) !== 0) {
      throw this.fault(
        `yields ${quote(wait)}. Yield nothing, seconds, or a function to wait for; use yield* for another generator`,
      );
    }
    this.condition = typeof wait === 'function' ? wait : undefined;
    this.isDue = false;
    if (!this.waiters) {
      let root = self as unknown as Inside;
      for (; root._parent; root = root._parent) this.invoked = root.id;
      if (!root[ENGINE]) throw this.fault('waits for a frame, and a plain actor has none. Run its chart in a Runner');
      this.waiters = Waiters.join(root[ENGINE], this);
    }
  }

  private leaveFrames(): void {
    this.waiters?.remove(this);
    this.waiters = undefined;
  }

  private finish(outcome: object): void {
    try {
      this.stop();
    } finally {
      this.scope.self.send({ type: FINISH, outcome });
    }
  }

  private fault(problem: string): FramechartError {
    return new FramechartError('BAD_ARGUMENT', `The coroutine ${quote(this.scope.id)} ${problem}.`);
  }
}

const runs = new WeakMap<object, Run>();

/**
 * Makes actor logic, for a state to `invoke`, from a generator function. It runs to its first `yield` on entry.
 * `yield` waits a frame, `yield 0.5` waits game time, and `yield () => ready` waits for a condition. Leaving the state
 * runs its `finally` blocks. What it returns is the `output` of `onDone`.
 *
 * A save cannot hold how far it has got, so a machine cannot be saved while it waits, unless it is `restartable`: safe
 * to run again from its top.
 */
export function fromCoroutine<TOutput, TInput = NonReducibleUnknown>(
  coroutine: Coroutine<TOutput, TInput>,
  options: { restartable?: boolean } = {},
): ActorLogic<Snapshot<TOutput> & { input: TInput }, EventObject, TInput> {
  const refusal = (): FramechartError =>
    new FramechartError(
      'BAD_ARGUMENT',
      'fromCoroutine: pass a generator function, written function* () { ... }, and not an async one.',
    );
  if (typeof coroutine !== 'function' || /^Async/.test(coroutine.constructor.name)) throw refusal();
  checkOptions('fromCoroutine', options, { restartable: FLAG });
  const restartable: Restartable = { canRestart: () => !!options.restartable };
  return {
    ...restartable,
    config: coroutine,
    getInitialSnapshot: (_, input) => ({ status: 'active', output: undefined, error: undefined, input }),
    getPersistedSnapshot: (snapshot) => snapshot,
    restoreSnapshot: (snapshot) => snapshot as never,
    start({ input, status }, scope): void {
      if (status !== 'active') return;
      const generator = coroutine({ input, self: scope.self });
      if (!(Symbol.iterator in Object(generator))) throw refusal();
      const run = new Run(generator, scope);
      runs.set(scope.self, run);
      run.resume(0);
    },
    transition(snapshot, event, { self }) {
      const { type, seconds, outcome } = event as EventObject & { seconds: number; outcome: object };
      if (snapshot.status !== 'active') return snapshot;
      if (type === FINISH) return { ...snapshot, ...outcome };
      if (type === WAKE) runs.get(self)?.resume(seconds);
      if (type !== 'xstate.stop') return snapshot;
      attempt(() => runs.get(self)?.stop());
      return { ...snapshot, status: 'stopped' };
    },
  };
}
