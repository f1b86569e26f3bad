import type { Condition } from '../classic/condition.js';
import { checkState, duplicateState, notStarted, placeOf, type StateMachineOptions } from '../classic/rules.js';
import type { State } from '../classic/state.js';
import { LIST, StateNode } from '../classic/state-node.js';
import { Transition } from '../classic/transition.js';
import {
  badDeltaTime,
  isDeltaTime,
  MAX_FAN_OUT,
  MAX_TRANSITIONS,
  quote,
  reentrantCall,
  transitionCycle,
  unknownState,
} from '../runtime/errors.js';
import { coarsePart } from '../runtime/time/clock.js';
import { Trouble } from './trouble.js';

type Link<TKey> = Transition<TKey> & { reenter?: boolean };

const NONE: readonly never[] = [];

/** The second tutorial's machine with no XState: a map of nodes, and a loop over their transitions. */
export class StateMachine<TKey extends number | string = number | string, TOwner = unknown> {
  #node: StateNode<TKey, TOwner> | undefined = undefined;
  #any: readonly Link<TKey>[] = NONE;
  #next: TKey | null = null;
  #busy = false;
  #trouble: Trouble | undefined = undefined;
  /** Keys that hooks have passed to `SetState`, each with how many switches in a row have led to it. */
  #waiting: [key: TKey, chain: number][] | undefined = undefined;
  #chain = 0;
  /** The time in state. See clock.ts. */
  #coarse = 0.5;
  #fine = 0.5;
  readonly #nodes = new Map<TKey, StateNode<TKey, TOwner>>();
  readonly #title: string;

  constructor(options: StateMachineOptions = {}) {
    this.#title = options.name ?? 'StateMachine';
    this.#coarse = this.#fine = 0;
  }

  /** The current state's key, or null before the first `SetState`. */
  get curState(): TKey | null {
    return this.#node ? this.#node.Key : null;
  }

  /** Seconds since the current state was entered. */
  get timeInState(): number {
    return this.#coarse + this.#fine;
  }

  /** The key to switch to in the next `Update`, or null for none. */
  get nextState(): TKey | null {
    return this.#next;
  }

  set nextState(key: TKey | null) {
    if (key !== null) this.#trouble?.ignore(this.#where(), 'nextState');
    this.#next = key;
  }

