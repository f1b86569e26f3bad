import { Runner, State, stateConfig } from 'framechart';
import { expect, test } from 'vitest';
import { chart, codeOf, recorder } from '../support/calls.js';

test("stateConfig runs the class's hooks and your own actions, and keeps the rest of your config", () => {
  const { log, take } = recorder();
  const hooks = Object.fromEntries(['OnEnter', 'OnUpdate', 'OnFixedUpdate', 'OnExit'].map((name) => [name, log(name)]));
  const walk = stateConfig(() => Object.assign(new State(null), hooks), {
    entry: ['named', log('entry')],
    exit: log('exit'),
    meta: { onStay: log('stay'), onFixedStay: log('fixed'), label: 'Walking' },
    after: { 1000: 'rest' },
  });
  const runner = new Runner(
    chart({ initial: 'walk', states: { walk, rest: {} } }, { actions: { named: log('named') } }),
  );
  runner.fixedRun();
  runner.FSMRun(1);
  expect(take().join(' ')).toBe('OnEnter named entry OnFixedUpdate fixed OnUpdate stay exit OnExit');
  expect([runner.curState, runner.machine.states.walk.meta.label]).toEqual(['rest', 'Walking']);
});

test('stateConfig refuses a class whose hook of every frame is a generator', () => {
  class Patrol extends State {
    *OnUpdate() {}
  }
  const machine = chart({ initial: 'a', states: { a: stateConfig(() => new Patrol(null)) } });
  expect(codeOf(() => new Runner(machine))).toBe('BAD_STAY_ACTION');
});
