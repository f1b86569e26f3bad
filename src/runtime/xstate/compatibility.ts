// A namespace, so that a version that lacks one of these names reaches the check instead of failing to link.
import * as xstate from 'xstate';
import { FramechartError } from '../errors.js';
import {
  type ActorInside,
  chooseTransitions,
  combinatorOf,
  type Implementation,
  inertScope,
  marker,
  nodesOf,
} from './internals.js';

let isChecked = false;

/** Checks, once, that the installed XState still has the less public parts that internals.ts describes. */
export function checkXState(): void {
  if (isChecked) return;
  let part = 'machines';
  const holds = (name: string, test: () => unknown): boolean => {
    part = name;
    return !!test();
  };
  let cause: unknown;
  try {
    const entry = marker((raised) => raised.push({ type: 'go' }));
    const states = { a: { entry, on: { other: 'b' } }, b: {}, c: { after: { 5: 'b' } } };
    const machine = xstate.createMachine({ initial: 'a', states });
    const { a, b, c } = machine.states;
    const builtIns: unknown[] = [
      c.entry[0],
      c.exit[0],
      xstate.assign({}),
      xstate.sendTo('', { type: '' }),
      xstate.not(''),
      xstate.stateIn('b'),
    ];
    const [raise, cancel, assign, sendTo, not, stateIn] = builtIns as Implementation[];
    chooseTransitions(machine, () => a.on.other);
    isChecked =
      holds('built-in actions', () =>
        [
          raise.delay === 5,
          raise.event,
          raise.id,
          raise.resolve,
          raise.execute,
          cancel.sendId,
          assign.assignment,
          sendTo.retryResolve,
        ].every(Boolean),
      ) &&
      holds('built-in guards', () => combinatorOf(not) === 'not' && stateIn.check && stateIn.stateValue === 'b') &&
      holds('steps', () => nodesOf(machine.getInitialSnapshot(inertScope))[1] === b) &&
      holds('actors', () => {
        const options = { parent: xstate.createActor(machine) };
        const { logic, update, _send, _stop, _snapshot, _parent, system } = xstate.createActor(
          machine,
          options,
        ) as unknown as ActorInside;
        return [
          logic,
          update,
          _send,
          _stop,
          _snapshot,
          _parent,
          system._relay,
          system._sendInspectionEvent,
          system.scheduler,
        ].every(Boolean);
      });
  } catch (error) {
    cause = error;
  }
  if (isChecked) return;
  throw new FramechartError(
    'UNSUPPORTED_XSTATE',
    `This version of XState has changed how its ${part} work inside, and framechart relies on that. ` +
      'Install xstate@5.33, or a newer framechart.',
    { cause },
  );
}
