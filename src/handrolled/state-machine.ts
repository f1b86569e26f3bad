import type { Condition } from '../classic/condition.js';
import { checkState, duplicateState, notStarted, type StateMachineOptions } from '../classic/rules.js';
import type { State } from '../classic/state.js';
import { StateNode } from '../classic/state-node.js';
import { Transition } from '../classic/transition.js';
import { MAX_TRANSITIONS, transitionCycle, unknownState } from '../runtime/errors.js';
import { HandrolledMachine } from './machine.js';

const NONE: readonly never[] = [];

/** The second tutorial's machine with no XState: a map of nodes, and a loop over their transitions. */
export class StateMachine<
  TKey extends number | string = number | string,
  TOwner = unknown,
> extends HandrolledMachine<TKey | null> {
  /** The key to switch to in the next `Update`, or null for none. */
  nextState: TKey | null = null;
  private node: StateNode<TKey, TOwner> | undefined = undefined;
  private any: readonly (Transition<TKey> & { reenter?: boolean })[] = NONE;
  /** Keys that hooks have passed to `SetState`. */
  private waiting: TKey[] | undefined = undefined;
  private switches = 0;
  private readonly nodes = new Map<TKey, StateNode<TKey, TOwner>>();

  constructor(options: StateMachineOptions = {}) {
    super('StateMachine', null, options);
  }

  /** Adds a state, and returns its node. */
  AddState(key: TKey, state: State<TOwner>): StateNode<TKey, TOwner> {
    checkState(this.where(), key, state, 'OnUpdate');
    if (this.nodes.has(key)) throw duplicateState(this.where(), key);
    this.nodes.set(key, new StateNode(key, state));
    return this.nodeOf(key);
  }

  /** Adds a transition out of a state, after those that it has. One to the same state re-enters it. */
  AddTransition(from: TKey, to: TKey, condition: Condition): void {
    this.nodeOf(from).AddTransition(to, condition);
  }

  /** Adds a transition that is tried first, in every state. It is skipped in its target, unless it re-enters. */
  AddAnyTransition(to: TKey, condition: Condition, options: { reenter?: boolean } = {}): void {
    this.any = [...this.any, Object.assign(new Transition(to, condition), { reenter: !!options.reenter })];
  }

  /** Switches now: `OnExit` if a state is current, then `OnEnter`. From a hook, it waits for the hook's step to end. */
  SetState(key: TKey): void {
    this.nodeOf(key);
    if (this.stopping) return;
    this.waiting ??= [];
    this.waiting.push(key);
    if (this.busy) return;
    this.busy = true;
    this.end();
  }

  /** Takes the first transition that holds, if any, then runs the current state's `OnUpdate`. */
  Update(deltaTime = 0): void {
    this.begin('Update', deltaTime);
    if (this.running && this.node) {
      this.tick(deltaTime);
      let request = this.nextState;
      this.nextState = null;
      if (request !== null && (!this.known(request) || request === this.id)) request = null;
      const to = this.firstToHold(this.any, true)?.To ?? request ?? this.firstToHold(this.node.list, false)?.To;
      if (to !== undefined && this.known(to)) this.switchTo(to);
      this.settle();
      try {
        if (this.running) this.node.State.OnUpdate(deltaTime);
      } catch (error) {
        this.fail(error);
      }
    } else if (this.running) {
      this.fail(notStarted(this.where()));
    }
    this.end();
  }

  /** `Update`, by the first tutorial's name. */
  FSMRun(deltaTime = 0): void {
    this.Update(deltaTime);
  }

  /** Runs the current state's `OnFixedUpdate`. */
  FixedUpdate(deltaTime = 0): void {
    this.begin('FixedUpdate', deltaTime);
    try {
      if (this.running && !this.node) throw notStarted(this.where());
      if (this.running) this.node?.State.OnFixedUpdate(deltaTime);
    } catch (error) {
      this.fail(error);
    }
    this.end();
  }

  /** `FixedUpdate`, as a `FrameLoop` calls it. */
  fixedRun(deltaTime = 0): void {
    this.FixedUpdate(deltaTime);
  }

  protected exit(): void {
    this.node?.State.OnExit();
  }

  protected override end(): void {
    this.settle();
    this.switches = 0;
    super.end();
  }

  protected override settle(): void {
    if (this.waiting) {
      const cycle = new Set<TKey | null>();
      for (const key of this.waiting) {
        if (this.switches >= MAX_TRANSITIONS) {
          this.fail(transitionCycle(this.where(), cycle));
          this.switches = 0;
          break;
        }
        if (this.switches >= MAX_TRANSITIONS / 2) cycle.add(key);
        this.switchTo(key);
      }
      this.waiting = undefined;
    }
    super.settle();
  }

  private nodeOf(key: TKey): StateNode<TKey, TOwner> {
    const node = this.nodes.get(key);
    if (!node) throw unknownState(this.where(), key, this.nodes.keys());
    return node;
  }

  private known(key: TKey): boolean {
    if (!this.nodes.has(key)) this.fail(unknownState(this.where(), key, this.nodes.keys()));
    return this.nodes.has(key);
  }

  private firstToHold(list: typeof this.any, isAny: boolean): Transition<TKey> | undefined {
    for (let index = 0; index < list.length; index++) {
      const transition = list[index];
      if (isAny && transition.To === this.id && !transition.reenter) continue;
      try {
        if (transition.Condition.Evaluate()) return transition;
      } catch (error) {
        this.fail(error);
      }
    }
    return undefined;
  }

  private switchTo(key: TKey): void {
    this.switches++;
    this.attempt(() => this.exit());
    this.become(key);
    this.node = this.nodeOf(key);
    this.attempt(() => this.node?.State.OnEnter());
  }
}
