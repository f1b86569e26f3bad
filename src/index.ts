export type { AnimatedState, ClipNotice } from './classic/animated-state.js';
export { Condition } from './classic/condition.js';
export { FSM } from './classic/fsm.js';
export type { FSMOptions, StateMachineOptions } from './classic/options.js';
export { State } from './classic/state.js';
export { StateBase, type StateId } from './classic/state-base.js';
export { type StateConfig, stateConfig } from './classic/state-config.js';
export { CoState } from './classic/state-machine/co-state.js';
export type { TransitionOptions } from './classic/state-machine/configured-transition.js';
export { FunctionState, type StateFunctions } from './classic/state-machine/function-state.js';
export type { StateOptions } from './classic/state-machine/level.js';
export { ParallelStates } from './classic/state-machine/parallel-states.js';
export { StateMachine } from './classic/state-machine.js';
export { StateNode } from './classic/state-node.js';
export { Transition } from './classic/transition.js';
export { Crowd, type CrowdMember, type CrowdOptions } from './runtime/crowd/crowd.js';
export type { FrameOrder } from './runtime/engine/engine.js';
export { FramechartError, type FramechartErrorCode } from './runtime/errors.js';
export { frameSetup, type StrictSetup } from './runtime/frame-setup.js';
export {
  type FrameEvent,
  type FrameMeta,
  frameTypes,
  type OwnerOf,
  type RequestOf,
  type StateKeyOf,
  type Timing,
  timing,
} from './runtime/frame-types.js';
export type { Playing } from './runtime/link/animator-adapter.js';
export { clipPast } from './runtime/link/clip-past.js';
export { Runner, type RunnerOptions } from './runtime/runner.js';
export type { Saved } from './runtime/saves/saved.js';
export { FrameLoop, type FrameLoopOptions } from './runtime/time/frame-loop.js';
export { type Coroutine, fromCoroutine } from './runtime/time/from-coroutine.js';
