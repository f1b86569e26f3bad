import type { Condition } from '../classic/condition.js';
import type { StateMachineOptions } from '../classic/rules.js';
import type { State } from '../classic/state.js';
import type { StateNode } from '../classic/state-node.js';
import { StateMachineCore } from './state-machine-core.js';

const CORE: unique symbol = /* @__PURE__ */ Symbol('core');

/** The second tutorial's machine with no XState. */
export class StateMachine<TKey extends number | string = number | string, TOwner = unknown> {
  /** @internal */
  declare readonly [CORE]: StateMachineCore<TKey, TOwner>;

  constructor(options: StateMachineOptions = {}) {
    this[CORE] = new StateMachineCore(options);
  }

  /** The current state's key, or null before the first `SetState`. */
  get curState(): TKey | null {
    return this[CORE].curState;
  }

  /** Seconds since the current state was entered. */
  get timeInState(): number {
    return this[CORE].timeInState;
  }

  /** The key to switch to in the next `Update`, or null for none. */
  get nextState(): TKey | null {
    return this[CORE].nextState;
  }

  set nextState(key: TKey | null) {
    this[CORE].nextState = key;
  }

  /** Adds a state, and returns its node. */
  AddState(key: TKey, state: State<TOwner>): StateNode<TKey, TOwner> {
    return this[CORE].AddState(key, state);
  }

  /** Adds a transition out of a state, after those that it has. One to the same state re-enters it. */
  AddTransition(from: TKey, to: TKey, condition: Condition): void {
    this[CORE].AddTransition(from, to, condition);
  }

  /** Adds a transition that is tried first, in every state. It is skipped in its target, unless it re-enters. */
  AddAnyTransition(to: TKey, condition: Condition, options: { reenter?: boolean } = {}): void {
    this[CORE].AddAnyTransition(to, condition, options);
  }

  /** Switches now: `OnExit` if a state is current, then `OnEnter`. From a hook, it waits for the hook's step to end. */
  SetState(key: TKey): void {
    this[CORE].SetState(key);
  }

  /** Takes the first transition that holds, if any, then runs the current state's `OnUpdate`. */
  Update(deltaTime = 0): void {
    this[CORE].Update(deltaTime);
  }

  /** `Update`, by the first tutorial's name. */
  FSMRun(deltaTime = 0): void {
    this.Update(deltaTime);
  }

  /** Runs the current state's `OnFixedUpdate`. */
  FixedUpdate(deltaTime = 0): void {
    this[CORE].FixedUpdate(deltaTime);
  }

  /** `FixedUpdate`, as a `FrameLoop` calls it. */
  fixedRun(deltaTime = 0): void {
    this.FixedUpdate(deltaTime);
  }

  /** Runs the current state's `OnExit` and stops. From a hook, it waits for the step to end. */
  stop(): void {
    this[CORE].stop();
  }
}
