import type { AnyTransitionDefinition } from 'xstate';
import { type Call, closeCall } from '../runtime/engine/call.js';
import { unknownState } from '../runtime/errors.js';
import { ClassicEngine } from './classic-engine.js';
import type { Edge } from './classic-machine.js';
import type { Condition } from './condition.js';
import { checkState, duplicateState, notStarted, type StateMachineOptions } from './rules.js';
import type { State } from './state.js';
import { StateNode } from './state-node.js';
import { Transition } from './transition.js';

const NONE: readonly never[] = [];

/** States joined by guarded transitions: the second tutorial's machine, on an XState actor. */
export class StateMachine<TKey extends number | string = number | string, TOwner = unknown> extends ClassicEngine<
  TKey,
  TKey | null,
  TKey | null
> {
  private node: StateNode<TKey, TOwner> | undefined = undefined;
  /** Replaced, never changed, like a node's list. */
  private any: readonly (Transition<TKey> & { reenter?: boolean })[] = NONE;
  private readonly nodes = new Map<TKey, StateNode<TKey, TOwner>>();
  private initial: TKey | null = null;

  constructor(options: StateMachineOptions = {}) {
    super('StateMachine', options);
    this.wanted = null;
  }

  /** Adds a state, and returns its node. */
  AddState(key: TKey, state: State<TOwner>): StateNode<TKey, TOwner> {
    checkState(this.where(), key, state, 'OnUpdate');
    if (this.nodes.has(key)) throw duplicateState(this.where(), key);
    const node = new StateNode(key, state);
    node.machine = this;
    this.nodes.set(key, node);
    this.enlist(key);
    return node;
  }

  /** Adds a transition out of a state, after those that it has. One to the same state re-enters it. */
  AddTransition(from: TKey, to: TKey, condition: Condition): void {
    this.nodeOf(from).AddTransition(to, condition);
  }

  /** Adds a transition that is tried first, in every state. It is skipped in its target, unless it re-enters. */
  AddAnyTransition(to: TKey, condition: Condition, options: { reenter?: boolean } = {}): void {
    this.any = [...this.any, Object.assign(new Transition(to, condition), { reenter: !!options.reenter })];
    this.stale = true;
  }

  /** Switches now: `OnExit` if a state is current, then `OnEnter`. From a hook, it waits for the hook's step to end. */
  SetState(key: TKey): void {
    this.nodeOf(key);
    this.initial ??= key;
    this.send({ type: this.eventOf(key) });
  }

  /** Takes the first transition that holds, if any, then runs the current state's `OnUpdate`. */
  Update(deltaTime = 0): void {
    const call = this.openFrame('Update', deltaTime);
    try {
      if (this.running) this.runClassicFrame(call, deltaTime);
    } catch (error) {
      call.fail(error);
    }
    closeCall(call);
  }

  /** `Update`, by the first tutorial's name. */
  override FSMRun(deltaTime = 0): void {
    this.Update(deltaTime);
  }

  /** Runs the current state's `OnFixedUpdate`. */
  FixedUpdate(deltaTime = 0): void {
    this.runFixed(this.openFrame('FixedUpdate', deltaTime));
  }

  /** @internal */
  outline(): ReturnType<ClassicEngine<TKey, unknown, unknown>['outline']> {
    const edge = ({ To, Condition }: Transition<TKey>, reenter = false): Edge => [
      this.keys.get(To) ?? null,
      String(Condition.label ?? 'condition'),
      reenter,
    ];
    return {
      initial: this.initial,
      stay: 'OnUpdate',
      any: this.any.map((transition) => edge(transition, transition.reenter)),
      edges: (key) => this.nodeOf(key).list.map((transition) => edge(transition, transition.To === key)),
    };
  }

  /** @internal */
  become(key: TKey | null): void {
    // An actor must be in some state, so before the first `SetState` it rests in one that is not current.
    this.id = this.inside ? key : null;
    this.node = this.nodes.get(this.id as TKey);
  }

  /** @internal */
  enter(): void {
    this.node?.State.OnEnter();
  }

  /** @internal */
  exit(): void {
    this.node?.State.OnExit();
  }

  /** @internal */
  runStay(deltaTime: number): void {
    this.node?.State.OnUpdate(deltaTime);
  }

  /** @internal */
  runFixedStay(deltaTime: number): void {
    if (!this.node) throw notStarted(this.where());
    this.node.State.OnFixedUpdate(deltaTime);
  }

  /** @internal */
  evaluate(from: string | null, index: number): boolean {
    const list = from === null ? this.any : this.nodeOf(this.ids.get(from) as TKey).list;
    return list[index].Condition.Evaluate();
  }

  /** @internal */
  override mayRequest(request: unknown): boolean {
    return request === null || this.nodes.has(request as TKey);
  }

  private nodeOf(key: TKey): StateNode<TKey, TOwner> {
    const node = this.nodes.get(key);
    if (!node) throw unknownState(this.where(), key, this.nodes.keys());
    return node;
  }

  private runClassicFrame(call: Call, deltaTime: number): void {
    const { node } = this;
    if (!node) throw notStarted(this.where());
    this.frames++;
    this.advance(call);
    const request = this.wanted !== null || this.audience ? this.hear(call) : null;
    const interrupt = this.firstToHold(call, this.any, true);
    if (interrupt) this.follow(call, interrupt.To, 'interrupt', this.any.indexOf(interrupt));
    else if (request !== null) this.follow(call, request, '', -1);
    else {
      const transition = this.firstToHold(call, node.list, false);
      if (transition) this.follow(call, transition.To, 'frame', node.list.indexOf(transition));
      else this.audience?.watcher?.polled(undefined);
    }
    if (call.queue.length > 0) this.drain(call);
    try {
      if (this.running) this.node?.State.OnUpdate(deltaTime);
    } catch (error) {
      call.fail(error);
    }
    if (call.queue.length > 0) this.drain(call);
  }

  /** Takes up the request, and returns it unless it is dropped. One written from here on waits for the next frame. */
  private hear(call: Call): TKey | null {
    const request = this.wanted as TKey | null;
    const isKnown = this.nodes.has(request as TKey);
    this.wanted = null;
    if (request !== null && !isKnown) call.fail(unknownState(this.where(), request, this.nodes.keys()));
    const watcher = this.audience?.watcher;
    if (watcher) this.settled();
    watcher?.polling(request ?? undefined, isKnown ? this.eventOf(request as TKey) : undefined);
    return isKnown && request !== this.id ? request : null;
  }

  private firstToHold(call: Call, list: typeof this.any, isAny: boolean): Transition<TKey> | undefined {
    for (let index = 0; index < list.length; index++) {
      const transition = list[index];
      if (isAny && transition.To === this.id && !transition.reenter) continue;
      let holds = false;
      let threw = false;
      try {
        holds = transition.Condition.Evaluate();
      } catch (error) {
        threw = true;
        call.fail(error);
      }
      const watcher = this.audience?.watcher;
      if (watcher && !this.stale) watcher.asked(this.declared(isAny ? 'interrupt' : 'frame')[index], holds, threw);
      if (holds) return transition;
    }
    return undefined;
  }

  /** The chart's any-state transitions, or the current state's own, in the order added. */
  private declared(type: string): AnyTransitionDefinition[] {
    const { chart, leaf } = this.settled();
    return (type === 'frame' ? leaf : chart.machine.root).transitions.get(type) ?? [];
  }

  /** Has XState take a transition: the one at `index`, or with -1 the one that a request for `key` takes. */
  private follow(call: Call, key: TKey, type: string, index: number): void {
    const isKnown = this.nodes.has(key);
    const chosen = !isKnown ? undefined : index < 0 ? this.transitionTo(key) : [this.declared(type)[index]];
    this.audience?.watcher?.polled(chosen);
    if (chosen) this.leaveBy(call, chosen);
    else call.fail(unknownState(this.where(), key, this.nodes.keys()));
  }
}
