import type { Call } from '../engine/call.js';
import type { Engine } from '../engine/engine.js';
import type { FrameWaiter } from '../engine/extras.js';
import { FramechartError, quote } from '../errors.js';

/** What a coroutine may yield: nothing, for a frame; seconds of game time; or a condition to wait for. */
// biome-ignore lint/suspicious/noConfusingVoidType: a bare `yield` has this type.
export type Wait = void | null | number | (() => unknown);

/** What runs a coroutine: an XState actor, or a `CoState`. */
export interface CoroutineOwner {
  readonly name: string;
  /** The machine whose frames it waits for. A plain XState actor has none. */
  readonly engine: Engine | undefined;
  /** Asks a condition as a guard of its state would be asked, so that `clipPast` goes by that state's clip. */
  ask(call: Call, condition: () => unknown): unknown;
  /** Has `resume` called after some seconds, unless `cancelTimer` comes first. */
  setTimer(seconds: number): void;
  cancelTimer(): void;
  finish(outcome: { status: 'done'; output: unknown } | { status: 'error'; error: unknown }): void;
}

/** Starts a generator function. Anything else is refused. */
export function generatorOf(who: string, start: () => unknown): Generator<Wait, unknown, number> {
  const generator = start();
  if (Symbol.iterator in Object(generator)) return generator as never;
  throw notAGenerator(who);
}

/** The error for a coroutine that is not a generator function. */
export function notAGenerator(who: string): FramechartError {
  const fix = 'pass a generator function, written function* () { ... }, and not an async one.';
  return new FramechartError('BAD_ARGUMENT', `${who}: ${fix}`);
}

/** What keeps a machine from being saved while a coroutine waits. */
export function waitingCoroutine(name: string): string {
  return (
    `the coroutine ${quote(name)} is waiting, and a restore would run it again from its top. ` +
    'If that is safe, give it { restartable: true }. If not, save when it has ended, or write it as states'
  );
}

/** One run of a generator, on game time. */
export class CoroutineRun implements FrameWaiter {
  isOver = false;
  private condition: (() => unknown) | undefined = undefined;
  private isWaitingForFrames = false;
  private isRunning = false;

  constructor(
    private readonly generator: Generator<Wait, unknown, number>,
    private readonly owner: CoroutineOwner,
  ) {}

  wake(call: Call): void {
    if (!this.isWaitingForFrames) return;
    try {
      if (!this.condition || this.owner.ask(call, this.condition)) this.resume(call.event.deltaTime);
    } catch (error) {
      this.finish({ status: 'error', error });
    }
  }

  /** Runs to the next `yield`. The last one gives back `seconds`. */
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
    this.waitForFrames(false);
    this.owner.cancelTimer();
    if (this.isRunning || this.generator.return(undefined).done) return;
    throw this.fault('yields in a finally block, where nothing will wake it. Clean up without waiting');
  }

  private wait(wait: Wait): void {
    const isTimed = typeof wait === 'number' && wait > 0;
    if (!isTimed && typeof wait !== 'function' && (wait ?? 0) !== 0) {
      throw this.fault(
        `yields ${quote(wait)}. Yield nothing, seconds, or a function to wait for; use yield* for another generator`,
      );
    }
    this.condition = typeof wait === 'function' ? wait : undefined;
    this.waitForFrames(!isTimed);
    if (isTimed) this.owner.setTimer(wait);
  }

  private waitForFrames(waits: boolean): void {
    if (waits === this.isWaitingForFrames) return;
    const { engine } = this.owner;
    if (!engine) throw this.fault('waits for a frame, and a plain actor has none. Run its chart in a Runner');
    const extras = engine.needExtras();
    extras.coroutines = waits
      ? [...extras.coroutines, this]
      : extras.coroutines.toSpliced(extras.coroutines.indexOf(this), 1);
    this.isWaitingForFrames = waits;
    engine.markDirty();
  }

  private finish(outcome: Parameters<CoroutineOwner['finish']>[0]): void {
    try {
      this.stop();
    } finally {
      this.owner.finish(outcome);
    }
  }

  private fault(problem: string): FramechartError {
    return new FramechartError('BAD_ARGUMENT', `The coroutine ${quote(this.owner.name)} ${problem}.`);
  }
}
