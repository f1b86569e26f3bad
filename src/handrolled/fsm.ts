import type { FSMOptions } from '../classic/rules.js';
import type { StateBase, StateId } from '../classic/state-base.js';
import { FsmCore } from './fsm-core.js';

const CORE: unique symbol = /* @__PURE__ */ Symbol('core');

/** The first tutorial's machine with no XState. */
export class FSM<TOwner = unknown> {
  /** @internal */
  declare readonly [CORE]: FsmCore<TOwner>;

  constructor(initialId: StateId, options: FSMOptions = {}) {
    this[CORE] = new FsmCore(initialId, options);
  }

  /** The current state's id. */
  get curState(): StateId {
    return this[CORE].curState;
  }

  /** Seconds since the current state was entered. */
  get timeInState(): number {
    return this[CORE].timeInState;
  }

  /** The id to switch to at the end of the next `FSMRun`, or `0` for none. */
  get nextState(): StateId | null {
    return this[CORE].nextState;
  }

  set nextState(id: StateId | null) {
    this[CORE].nextState = id;
  }

  /** Sets `nextState`, with arguments for the `OnExit` and the `OnEnter` of that switch. */
  request(id: StateId, ...args: unknown[]): void {
    this[CORE].request(id, ...args);
  }

  /** Adds a state. An id that it already has is ignored. */
  AddState(id: StateId, state: StateBase<TOwner>): void {
    this[CORE].AddState(id, state);
  }

  /** Removes a state, if there is one. The current state is refused. */
  RemoveState(id: StateId): void {
    this[CORE].RemoveState(id);
  }

  /** `RemoveState`, as the original spells it. */
  RemoveSatate(id: StateId): void {
    this.RemoveState(id);
  }

  /** The state with this id, or null. */
  GetState(id: StateId): StateBase<TOwner> | null {
    return this[CORE].GetState(id);
  }

  /** Runs the current state's `OnStay`, then switches if `nextState` names another. */
  FSMRun(deltaTime = 0): void {
    this[CORE].FSMRun(deltaTime);
  }

  /** Runs the current state's `OnExit` and stops. From a hook, it waits for the step to end. */
  stop(): void {
    this[CORE].stop();
  }
}
