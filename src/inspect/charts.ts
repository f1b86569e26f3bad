import type { AnyStateMachine } from 'xstate';
import { controllerMachines } from '../animation/playback/layer-machine.js';
import type { Controller } from '../controller/controller.js';
import { parseController } from '../controller/parse-controller.js';
import { FramechartError, quote } from '../runtime/errors.js';
import { checkXState } from '../runtime/xstate/compatibility.js';
import { type Inspectable, isInspectable, probesOf } from './probe.js';

/** What can be drawn, exported or checked: an XState machine, something that is running, or a controller. */
export type ChartSource = AnyStateMachine | Inspectable | Controller;

/** A machine, or one layer of a controller. */
export interface NamedChart {
  readonly name: string;
  readonly machine: AnyStateMachine;
}

/** Whether this is an XState 5 machine, from any copy of that package. */
export function isMachine(value: unknown): value is AnyStateMachine {
  const machine = value as AnyStateMachine | undefined;
  return typeof machine?.getStateNodeById === 'function' && machine.root?.machine === machine;
}

/** Whether this is meant as a controller: plain data with `layers`. It may still be a faulty one. */
export function isController(value: unknown): value is Controller {
  if (typeof value !== 'object' || value === null || !('layers' in value)) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** The controller that a source is or, if it is an Animator, runs. */
export function controllerOf(source: ChartSource): Controller | undefined {
  const candidate = isInspectable(source) && 'controller' in source ? source.controller : source;
  return isController(candidate) ? candidate : undefined;
}

/** The charts in a source: one, or one for each layer of a controller or an Animator. */
export function chartsOf(source: ChartSource): NamedChart[] {
  checkXState();
  if (isMachine(source)) return [{ name: source.id, machine: source }];
  if (isController(source)) return [...controllerMachines(parseController(source))];
  if (!isInspectable(source)) {
    throw new FramechartError(
      'BAD_ARGUMENT',
      `Got ${quote(source)}. Pass a machine from XState 5's createMachine(), a controller (an object with layers), ` +
        'or a Runner, FSM, StateMachine, Crowd member or Animator.',
    );
  }
  return probesOf(source).map(({ name, machine }) => ({ name, machine }));
}
