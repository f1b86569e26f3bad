import type { Condition } from './condition.js';
import type { State } from './state.js';
import { Transition } from './transition.js';

/** A node's transitions as a set. Changing it changes the node. */
class TransitionSet<TKey> extends Set<Transition<TKey>> {
  readonly #node: StateNode<TKey>;

  constructor(node: StateNode<TKey>) {
    super();
    this.#node = node;
    for (const transition of node.list) super.add(transition);
  }

  override add(transition: Transition<TKey>): this {
    this.#node.relist([...super.add(transition)]);
    return this;
  }

  override delete(transition: Transition<TKey>): boolean {
    const had = super.delete(transition);
    this.#node.relist([...this]);
    return had;
  }

  override clear(): void {
    super.clear();
    this.#node.relist([]);
  }
}

/** A state of a `StateMachine`, with its key and the transitions out of it. */
export class StateNode<TKey = number | string, TOwner = unknown> {
  readonly Key: TKey;
  readonly State: State<TOwner>;
  /** @internal The transitions as an array, which a frame walks without allocating. Replaced, never changed. */
  list: readonly Transition<TKey>[] = [];
  /** @internal Told when the transitions change. */
  machine: { stale: boolean } | undefined = undefined;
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
    else this.relist(this.list.concat(transition));
  }

  /** @internal */
  relist(list: readonly Transition<TKey>[]): void {
    this.list = list;
    if (this.machine) this.machine.stale = true;
  }
}
