import type { Animated } from '../runtime/link/animator-adapter.js';
import type * as rules from './rules.js';

/** Options of a `StateMachine`. */
export interface StateMachineOptions extends rules.StateMachineOptions {
  /** What its states' `meta.play` and `meta.set` act on. Each frame then runs the animator too. */
  animator?: Animated;
}

/** Options of an `FSM`. */
export interface FSMOptions extends rules.FSMOptions, StateMachineOptions {}
