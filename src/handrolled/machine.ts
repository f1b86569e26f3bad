import { placeOf, type StateMachineOptions } from '../classic/rules.js';
import { badDeltaTime, isDeltaTime, reentrantCall } from '../runtime/errors.js';
import { coarsePart } from '../runtime/time/clock.js';

/** What both hand-rolled machines do around their hooks: keep time, hold errors back, and stop. */
export abstract class HandrolledMachine<TCurrent> {
  protected id: TCurrent;
  protected running = true;
  protected busy = false;
  protected stopping = false;
  private failure: [unknown] | undefined = undefined;
  private coarse = 0;
  private fine = 0;
  private readonly title: string;

  protected constructor(title: string, id: TCurrent, options: StateMachineOptions) {
    this.id = id;
    this.title = options.name ?? title;
  }

  /** The current state's id. */
  get curState(): TCurrent {
    return this.id;
  }

  /** Seconds since the current state was entered. */
  get timeInState(): number {
    return this.coarse + this.fine;
  }

  /** Runs the current state's `OnExit` and stops. From a hook, it waits for the step to end. */
  stop(): void {
    this.stopping = true;
    if (this.busy) return;
    this.busy = true;
    this.end();
  }

  protected abstract exit(): void;

  protected where(): string {
    return placeOf(this.title, this.id);
  }

  protected begin(method: string, deltaTime: number): void {
    if (!isDeltaTime(deltaTime)) throw badDeltaTime(this.where(), deltaTime);
    if (this.busy) throw reentrantCall(this.where(), method);
    this.busy = true;
  }

  /** Ends a call, and throws its first error. */
  protected end(): void {
    this.settle();
    this.busy = false;
    const { failure } = this;
    if (!failure) return;
    this.failure = undefined;
    throw failure[0];
  }

  /** Does what a hook asked for and had to wait. */
  protected settle(): void {
    if (!this.stopping || !this.running) return;
    this.attempt(() => this.exit());
    this.running = false;
  }

  protected fail(error: unknown): void {
    this.failure ??= [error];
  }

  protected attempt(hook: () => void): void {
    try {
      hook();
    } catch (error) {
      this.fail(error);
    }
  }

  protected tick(deltaTime: number): void {
    const part = coarsePart(deltaTime);
    this.coarse += part;
    this.fine += deltaTime - part;
  }

  protected become(id: TCurrent): void {
    this.id = id;
    this.coarse = this.fine = 0;
  }
}
