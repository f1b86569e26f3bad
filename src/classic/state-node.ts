import type { Condition } from './condition.js';
import type { State } from './state.js';
import { Transition } from './transition.js';

/** The key of a node's transitions as an array, which a frame walks without allocating. It only grows, or is replaced. */
export const LIST: unique symbol = /* @__PURE__ */ Symbol('transitions');

/** The key of the machine that is told when a node's transitions change. */
export const HOLDER: unique symbol = /* @__PURE__ */ Symbol('machine');

const NODE: unique symbol = /* @__PURE__ */ Symbol('node');
const SET: unique symbol = /* @__PURE__ */ Symbol('set');

/** A list with one more item. A short one is copied, since growing it would take room for sixteen more. */
export function appended<T>(list: readonly T[], item: T): readonly T[] {
  if (list.length < 32) return list.concat([item]);
  (list as T[]).push(item);
  return list;
}

function relist<TKey>(node: StateNode<TKey>, list: readonly Transition<TKey>[]): void {
  node[LIST] = list;
  node[HOLDER]?.change();
}

/** A node's transitions as a set. Changing it changes the node. */
class TransitionSet<TKey> extends Set<Transition<TKey>> {
  readonly [NODE]: StateNode<TKey>;

  constructor(node: StateNode<TKey>) {
    super();
    this[NODE] = node;
    for (const transition of node[LIST]) super.add(transition);
  }

  override add(transition: Transition<TKey>): this {
    if (!this.has(transition)) relist(this[NODE], appended(this[NODE][LIST], transition));
    return super.add(transition);
  }

  override delete(transition: Transition<TKey>): boolean {
    const had = super.delete(transition);
    relist(this[NODE], [...this]);
    return had;
  }

  override clear(): void {
    super.clear();
    relist(this[NODE], []);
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
  /** @internal */
  [SET]: TransitionSet<TKey> | undefined;

  constructor(key: TKey, state: State<TOwner>) {
    this.Key = key;
    this.State = state;
  }

  /** Tried in the order added. It may be changed while the machine runs. */
  get Transitions(): Set<Transition<TKey>> {
    this[SET] ??= new TransitionSet(this);
    return this[SET];
  }

  /** Adds a transition, after those that it has. Its target may be added to the machine later. */
  AddTransition(to: TKey, condition: Condition): void {
    const transition = new Transition(to, condition);
    if (this[SET]) this[SET].add(transition);
    else relist(this, appended(this[LIST], transition));
  }
}
