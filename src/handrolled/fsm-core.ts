import { checkId, checkState, FSM_RULES, type FSMOptions, machineAt, stateInUse } from '../classic/rules.js';
import type { StateBase, StateId } from '../classic/state-base.js';
import { badDeltaTime, isDeltaTime, reentrantCall, unknownState } from '../runtime/errors.js';
import { checkOptions } from '../runtime/options.js';
import { coarsePart } from '../runtime/time/seconds.js';
import { StopOrError } from './stop-or-error.js';

/** The inside of the hand-rolled `FSM`: a map of states and two ids. */
export class FsmCore<TOwner> {
  private state: StateBase<TOwner> | undefined = undefined;
  private next: StateId | null = 0;
  /** A call is running. It is cleared in a `finally`, since a long chain of machines can overflow the stack anywhere. */
  private busy = false;
  private inside: boolean;
  private stopOrError: StopOrError | undefined = undefined;
  /** The time in state. See seconds.ts. */
  private coarse = 0;
  private fine = 0;
  private id: StateId;
  private args: unknown[] | undefined = undefined;
  private readonly states = new Map<StateId, StateBase<TOwner>>();
  private readonly title: string;

  constructor(initialId: StateId, options: FSMOptions) {
    checkOptions('FSM', options, FSM_RULES);
    this.id = initialId;
    this.title = options.name ?? 'FSM';
    this.inside = !options.enterInitial;
    checkId(() => this.where(), initialId);
  }

  get curState(): StateId {
    return this.id;
  }

  get timeInState(): number {
    return this.coarse + this.fine;
  }

  get nextState(): StateId | null {
    return this.next;
  }

  set nextState(id: StateId | null) {
    if (id !== 0 && id !== null) this.stopOrError?.ignore(this.where(), 'nextState');
    this.next = id;
    this.args = undefined;
  }

  request(id: StateId, ...args: unknown[]): void {
    this.nextState = id;
    this.args = args;
  }

  AddState(id: StateId, state: StateBase<TOwner>): void {
    checkState(() => this.where(), id, state, 'OnStay');
    if (!this.states.has(id)) this.states.set(id, state);
    this.state = this.states.get(this.id);
  }

  RemoveState(id: StateId): void {
    if (id === this.id && this.state) throw stateInUse(this.where());
    this.states.delete(id);
  }

  GetState(id: StateId): StateBase<TOwner> | null {
    return this.states.get(id) ?? null;
  }

  FSMRun(deltaTime: number): void {
    if (!isDeltaTime(deltaTime)) throw badDeltaTime(this.where(), deltaTime);
    if (this.busy === true) throw reentrantCall(this.where(), 'FSMRun');
    this.busy = true;
    try {
      if ((this.stopOrError === undefined && this.inside === true && this.state !== undefined) || this.prepare()) {
        try {
          (this.state as StateBase<TOwner>).OnStay(deltaTime);
        } catch (error) {
          this.needStopOrError().fail(error);
        }
        if (this.stopOrError === undefined || !this.stopOrError.stopping) {
          const part = coarsePart(deltaTime);
          this.coarse += part;
          this.fine += deltaTime - part;
          const next = this.next;
          if (next !== 0 && next !== null && next !== this.id) this.switchTo(next);
        }
      }
      if (this.stopOrError !== undefined) this.end(this.stopOrError);
    } finally {
      this.busy = false;
    }
  }

  stop(): void {
    const stopOrError = this.needStopOrError();
    stopOrError.stopping = true;
    if (this.busy) return;
    this.busy = true;
    try {
      this.end(stopOrError);
    } finally {
      this.busy = false;
    }
  }

  private where(): string {
    return machineAt(this.title, this.id);
  }

  private needStopOrError(): StopOrError {
    this.stopOrError ??= new StopOrError();
    return this.stopOrError;
  }

  private end(stopOrError: StopOrError): void {
    if (stopOrError.stopping) this.settle(stopOrError);
    stopOrError.raise();
  }

  private settle(stopOrError: StopOrError): void {
    stopOrError.settle(() => this.inside && this.state?.OnExit());
  }

  /** Does what comes before an unusual frame, and returns whether the frame is to run. */
  private prepare(): boolean {
    if (this.stopOrError?.stopping || !this.find(this.id, '')) return false;
    if (this.inside) return true;
    const next = this.next;
    const args = this.args;
    this.inside = true;
    this.args = undefined;
    this.enter();
    this.next = next;
    this.args = args;
    return !this.stopOrError?.stopping;
  }

  private find(id: StateId | null, when: string): StateBase<TOwner> | undefined {
    const state = this.states.get(id as StateId);
    if (!state) this.needStopOrError().fail(unknownState(this.where() + when, id, this.states.keys()));
    return state;
  }

  private enter(): void {
    try {
      if (this.args) this.state?.OnEnter(...this.args);
      else this.state?.OnEnter();
    } catch (error) {
      this.needStopOrError().fail(error);
    }
  }

  private switchTo(asked: StateId): void {
    if (this.find(asked, '')) {
      try {
        if (this.args) this.state?.OnExit(...this.args);
        else this.state?.OnExit();
      } catch (error) {
        this.needStopOrError().fail(error);
      }
      // `OnExit` may have redirected the switch, or removed its target.
      let state = this.find(this.next, ', after its OnExit');
      if (!state) {
        this.nextState = this.states.has(asked) ? asked : this.id;
        state = this.states.get(this.next as StateId);
      }
      this.id = this.next as StateId;
      this.state = state;
      this.coarse = this.fine = 0;
      this.enter();
    }
    this.next = 0;
    this.args = undefined;
  }
}
