import { FramechartError, quote } from '../../runtime/errors.js';
import { checkId, checkState, checkStay, duplicateState } from '../rules.js';
import { State } from '../state.js';
import type { StateId } from '../state-base.js';
import { StateNode } from '../state-node.js';
import { LEVEL, type Level, type StateOptions } from './level.js';

/** A machine, or parallel states. */
export interface Nestable {
  readonly [LEVEL]: Level;
}

const NO_HOOKS = /* @__PURE__ */ new State(undefined);

/** Whether this is to be a level. A subclass of a machine that has an `OnUpdate` runs itself, as any state does. */
export function isNestable(state: unknown): state is Nestable {
  return LEVEL in Object(state) && !('OnUpdate' in (state as object));
}

/** Adds a state, a machine or parallel states to a level, and returns its node. The options' kinds have been checked. */
export function addState(level: Level, id: StateId, state: unknown, options: StateOptions): StateNode<StateId> {
  const where = (): string => level.where();
  const child = isNestable(state) ? state[LEVEL] : undefined;
  const refuse = (option: string, fix: string): never => {
    throw new FramechartError(
      'BAD_ARGUMENT',
      `${where()}: the state ${quote(id)} cannot have ${quote(option)}. ${fix}.`,
    );
  };
  if (child) checkId(where, id);
  else checkState(where, id, state, 'OnUpdate');
  if (level.find(id)) throw duplicateState(where(), id);
  if (options.hooks && !child) refuse('hooks', 'They are for a child machine or parallel states');
  if (options.remember && (!child || child.isParallel)) refuse('remember', 'It is for a child machine');
  checkStay(() => `${where()}: the OnUpdate in the hooks of ${quote(id)}`, options.hooks?.OnUpdate);
  if (child) level.checkChild(id, child);
  const subscribers = child?.engine?.extras?.subscribers?.observers;
  const node = new StateNode(id, child ? options.hooks || NO_HOOKS : (state as State));
  level.add(node, child, options);
  // Those who listened to the child now hear the tree, as any who subscribe to it later do.
  if (subscribers?.size) {
    level.engine?.subscribe({
      next: (snapshot) => subscribers.forEach((each) => void each.next?.(snapshot)),
      complete: () => subscribers.forEach((each) => void each.complete?.()),
    });
  }
  return node;
}
