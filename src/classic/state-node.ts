import type { Condition } from './condition.js';
import type { State } from './state.js';
import { Transition } from './transition.js';

/** A set that says when it changes. */
class WatchedSet<T> extends Set<T> {
  readonly #changed: () => void;

  constructor(changed: () => void) {
    super();
    this.#changed = changed;
  }

  override add(item: T): this {
    super.add(item);
    this.#changed();
    return this;
  }

  override delete(item: T): boolean {
    const had = super.delete(item);
    this.#changed();
    return had;
  }

  override clear(): void {
    super.clear();
    this.#changed();
  }
}

/** A state of a `StateMachine`, with its key and the transitions out of it. */
export class StateNode<TKey = number | string, TOwner = unknown> {
  readonly Key: TKey;
  readonly State: State<TOwner>;
  /** @internal The same as an array, which a frame walks without allocating. Replaced, never changed. */
  list: readonly Transition<TKey>[] = [];
  /** Tried in the order added. It may be changed while the machine runs. */
  readonly Transitions: Set<Transition<TKey>> = new WatchedSet(() => {
    this.list = [...this.Transitions];
    this.changed?.();
  });
  /** @internal */
  changed: (() => void) | undefined = undefined;

  constructor(key: TKey, state: State<TOwner>) {
    this.Key = key;
    this.State = state;
  }

  /** Adds a transition, after those that it has. Its target may be added to the machine later. */
  AddTransition(to: TKey, condition: Condition): void {
    this.Transitions.add(new Transition(to, condition));
  }
}
