import type { Condition } from './condition.js';
import type { State } from './state.js';
import { Transition } from './transition.js';

/** The key of a node's transitions as an array, which a frame walks without allocating. Replaced, never changed. */
export const LIST: unique symbol = /* @__PURE__ */ Symbol('transitions');

/** The key of the machine that is told when a node's transitions change. */
export const HOLDER: unique symbol = /* @__PURE__ */ Symbol('machine');

function relist<TKey>(node: StateNode<TKey>, list: readonly Transition<TKey>[]): void {
  node[LIST] = list;
  node[HOLDER]?.change();
}

/** A node's transitions as a set. Changing it changes the node. */
class TransitionSet<TKey> extends Set<Transition<TKey>> {
  readonly #node: StateNode<TKey>;

  constructor(node: StateNode<TKey>) {
    super();
    this.#node = node;
    for (const transition of node[LIST]) super.add(transition);
  }

  override add(transition: Transition<TKey>): this {
    relist(this.#node, [...super.add(transition)]);
    return this;
  }

  override delete(transition: Transition<TKey>): boolean {
    const had = super.delete(transition);
    relist(this.#node, [...this]);
    return had;
  }

  override clear(): void {
    super.clear();
    relist(this.#node, []);
  }
}

/** A state of a `StateMachine`, with its key and the transitions out of it. */
export class StateNode<TKey = number | string, TOwner = unknown> {
  readonly Key: TKey;
  readonly State: State<TOwner>;
  /** @internal */
  [LIST]: readonly Transition<TKey>[] = [];
  /** @internal */
  [HOLDER]: { change(): void } | undefined = undefined;
  #set: TransitionSet<TKey> | undefined;

  constructor(key: TKey, state: State<TOwner>) {
    this.Key = key;
    this.State = state;
  }

  /** Tried in the order added. It may be changed while the machine runs. */
  get Transitions(): Set<Transition<TKey>> {
    this.#set ??= new TransitionSet(this);
    return this.#set;
  }

  /** Adds a transition, after those that it has. Its target may be added to the machine later. */
  AddTransition(to: TKey, condition: Condition): void {
    const transition = new Transition(to, condition);
    if (this.#set) this.#set.add(transition);
    else relist(this, this[LIST].concat(transition));
  }
}
