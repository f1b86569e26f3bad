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
    const [raise, cancel, assign, not] = [c.entry[0], c.exit[0], xstate.assign({}), xstate.not('')] as Implementation[];
    chooseTransitions(machine, () => a.on.other);
    isChecked =
      holds('built-in actions', () => raise.delay === 5 && raise.execute && cancel.sendId && assign.assignment) &&
      holds('built-in guards', () => combinatorOf(not) === 'not') &&
      holds('steps', () => nodesOf(machine.getInitialSnapshot(inertScope))[1] === b) &&
      holds('actors', () => {
        const { update, _send, _stop, _snapshot, system } = xstate.createActor(machine) as unknown as ActorInside;
        return [update, _send, _stop, _snapshot, system._relay, system._sendInspectionEvent, system.scheduler].every(
          Boolean,
        );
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
