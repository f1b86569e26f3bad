import { Condition, FSM, State, StateBase, StateMachine } from 'framechart';
import { expect, test } from 'vitest';
import { seeded } from '../support/calls.js';

/** Five states whose hooks draw on `world.random`, which a test can put back as it was. */
function hooked(world, machine, Base, names, add) {
  for (let id = 1; id <= 5; id++) {
    const state = new Base(id, null);
    for (const name of names) {
      state[name] = (...args) => {
        world.calls.push(`${name} ${id} (${args}) ${machine.timeInState}`);
        if (world.random.chance(0.1)) add(1 + world.random.below(5));
      };
    }
    machine.AddState(id, state);
  }
  return machine;
}

const makers = {
  FSM(world) {
    const fsm = new FSM(1, { enterInitial: true });
    return hooked(world, fsm, StateBase, ['OnEnter', 'OnStay', 'OnExit'], (id) => fsm.request(id, 'to', id));
  },
  StateMachine(world) {
    const machine = new StateMachine();
    hooked(world, machine, State, ['OnEnter', 'OnUpdate', 'OnExit'], (id) => {
      machine.nextState = id;
    });
    for (let id = 1; id <= 5; id++)
      machine.AddTransition(id, (id % 5) + 1, new Condition(() => machine.timeInState >= id / 10));
    machine.SetState(1);
    return machine;
  },
};

test.each(Object.keys(makers))("a %s's save, through JSON into a new one, gives the same next 300 frames", (kind) => {
  for (let seed = 0; seed < 40; seed++) {
    const world = { calls: [], random: seeded(seed) };
    const play = (machine, frames, from) => {
      Object.assign(world, { calls: [], random: seeded(from) });
      for (let frame = 0; frame < frames; frame++) machine.FSMRun(world.random.pick([1 / 60, 1 / 144, 0.1]));
      return [world.calls, machine.curState, machine.nextState];
    };
    const [original, restored] = [makers[kind](world), makers[kind](world)];
    play(original, seed * 3, seed);
    const text = JSON.stringify(original.save());
    const expected = play(original, 300, seed + 99);
    restored.restore(JSON.parse(text));
    expect(play(restored, 300, seed + 99)).toEqual(expected);
  }
});
