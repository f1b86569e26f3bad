import * as framechart from 'framechart';
import * as handrolled from 'framechart/handrolled';
import { expect, test } from 'vitest';
import { chart } from '../support/calls.js';
import { namesOf } from '../support/names.js';

const { Condition, Crowd, FrameLoop, FSM, Runner, State, StateBase, StateMachine } = framechart;

const BASIC = 'FSMRun curState nextState stop timeInState';
const MEMBER = `${BASIC} bufferRequest context fixedRun getSnapshot machine matches restore save send subscribe value`;
const OF_FSM = 'AddState GetState RemoveSatate RemoveState request';
const OF_STATE_MACHINE = 'AddAnyTransition AddState AddTransition FixedUpdate SetState Update';
const OF_UNITY_HFSM = [
  'AddExitTransition AddExitTransitionFromAny AddTwoWayTransition GetActiveHierarchyPath GetState HasPendingTransition',
  'Init OnAction PendingStateName RequestExit RequestStateChange SetStartState StateCanExit StateChanged Trigger',
  'TriggerLocally',
].join(' ');

test.each([
  ['a Runner', () => new Runner(chart({})), `${MEMBER} actor replace`],
  ['a crowd member', () => new Crowd(chart({})).add({}), `${MEMBER} actor replace`],
  ['a Crowd', () => new Crowd(chart({})), 'FSMRun add fixedRun machine remove size'],
  ['an FSM', () => new FSM(1), `${MEMBER} actor ${OF_FSM}`],
  ['a StateMachine', () => new StateMachine(), `${MEMBER} actor ${OF_STATE_MACHINE} ${OF_UNITY_HFSM}`],
  ['a hand-rolled FSM', () => new handrolled.FSM(1), `${BASIC} ${OF_FSM}`],
  ['a hand-rolled StateMachine', () => new handrolled.StateMachine(), `${BASIC} fixedRun ${OF_STATE_MACHINE}`],
  ['a StateNode', () => new StateMachine().AddState(0, new State(null)), 'AddTransition Key State Transitions'],
  ['a Condition', () => new Condition(() => true), 'Evaluate label'],
  ['a FrameLoop', () => new FrameLoop(), 'add advance fixedStep paused remove start step stop timeScale'],
])('%s has only its documented members', (_, make, names) => {
  expect(namesOf(make())).toEqual(names.split(' ').sort());
});

test.each([
  ['on XState', framechart],
  ['hand-rolled', handrolled],
])('a subclass of the FSM %s may have its own running, step and state', (_, classes) => {
  class Hero extends classes.FSM {
    running = false;
    state = 'mine';
    step() {
      throw new Error('not the machine’s');
    }
  }
  const hero = new Hero(1);
  for (const id of [1, 2]) hero.AddState(id, new StateBase(id, null));
  hero.nextState = 2;
  hero.FSMRun();
  expect([hero.curState, hero.running, hero.state]).toEqual([2, false, 'mine']);
});

/** Vue's `reactive` does this to an object and all that it holds. A #private field fails behind a Proxy. */
const proxied = (target) => new Proxy(target, {});

test.each([
  ['on XState', framechart],
  ['hand-rolled', handrolled],
])('a loop and both machines %s work behind a Proxy', (_, classes) => {
  const [loop, fsm, machine] = [new FrameLoop(), new classes.FSM(1), new classes.StateMachine()].map(proxied);
  for (const id of [1, 2]) fsm.AddState(id, new StateBase(id, null));
  const [node] = [1, 2].map((key) => proxied(machine.AddState(key, proxied(new framechart.FunctionState()))));
  node.AddTransition(2, proxied(new Condition(() => true)));
  machine.SetState(1);
  fsm.nextState = 2;
  loop.add(fsm);
  loop.add(machine);
  loop.timeScale = 2;
  loop.advance(0.125);
  loop.advance(0.125);
  expect([fsm.curState, fsm.timeInState, machine.curState, machine.timeInState]).toEqual([2, 0.25, 2, 0.25]);
});
