// What the methods of a `StateMachine` have in common. They are not its members, so that a subclass may use any name.
import { ENGINE } from '../../runtime/engine/call.js';
import { FramechartError } from '../../runtime/errors.js';
import { checkArgument } from '../../runtime/options.js';
import type { Condition } from '../condition.js';
import { checkId, notStarted } from '../rules.js';
import type { StateId } from '../state-base.js';
import type { Nestable } from './add-state.js';
import { CAN_EXIT } from './chart-writer.js';
import { ConfiguredTransition, eventOf, TRIGGER, type TransitionOptions } from './configured-transition.js';
import type { StateMachineEngine } from './engine.js';
import { LEVEL, type Level, notActive } from './level.js';

interface Machine extends Nestable {
  readonly [ENGINE]: StateMachineEngine;
}

/** How an error message names a machine and its state. */
export function whereIs(machine: Machine): string {
  return machine[LEVEL].where();
}

/** Refuses a method that is for the whole tree, if it is called on a child machine. */
export function checkOutermost({ [LEVEL]: level }: Machine, method: string): void {
  if (level.holder === undefined) return;
  throw new FramechartError(
    'BAD_ARGUMENT',
    `${level.where()} is a state of another machine, so it has no ${method} of its own. Call the outermost machine's.`,
  );
}

/** Tells the chart that a machine's current state may be left. */
export function allowExit(level: Level): void {
  if (level.active?.holds) level.engine?.post({ type: CAN_EXIT, ...level.address, entries: level.entries });
}

/** A transition to a state, which may be added later. */
export function transitionTo(
  machine: Machine,
  to: StateId,
  condition: Condition | null,
  options?: TransitionOptions,
): ConfiguredTransition {
  checkId(() => whereIs(machine), to);
  return new ConfiguredTransition(to, condition, options ?? {});
}

/** Adds a transition out of a state or, with null, out of any. */
export function addTransition(machine: Machine, from: StateId | null, transition: ConfiguredTransition): void {
  const level = machine[LEVEL];
  if (from === null) level.any.push(transition);
  else level.memberOf(from).node.Transitions.add(transition);
  level.change();
}

/** The event for a trigger. What cannot be one throws. */
export function triggerEvent(machine: Machine, trigger: string | number): string {
  checkArgument(() => whereIs(machine), 'the trigger', trigger, TRIGGER);
  return eventOf(trigger);
}

/** Whether a machine is running. One that has no current state throws, unless a switch may be about to give it one. */
export function mayCall(machine: Machine, method: string): boolean {
  const engine = machine[ENGINE];
  const level = machine[LEVEL];
  if (!engine.running) engine.ignore(method);
  else if (engine.depth === 0 && !level.active)
    throw level.holder ? notActive(level, method) : notStarted(level.where());
  return engine.running;
}

/** Sends the chart an event that is meant for a machine's own level. */
export function sendWithin(machine: Machine, method: string, type: string, fields?: object): void {
  const level = machine[LEVEL];
  if (mayCall(machine, method)) machine[ENGINE].send({ type, ...level.address, ...fields });
}
