// The machines whose saves are in fixtures/saves.json, and what is done with each after it is restored.
// The fixture was written by release 45e8cac from these scenes, so they may not change.
import { Crowd, Runner } from 'framechart';
import { guardChart, guardFsm, guardStateMachine } from '../saves/guard.js';
import { everything, meddle, randomFrom } from '../three/everything.js';

function onChart(make) {
  const calls = [];
  const machine = make(calls);
  const step = (random) => {
    if (random() < 0.2) machine.nextState = 'alert';
    machine.FSMRun(random());
    return [calls.splice(0), machine.value, machine.timeInState, machine.context.alerts];
  };
  return { machine, calls, step };
}

export const scenes = {
  Runner: () => onChart((owner) => new Runner(guardChart(), { owner, input: { alerts: 0 } })),
  'crowd member': () => onChart((owner) => new Crowd(guardChart()).add(owner, { alerts: 0 })),
  FSM() {
    const calls = [];
    const machine = guardFsm(calls);
    const step = (random) => {
      machine.FSMRun(random());
      machine.nextState = [0, 1, 2, 'a.b'][Math.floor(random() * 4)];
      return [calls.splice(0), machine.curState, machine.timeInState];
    };
    return { machine, calls, step };
  },
  StateMachine() {
    const calls = [];
    const machine = guardStateMachine(calls);
    machine.SetState(0);
    const step = (random) => {
      machine.Update(random());
      if (random() < 0.3) machine.SetState(0);
      return [calls.splice(0), machine.timeInState];
    };
    return { machine, calls, step };
  },
  Animator() {
    const { animator, calls, seen } = everything();
    const step = (random) => {
      for (let frame = 0; frame < 6; frame++) {
        animator.update(random() / 20);
        meddle(animator, random);
      }
      return Object.values(seen());
    };
    return { machine: animator, calls, step };
  },
};

/** What a scene shows over some seeded steps, with its numbers rounded. */
export function trace({ step, calls }, seed, steps) {
  const random = randomFrom(seed);
  const round = (_, value) => (typeof value === 'number' ? Number(value.toFixed(5)) : value);
  calls.length = 0;
  return Array.from({ length: steps }, () => JSON.stringify(step(random), round));
}