  /** Adds a state, and returns its node. */
  AddState(key: TKey, state: State<TOwner>): StateNode<TKey, TOwner> {
    checkState(() => this.#where(), key, state, 'OnUpdate');
    if (this.#nodes.has(key)) throw duplicateState(this.#where(), key);
    this.#nodes.set(key, new StateNode(key, state));
    return this.#nodeOf(key);
  }

  /** Adds a transition out of a state, after those that it has. One to the same state re-enters it. */
  AddTransition(from: TKey, to: TKey, condition: Condition): void {
    this.#nodeOf(from).AddTransition(to, condition);
  }

  /** Adds a transition that is tried first, in every state. It is skipped in its target, unless it re-enters. */
  AddAnyTransition(to: TKey, condition: Condition, options: { reenter?: boolean } = {}): void {
    this.#any = this.#any.concat(Object.assign(new Transition(to, condition), { reenter: !!options.reenter }));
  }

  /** Switches now: `OnExit` if a state is current, then `OnEnter`. From a hook, it waits for the hook's step to end. */
  SetState(key: TKey): void {
    this.#nodeOf(key);
    this.#trouble?.ignore(this.#where(), `SetState(${quote(key)})`);
    if (this.#trouble?.stopping) return;
    this.#waiting ??= [];
    this.#waiting.push([key, this.#chain]);
    if (this.#busy) return;
    this.#busy = true;
    this.#end();
  }

  /** Takes the first transition that holds, if any, then runs the current state's `OnUpdate`. */
  Update(deltaTime = 0): void {
    if (!this.#begin('Update', deltaTime)) return;
    const part = coarsePart(deltaTime);
    this.#coarse += part;
    this.#fine += deltaTime - part;
    const request = this.#next === null ? undefined : this.#takeRequest();
    const node = this.#node as StateNode<TKey, TOwner>;
    const to = this.#firstToHold(this.#any, node) ?? request ?? this.#firstToHold(node[LIST], undefined);
    if (to !== undefined) this.#switchTo(to);
    if (this.#waiting !== undefined || this.#trouble !== undefined) this.#settle();
    this.#chain = 0;
    try {
      if (this.#trouble === undefined || !this.#trouble.stopped) this.#node?.State.OnUpdate(deltaTime);
    } catch (error) {
      this.#troubled().fail(error);
    }
    this.#end();
  }

  /** `Update`, by the first tutorial's name. */
  FSMRun(deltaTime = 0): void {
    this.Update(deltaTime);
  }

  /** Runs the current state's `OnFixedUpdate`. */
  FixedUpdate(deltaTime = 0): void {
    if (!this.#begin('FixedUpdate', deltaTime)) return;
    try {
      this.#node?.State.OnFixedUpdate(deltaTime);
    } catch (error) {
      this.#troubled().fail(error);
    }
    this.#end();
  }

  /** `FixedUpdate`, as a `FrameLoop` calls it. */
  fixedRun(deltaTime = 0): void {
    this.FixedUpdate(deltaTime);
  }

  /** Runs the current state's `OnExit` and stops. From a hook, it waits for the step to end. */
  stop(): void {
    this.#troubled().stopping = true;
    if (this.#busy) return;
    this.#busy = true;
    this.#end();
  }

  #where(): string {
    return placeOf(this.#title, this.curState);
  }

  #troubled(): Trouble {
    this.#trouble ??= new Trouble();
    return this.#trouble;
  }

  /** Begins a frame, unless the machine has stopped. */
  #begin(method: string, deltaTime: number): boolean {
    if (!isDeltaTime(deltaTime)) throw badDeltaTime(this.#where(), deltaTime);
    if (this.#busy === true) throw reentrantCall(this.#where(), method);
    if (this.#trouble?.stopped) return false;
    if (this.#node === undefined) throw notStarted(this.#where());
    this.#busy = true;
    return true;
  }

  /** Ends a call, and throws its first error. */
  #end(): void {
    if (this.#waiting !== undefined || this.#trouble !== undefined) this.#settle();
    this.#busy = false;
    this.#trouble?.raise();
  }

  /** Does what hooks have asked for and had to wait. */
  #settle(): void {
    const waiting = this.#waiting;
    if (waiting) {
      const { length } = waiting;
      const cycle = new Set<TKey>();
      for (const [key, chain] of waiting) {
        // A cycle that branches would fill the memory before any of its chains grew long.
        this.#chain = waiting.length - length > MAX_FAN_OUT ? Math.max(this.#chain, MAX_TRANSITIONS / 2) : chain;
        if (this.#chain >= MAX_TRANSITIONS) {
          this.#troubled().fail(transitionCycle(this.#where(), cycle));
          break;
        }
        if (this.#chain >= MAX_TRANSITIONS / 2) cycle.add(key);
        this.#switchTo(key);
      }
      this.#waiting = undefined;
      this.#chain = 0;
    }
    if (this.#trouble?.stopping) this.#trouble.settle(this.#exit.bind(this));
  }

  #nodeOf(key: TKey): StateNode<TKey, TOwner> {
    const node = this.#nodes.get(key);
    if (!node) throw unknownState(this.#where(), key, this.#nodes.keys());
    return node;
  }

  #find(key: TKey): StateNode<TKey, TOwner> | undefined {
    const node = this.#nodes.get(key);
    if (!node) this.#troubled().fail(unknownState(this.#where(), key, this.#nodes.keys()));
    return node;
  }

  #takeRequest(): TKey | undefined {
    const node = this.#find(this.#next as TKey);
    this.#next = null;
    return node === this.#node ? undefined : node?.Key;
  }

  /** The target of the first transition that holds. One to `skipped` is not asked, unless it re-enters. */
  #firstToHold(list: readonly Link<TKey>[], skipped: StateNode<TKey, TOwner> | undefined): TKey | undefined {
    for (let index = 0; index < list.length; index++) {
      const transition = list[index];
      if (skipped !== undefined && transition.To === skipped.Key && !transition.reenter) continue;
      try {
        if (transition.Condition.Evaluate()) return transition.To;
      } catch (error) {
        this.#troubled().fail(error);
      }
    }
    return undefined;
  }

  #exit(): void {
    try {
      this.#node?.State.OnExit();
    } catch (error) {
      this.#troubled().fail(error);
    }
  }

  #switchTo(key: TKey): void {
    const node = this.#find(key);
    if (!node) return;
    this.#chain++;
    this.#exit();
    this.#node = node;
    this.#coarse = this.#fine = 0;
    try {
      node.State.OnEnter();
    } catch (error) {
      this.#troubled().fail(error);
    }
  }
}
