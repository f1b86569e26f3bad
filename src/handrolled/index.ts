// Both originals with no XState, to compare with. The state classes are the very ones that `framechart` exports.
export { Condition } from '../classic/condition.js';
export type { FSMOptions, StateMachineOptions } from '../classic/rules.js';
export { State } from '../classic/state.js';
export { StateBase, type StateId } from '../classic/state-base.js';
export { StateNode } from '../classic/state-node.js';
export { Transition } from '../classic/transition.js';
export { FramechartError, type FramechartErrorCode } from '../runtime/errors.js';
export { FSM } from './fsm.js';
export { StateMachine } from './state-machine.js';
