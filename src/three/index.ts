export { Animator, type AnimatorOptions, type CurrentState, type PlayOptions } from './animator.js';
export type { AnimatorClipEvent, AnimatorEventMap, AnimatorStateEvent } from './animator-events.js';
export type {
  AnimatorState,
  BlendChild,
  BlendTree,
  ClipEvent,
  Condition,
  Controller,
  Layer,
  Motion,
  Parameter,
  Route,
  StateRef,
  SubMachine,
  Transition,
} from './controller.js';
export { parseController } from './parse-controller.js';
export type { RootMotionOptions } from './root-motion.js';
export type { SavedAnimator } from './save-animator.js';
