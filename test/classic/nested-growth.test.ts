import { Condition, CoState, FunctionState, ParallelStates, State, StateMachine } from 'framechart';
import { describe, expect, test } from 'vitest';
import { thrown } from '../support/calls.js';
import { recorded, recordings } from './recorded-machine.js';

let spares = 0;
const change = (machine) => machine.AddState(`spare ${spares++}`, new State(null));

function machineOf(start, states, options = {}) {
  const machine = new StateMachine();
  for (const [key, state] of Object.entries(states)) machine.AddState(key, state, options[key]);
  machine.SetStartState(start);
  return machine;
}

/** Starts a machine, and changes it before each of a few frames. */
function unsettled(machine) {
  machine.Init();
  for (let frame = 0; frame < 8; frame++) {
    change(machine);
    machine.Update(0);
  }
  return machine;
}

test('a child machine that gains a state before each of 100 frames switches to it, and keeps little', () => {
  gc();
  const before = process.memoryUsage().heapUsed;
  const child = machineOf('s0', { s0: new State(null) });
  const root = machineOf('child', { child });
  root.Init();
  for (let index = 1; index <= 100; index++) {
    child.AddState(`s${index}`, new State(null));
    if (index % 2) child.AddTransition(`s${index - 1}`, `s${index}`, null);
    else child.SetState(`s${index}`);
    root.Update(0.25);
    expect(root.value).toEqual({ child: `s${index}` });
  }
  expect([root.matches('child.s100'), root.timeInState, child.timeInState]).toEqual([true, 25, 0.25]);
  root.stop();
  gc();
  expect(process.memoryUsage().heapUsed - before).toBeLessThan(1e7);
});

test('a machine that changes before every step matches the recordings of UnityHFSM, and saves as one that did not', () => {
  for (const [run, { machine: definition, steps }] of recordings.entries()) {
    // Each change makes a new chart, so every sixth run has to do.
    if (run % 6 !== 5) continue;
    const [changing, still] = [recorded(definition), recorded(definition)];
    for (const [index, step] of steps.entries()) {
      change(changing.machine);
      expect(changing.play(step), `run ${run}, step ${index}`).toEqual({ calls: step.calls, path: step.path });
      still.play(step);
    }
    const { states, classic } = still.machine.save();
    expect(changing.machine.save()).toMatchObject({ states, classic });
  }
});

describe('in a machine that keeps changing', () => {
  test('regions, remembered states and delays keep their time', () => {
    const legs = machineOf('walk', { walk: new State(null), run: new State(null) });
    const arms = machineOf('rest', { rest: new State(null), wave: new State(null) });
    legs.AddTransition('walk', 'run', null, { after: 1 });
    arms.AddTransition('rest', 'wave', null, { after: 2 });
    const move = new ParallelStates().AddState('legs', legs, { remember: true }).AddState('arms', arms);
    const root = unsettled(machineOf('move', { move, sit: new State(null) }));
    const seen = [undefined, undefined, 'sit', 'move', undefined].map((key) => {
      change(legs);
      if (key) root.SetState(key);
      root.Update(1);
      return [root.value, legs.timeInState, arms.timeInState];
    });
    expect(seen).toEqual([
      [{ move: { legs: 'run', arms: 'rest' } }, 0, 1],
      [{ move: { legs: 'run', arms: 'wave' } }, 1, 0],
      ['sit', 0, 0],
      [{ move: { legs: 'run', arms: 'rest' } }, 1, 1],
      [{ move: { legs: 'run', arms: 'wave' } }, 2, 0],
    ]);
  });

  test('a hook sees the whole chart, and the actor that it asks for lasts', () => {
    let seen: unknown[] = [];
    let actor: { getSnapshot(): { value: unknown } } | undefined;
    const onEnter = () => {
      const snapshot = root.getSnapshot();
      ({ actor } = root);
      seen = [root.value, snapshot.value, snapshot.can({ type: 'hit' }), 'dead' in root.machine.states];
    };
    const fight = machineOf('aim', { aim: new State(null), fire: new FunctionState({ onEnter }) });
    const root = machineOf('fight', { fight, dead: new State(null) });
    root.AddTransition('fight', 'dead', new Condition(() => true), { trigger: 'hit' });
    unsettled(root);
    fight.SetState('fire');
    root.Update();
    expect(seen).toEqual([{ fight: 'aim' }, { fight: 'aim' }, true, true]);
    expect([root.actor === actor, actor?.getSnapshot().value]).toEqual([true, { fight: 'fire' }]);
  });

  test('one who subscribes in a hook can save when told of that step', () => {
    const saves = [];
    const onEnter = () => root.subscribe(() => saves.push(root.save()));
    const fight = machineOf('aim', { aim: new State(null), fire: new FunctionState({ onEnter }) });
    const root = unsettled(machineOf('fight', { fight }));
    fight.SetState('fire');
    expect(saves).toEqual([root.save()]);
    expect(saves[0].states.map(({ path }) => path)).toContainEqual(['fight', 'fire']);
  });

  test('a switch beside a coroutine does not start it again', () => {
    let starts = 0;
    const watch = new CoState(function* () {
      starts++;
      for (;;) yield;
    });
    const legs = machineOf('walk', { walk: new State(null), run: new State(null) });
    const both = new ParallelStates().AddState('watch', watch).AddState('legs', legs);
    const root = unsettled(machineOf('sit', { sit: new State(null), both }));
    root.SetState('both');
    for (const key of ['run', 'walk', 'run']) {
      root.Update(1);
      legs.SetState(key);
    }
    expect(starts).toBe(1);
  });

  test('a cycle is reported by the names of its states', () => {
    const ghost = { ghost: true };
    const states = { idle: new State(null), ping: new State(null), pong: new State(null) };
    const root = machineOf('idle', states, { ping: ghost, pong: ghost });
    root.AddTransition('ping', 'pong', null);
    root.AddTransition('pong', 'ping', null);
    unsettled(root);
    expect(thrown(() => root.SetState('ping')).message).toMatch(/ghost states "p[io]ng", "p[io]ng" lead/);
  });
});
