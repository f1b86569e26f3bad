import { checkId, checkState, type FSMOptions, placeOf, stateInUse } from '../classic/rules.js';
import type { StateBase, StateId } from '../classic/state-base.js';
import { badDeltaTime, isDeltaTime, reentrantCall, unknownState } from '../runtime/errors.js';
import { coarsePart } from '../runtime/time/clock.js';
import { Trouble } from './trouble.js';

/** The first tutorial's machine with no XState: a map of states and two ids. */
export class FSM<TOwner = unknown> {
  #state: StateBase<TOwner> | undefined = undefined;
  #next: StateId | null = 0;
  #busy = false;
  #inside: boolean;
  #trouble: Trouble | undefined = undefined;
  /** The time in state. See clock.ts. */
  #coarse = 0.5;
  #fine = 0.5;
  #id: StateId;
  #args: unknown[] | undefined = undefined;
  readonly #states = new Map<StateId, StateBase<TOwner>>();
  readonly #title: string;

  constructor(initialId: StateId, options: FSMOptions = {}) {
    this.#id = initialId;
    this.#title = options.name ?? 'FSM';
    this.#inside = !options.enterInitial;
    this.#coarse = this.#fine = 0;
    checkId(() => this.#where(), initialId);
  }

  /** The current state's id. */
  get curState(): StateId {
    return this.#id;
  }

  /** Seconds since the current state was entered. */
  get timeInState(): number {
    return this.#coarse + this.#fine;
  }

  /** The id to switch to at the end of the next `FSMRun`, or `0` for none. */
  get nextState(): StateId | null {
    return this.#next;
  }

  set nextState(id: StateId | null) {
    if (id !== 0 && id !== null) this.#trouble?.ignore(this.#where(), 'nextState');
    this.#next = id;
    this.#args = undefined;
  }

  /** Sets `nextState`, with arguments for the `OnExit` and the `OnEnter` of that switch. */
  request(id: StateId, ...args: unknown[]): void {
    this.nextState = id;
    this.#args = args;
  }

  /** Adds a state. An id that it already has is ignored. */
  AddState(id: StateId, state: StateBase<TOwner>): void {
    checkState(() => this.#where(), id, state, 'OnStay');
    if (!this.#states.has(id)) this.#states.set(id, state);
    this.#state = this.#states.get(this.#id);
  }

  /** Removes a state, if there is one. The current state is refused. */
  RemoveState(id: StateId): void {
    if (id === this.#id && this.#state) throw stateInUse(this.#where());
    this.#states.delete(id);
  }

  /** `RemoveState`, as the original spells it. */
  RemoveSatate(id: StateId): void {
    this.RemoveState(id);
  }

  /** The state with this id, or null. */
  GetState(id: StateId): StateBase<TOwner> | null {
    return this.#states.get(id) ?? null;
  }

  /** Runs the current state's `OnStay`, then switches if `nextState` names another. */
  FSMRun(deltaTime = 0): void {
    if (!isDeltaTime(deltaTime)) throw badDeltaTime(this.#where(), deltaTime);
    if (this.#busy === true) throw reentrantCall(this.#where(), 'FSMRun');
    this.#busy = true;
    if ((this.#trouble === undefined && this.#inside === true && this.#state !== undefined) || this.#prepare()) {
      try {
        (this.#state as StateBase<TOwner>).OnStay(deltaTime);
      } catch (error) {
        this.#troubled().fail(error);
      }
      if (this.#trouble === undefined || !this.#trouble.stopping) {
        const part = coarsePart(deltaTime);
        this.#coarse += part;
        this.#fine += deltaTime - part;
        const next = this.#next;
        if (next !== 0 && next !== null && next !== this.#id) this.#switchTo(next);
      }
    }
    if (this.#trouble === undefined) this.#busy = false;
    else this.#end(this.#trouble);
  }

  /** Runs the current state's `OnExit` and stops. From a hook, it waits for the step to end. */
  stop(): void {
    const trouble = this.#troubled();
    trouble.stopping = true;
    if (this.#busy) return;
    this.#busy = true;
    this.#end(trouble);
  }

  #where(): string {
    return placeOf(this.#title, this.#id);
  }

  #troubled(): Trouble {
    this.#trouble ??= new Trouble();
    return this.#trouble;
  }

  #end(trouble: Trouble): void {
    if (trouble.stopping) this.#settle(trouble);
    this.#busy = false;
    trouble.raise();
  }

  #settle(trouble: Trouble): void {
    trouble.settle(() => this.#inside && this.#state?.OnExit());
  }

  /** Does what comes before an unusual frame, and returns whether the frame is to run. */
  #prepare(): boolean {
    if (this.#trouble?.stopping || !this.#find(this.#id, '')) return false;
    if (this.#inside) return true;
    const next = this.#next;
    const args = this.#args;
    this.#inside = true;
    this.#args = undefined;
    this.#enter();
    this.#next = next;
    this.#args = args;
    return !this.#trouble?.stopping;
  }

  #find(id: StateId | null, when: string): StateBase<TOwner> | undefined {
    const state = this.#states.get(id as StateId);
    if (!state) this.#troubled().fail(unknownState(this.#where() + when, id, this.#states.keys()));
    return state;
  }

  #enter(): void {
    try {
      if (this.#args) this.#state?.OnEnter(...this.#args);
      else this.#state?.OnEnter();
    } catch (error) {
      this.#troubled().fail(error);
    }
  }

  #switchTo(asked: StateId): void {
    if (this.#find(asked, '')) {
      try {
        if (this.#args) this.#state?.OnExit(...this.#args);
        else this.#state?.OnExit();
      } catch (error) {
        this.#troubled().fail(error);
      }
      // `OnExit` may have redirected the switch, or removed its target.
      let state = this.#find(this.#next, ', after its OnExit');
      if (!state) {
        this.nextState = this.#states.has(asked) ? asked : this.#id;
        state = this.#states.get(this.#next as StateId);
      }
      this.#id = this.#next as StateId;
      this.#state = state;
      this.#coarse = this.#fine = 0;
      this.#enter();
    }
    this.#next = 0;
    this.#args = undefined;
  }
}
