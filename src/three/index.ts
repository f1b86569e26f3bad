export type { AnimatorClipEvent, AnimatorEventMap, AnimatorStateEvent } from '../animation/playback/events.js';
export type { RootMotionOptions } from '../animation/pose/root-motion.js';
export type { SavedAnimator } from '../animation/save.js';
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
} from '../controller/controller.js';
export { parseController } from '../controller/parse-controller.js';
export { Animator, type AnimatorOptions, type CurrentState, type PlayOptions } from './animator.js';
export type { BoneMap } from './humanoid/corrections.js';
export { type Humanoid, type HumanoidOptions, humanoid } from './humanoid/humanoid.js';
