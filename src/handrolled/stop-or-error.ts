import { warnStopped } from '../runtime/errors.js';

/** What a hand-rolled machine has met that is out of the ordinary. Most never make one. */
export class StopOrError {
  /** `stop()` has been called, and has taken effect. */
  stopping = false;
  stopped = false;
  private failure: [unknown] | undefined = undefined;
  private hasWarned = false;

  /** Keeps the first error, to throw when the call ends. */
  fail(error: unknown): void {
    this.failure ??= [error];
  }

  /** Throws that error, if there is one. */
  raise(): void {
    const { failure } = this;
    this.failure = undefined;
    if (failure) throw failure[0];
  }

  /** Runs the last exit hook and stops, if that has been asked for. */
  settle(exit: () => void): void {
    if (!this.stopping || this.stopped) return;
    try {
      exit();
    } catch (error) {
      this.fail(error);
    }
    this.stopped = true;
  }

  /** Warns of the first call that a stopped machine ignores. */
  ignore(where: string, what: string): void {
    if (!this.stopped || this.hasWarned) return;
    this.hasWarned = true;
    warnStopped(where, what);
  }
}
