import type { AnyActorScope, AnyStateMachine } from 'xstate';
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
  snapshotIn,
} from './internals.js';

/** A machine that has each of the things that the checks look into. */
function sampleMachine(): AnyStateMachine {
  const entry = marker((raised) => raised.push({ type: 'go' }));
  const c = { after: { 5: 'b' }, invoke: { src: xstate.createMachine({}) } };
  const machine = xstate.createMachine({
    id: 'm',
    initial: 'a',
    states: { a: { entry, on: { other: 'b' } }, b: {}, c },
  });
  chooseTransitions(machine, () => machine.states.a.on.other);
  return machine;
}

const inside = (actionOrGuard: unknown): Implementation => actionOrGuard as Implementation;

/** For each part of XState, what must all be truthy. */
const CHECKS: Record<string, (machine: AnyStateMachine) => unknown[]> = {
  machines: ({ states: { c } }) => [c.invoke[0].src === 'xstate.invoke.0.m.c', c.transitions.has('xstate.after.5.m.c')],
  'built-in actions': ({ states: { c } }) => {
    const [raise, cancel] = [inside(c.entry[0]), inside(c.exit[0])];
    const assign = inside(xstate.assign({}));
    const spawn = inside(xstate.spawnChild('name', { id: 'id' }));
    return [
      `${[raise.type, cancel.type, assign.type]}` === 'xstate.raise,xstate.cancel,xstate.assign',
      raise.delay === 5 && raise.event && raise.id?.startsWith('xstate.after.') && raise.resolve && raise.execute,
      cancel.sendId,
      assign.assignment && assign.resolve,
      spawn.src === 'name' && spawn.id === 'id',
      inside(xstate.sendTo('', { type: '' })).retryResolve,
    ];
  },
  'built-in guards': () => {
    const { check, stateValue } = inside(xstate.stateIn('b'));
    return [combinatorOf(inside(xstate.not(''))) === 'not', check, stateValue === 'b'];
  },
  steps: (machine) => {
    const first = machine.getInitialSnapshot(inertScope);
    return [
      nodesOf(first)[1] === machine.states.b,
      snapshotIn(first, [machine.root, machine.states.c], {}).value === 'c',
    ];
  },
  actors: (machine) => {
    let scope: AnyActorScope | undefined;
    const parent = xstate.createActor(machine);
    const getInitialSnapshot = (given: AnyActorScope): object => {
      scope = given;
      return {};
    };
    const options = { parent, input: 1, systemId: 'id', syncSnapshot: true, src: 'name' };
    const actor = xstate.createActor(
      { getInitialSnapshot } as unknown as AnyStateMachine,
      options,
    ) as unknown as ActorInside;
    const { input, systemId, syncSnapshot } = actor.options;
    const { _relay, _sendInspectionEvent, scheduler } = actor.system;
    return [
      scope?.self === actor,
      actor.src === 'name',
      ...[scope?.id, scope?.defer, scope?.stopChild, input, systemId, syncSnapshot],
      ...[actor.logic, actor.start, actor.update, actor._send, actor._stop, actor._snapshot, actor._parent],
      ...[_relay, _sendInspectionEvent, scheduler.schedule, scheduler.cancel, scheduler.cancelAll],
    ];
  },
};

let isChecked = false;

/** Checks, once, that the installed XState still has the less public parts that internals.ts describes. */
export function checkXState(): void {
  if (isChecked) return;
  let part = 'machines';
  let cause: unknown;
  try {
    const machine = sampleMachine();
    isChecked = Object.entries(CHECKS).every(([name, check]) => {
      part = name;
      return check(machine).every(Boolean);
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
