import { Condition, FSM, State, StateBase, StateMachine } from 'framechart';
import { assign, raise } from 'xstate';
import { chart } from '../support/calls.js';

// The version 1 fixtures are saves of these three machines. They may gain states, and must lose none.

/** A chart with parallel regions, history, both kinds of timer and a context. `gained` changes its states. */
export function guardChart(gained = (states) => states) {
  const note =
    (name) =>
    ({ context }) =>
      context.owner?.push(name);
  return chart({
    id: 'guard',
    type: 'parallel',
    states: gained({
      legs: {
        initial: 'patrol',
        states: {
          patrol: {
            initial: 'east',
            on: { 'next.alert': 'alert' },
            states: {
              east: { after: { 1000: 'west' } },
              west: { entry: note('west'), after: { 1000: 'east' } },
              last: { type: 'history' },
            },
          },
          alert: {
            entry: [
              note('alert'),
              assign({ alerts: ({ context }) => context.alerts + 1 }),
              raise({ type: 'shout', loud: true }, { delay: 500, id: 'shout' }),
            ],
            exit: note('calm'),
            after: { 2000: 'patrol.last' },
          },
        },
      },
      voice: { initial: 'quiet', states: { quiet: { on: { shout: 'loud' } }, loud: { entry: note('loud') } } },
    }),
  });
}

export function guardFsm(calls) {
  const fsm = new FSM(1);
  for (const id of [1, 2, 'a.b']) {
    fsm.AddState(
      id,
      Object.assign(new StateBase(id, null), {
        OnEnter: (...args) => calls.push(`enter ${id} ${args}`),
        OnExit: () => calls.push(`exit ${id}`),
      }),
    );
  }
  return fsm;
}

export function guardStateMachine(calls) {
  const machine = new StateMachine();
  for (const key of [0, 1])
    machine.AddState(
      key,
      Object.assign(new State(null), {
        OnEnter: () => calls.push(`enter ${key}`),
        OnExit: () => calls.push(`exit ${key}`),
      }),
    );
  machine.AddTransition(0, 1, new Condition(() => machine.timeInState >= 1));
  return machine;
}
