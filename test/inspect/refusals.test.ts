import { Crowd, FSM, Runner, StateBase } from 'framechart';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { Refusals } from '../../src/inspect/panel/refusals.js';
import { probesOf } from '../../src/inspect/probe.js';

const chart = createMachine({ initial: 'a', on: { 'next.a': '.a', 'next.b': '.b' }, states: { a: {}, b: {} } });

test.each([
  ['a Runner', () => [new Runner(chart)]],
  [
    'an FSM',
    () => {
      const fsm = new FSM('a');
      for (const id of ['a', 'b']) fsm.AddState(id, new StateBase(id));
      return [fsm];
    },
  ],
  [
    "a Crowd's member",
    () => {
      const crowd = new Crowd(chart);
      return [crowd.add({}), crowd];
    },
  ],
])('a refusal of %s is shown for six seconds of game time, or until its next transition', (_, make) => {
  const [machine, driver = machine] = make();
  const [probe] = probesOf(machine);
  const refusals = new Refusals(probe);
  probe.watch((note) => note.kind === 'step' && refusals.stepped(note.frame, note.transitions));
  const shownAfter = (seconds, request?) => {
    if (request) machine.nextState = request;
    for (let frame = 0; frame < seconds * 10; frame++) {
      driver.FSMRun(0.1);
      refusals.news();
    }
    return refusals.shown().map(({ request }) => request);
  };
  shownAfter(1);
  expect(shownAfter(1, 'a')).toEqual(['a']);
  expect(shownAfter(4, 'b')).toEqual(['a']);
  expect(shownAfter(2)).toEqual([]);
  expect(shownAfter(60, 'b')).toEqual(['b']);
  machine.send({ type: 'next.a' });
  expect(shownAfter(1)).toEqual([]);
});

test('a machine that is given no time keeps a refusal for as many frames as six seconds have', () => {
  const runner = new Runner(chart);
  const [probe] = probesOf(runner);
  const refusals = new Refusals(probe);
  probe.watch(() => refusals.news());
  const shownAfter = (frames, request?) => {
    if (request) runner.nextState = request;
    for (let frame = 0; frame < frames; frame++) runner.FSMRun();
    return refusals.shown().map(({ request }) => request);
  };
  shownAfter(1, 'a');
  expect(shownAfter(350, 'b')).toEqual(['a']);
  expect(shownAfter(20)).toEqual([]);
});
