import { readFileSync } from 'node:fs';
import * as adapter from 'framechart';
import * as handrolled from 'framechart/handrolled';
import { expect, test } from 'vitest';
import { ACTOR_TIMES } from '../support/random-chart.js';

const recordings = readFileSync(new URL('../fixtures/conformance/fsm.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

test.each([
  ...ACTOR_TIMES.map(([name, from]) => [`on XState, with ${name},`, adapter, from]),
  ['hand-rolled', handrolled, Infinity],
])('the FSM %s matches every recording of the C#', (_, { FSM, StateBase }, from) => {
  expect(recordings).toHaveLength(40);
  for (const { initial, steps } of recordings) {
    const fsm = new FSM(initial);
    let frame = { calls: [], writes: {} };
    const stateCalled = (id, name) => {
      const state = Object.assign(new StateBase(id, null), { name });
      for (const hook of ['OnEnter', 'OnStay', 'OnExit']) {
        state[hook] = () => {
          frame.calls.push(`${name}.${hook}`);
          if (hook in frame.writes) fsm.nextState = frame.writes[hook];
        };
      }
      return state;
    };
    for (const [index, { op, id, name, writes, ...expected }] of steps.entries()) {
      const actor = index >= from && fsm.actor;
      if (op === 'add') fsm.AddState(id, stateCalled(id, name));
      if (op === 'remove') fsm.RemoveSatate(id);
      if (op === 'get') expect(name === null ? fsm.GetState(id) : fsm.GetState(id).name).toBe(name);
      if (op === 'next') fsm.nextState = id;
      if (op !== 'run') continue;
      frame = { calls: [], writes };
      fsm.FSMRun();
      expect({ calls: frame.calls, curState: fsm.curState, nextState: fsm.nextState }).toEqual(expected);
      if (actor) expect(actor.getSnapshot().value).toBe(String(expected.curState));
    }
  }
});
