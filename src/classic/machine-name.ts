import type { AnyMachineSnapshot, AnyStateMachine } from 'xstate';
import { stateKey } from '../runtime/chart/state-key.js';
import { nodesOf } from '../runtime/xstate/internals.js';
import type { StateMachineOptions } from './rules.js';
import type { StateId } from './state-base.js';

/** XState's `getMeta`, by the ids that the states have in a named machine and not in the shared one. */
export function metaByOwnIds(this: AnyMachineSnapshot): Record<string, unknown> {
  const nodes = nodesOf(this).filter(({ meta }) => meta !== undefined);
  return Object.fromEntries(nodes.map(({ path, meta }) => [[this.machine.id, ...path].join('.'), meta]));
}

/** What a machine and its states are called. A game may name every character's machine, and they still share one chart. */
export class MachineName {
  readonly title: string;
  private readonly names: StateMachineOptions['names'];
  private cover: AnyStateMachine | undefined = undefined;
  private copy: AnyStateMachine | undefined = undefined;

  constructor(kind: string, { name, names }: StateMachineOptions) {
    this.title = name ?? kind;
    this.names = names;
  }

  /** What diagrams call a state. */
  labelOf(id: StateId): string {
    const { names } = this;
    return String(typeof id === 'number' && names && Object.hasOwn(names, id) ? names[id] : id);
  }

  /** A shared machine under this name. It is a thin cover, which has the shared states. */
  coverOf(shared: AnyStateMachine): AnyStateMachine {
    if (this.title === shared.id) return shared;
    if (this.cover?.root === shared.root) return this.cover;
    const id = stateKey(this.title, new Set());
    this.copy = undefined;
    this.cover = Object.assign(Object.create(shared), { id, config: { ...shared.config, id } });
    return this.cover as AnyStateMachine;
  }

  /** The same as a machine of its own, whose states have the name in their ids. */
  copyOf(shared: AnyStateMachine): AnyStateMachine {
    const cover = this.coverOf(shared);
    if (cover !== shared) this.copy ??= cover.provide({});
    return this.copy ?? shared;
  }
}
