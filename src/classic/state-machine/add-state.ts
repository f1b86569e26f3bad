import { ENGINE } from '../../runtime/engine/call.js';
import { quote } from '../../runtime/errors.js';
import { badArgument } from '../../runtime/options.js';
import { checkMeta } from '../animated-state.js';
import { checkId, checkState, checkStay, duplicateState, machineAt } from '../rules.js';
import { State } from '../state.js';
import type { StateId } from '../state-base.js';
import { StateNode } from '../state-node.js';
import { LEVEL, type Level, type StateOptions } from './level.js';

const NO_HOOKS = /* @__PURE__ */ new State(undefined);

/** The level behind a machine or parallel states. A subclass of a machine that has an `OnUpdate` runs itself, as any state does. */
function levelOf(state: unknown): Level | undefined {
  return 'OnUpdate' in Object(state) ? undefined : Object(state)[LEVEL];
}

/** What keeps a level from being a state of another, if anything does. */
function obstacleTo(parent: Level, child: Level): string | undefined {
  for (let level: Level | undefined = parent; level; level = level.parentState?.level) {
    if (level === child) return 'is this machine itself, or one around it, so it would hold itself. Make a new machine';
  }
  if (child.parentState)
    return `is already ${quote(child.name)}, and a machine can have only one parent. Make one for each`;
  if (child.engine?.extras?.link) return 'has an animator of its own. Give that to the outermost machine';
  if (!child.current && child.engine?.running !== false) return undefined;
  return 'has been started by itself. Give a child its first state with SetStartState, and not with SetState';
}

/** Adds a state, a machine or parallel states to a level, and returns its node. If that is refused, nothing has changed. */
export function addState(level: Level, id: StateId, state: unknown, options: StateOptions): StateNode<StateId> {
  const { engine } = level;
  const child = levelOf(state);
  const where = (): string => level.where();
  const refuse = (problem: string | undefined): void => {
    if (problem) throw badArgument(where, `the state ${quote(id)} ${problem}.`);
  };
  if (child) checkId(where, id);
  else checkState(where, id, state, 'OnUpdate');
  if (level.find(id)) throw duplicateState(where(), id);
  if (options.hooks && !child) refuse('cannot have "hooks". They are for a child machine or parallel states');
  if (options.remember && (!child || child.isParallel)) refuse('cannot have "remember". It is for a child machine');
  checkStay(() => `${where()}: the OnUpdate in the hooks of ${quote(id)}`, options.hooks?.OnUpdate);
  refuse(child && obstacleTo(level, child));
  const node = new StateNode(id, child ? options.hooks || NO_HOOKS : (state as State));
  const inside = child?.levels() ?? [];
  checkMeta(engine, node.State, () => machineAt(level.name, id));
  for (const each of inside.flatMap(({ states }) => states)) {
    checkMeta(engine, each.hooks, () => machineAt(`${level.name}/${level.naming.labelOf(id)}`, each.id));
  }

  // Those who listened to the child now hear the tree, as any who subscribe to it later do.
  const observers = child?.engine?.extras?.subscribers?.observers;
  if (observers?.size) {
    engine?.needExtras().subscribe({
      next: (snapshot) => observers.forEach((each) => void each.next?.(snapshot)),
      complete: () => observers.forEach((each) => void each.complete?.()),
    });
  }
  // An actor that the child had by itself must not go on driving its states.
  if (child?.engine?.extras?.live) child.engine.reset(child.engine.configuration, false);
  for (const { facade, isParallel } of inside) if (engine && !isParallel) Object.assign(facade, { [ENGINE]: engine });
  level.add(node, child, options);
  return node;
}
