import { FSM, StateMachine } from 'framechart';
import * as handrolled from 'framechart/handrolled';
import type { Contender } from '../workload.js';
import { bareSwitch } from './bare-switch.js';
import { crowdContender, runner, xstate } from './charts.js';
import { childMachines } from './child-machines.js';
import { fsmContender } from './fsm.js';
import { BareFSM, BareStateMachine } from './originals.js';
import { stateMachineContender } from './state-machine.js';
import { yuka } from './yuka.js';

/** Every engine, by the name that the report gives it. */
export const contenders: Record<string, Contender> = {
  switch: bareSwitch,
  Yuka: yuka,
  'bare FSM': fsmContender(BareFSM),
  'bare StateMachine': stateMachineContender(BareStateMachine),
  'hand-rolled FSM': fsmContender(handrolled.FSM),
  'hand-rolled StateMachine': stateMachineContender(handrolled.StateMachine),
  'plain XState': xstate,
  FSM: fsmContender(FSM),
  StateMachine: stateMachineContender(StateMachine),
  'StateMachine, with child machines': childMachines,
  Runner: runner,
  'Crowd, plain loop': crowdContender(false),
  Crowd: crowdContender(true),
};
