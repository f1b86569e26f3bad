export type { CurrentState } from '../animation/controls.js';
export type { PlayOptions } from '../animation/play-options.js';
export type {
  AnimatorClipEvent,
  AnimatorEventMap,
  AnimatorFadeEvent,
  AnimatorStateEvent,
} from '../animation/playback/events.js';
export type { SavedAnimator } from '../animation/save.js';
export type {
  AnimatorState,
  BlendChild,
  BlendTree,
  ClipEvent,
  Condition,
  Controller,
  Interruption,
  Layer,
  Motion,
  Parameter,
  Route,
  StateRef,
  SubMachine,
  Sync,
  Transition,
} from '../controller/controller.js';
export type { HumanoidBone } from '../controller/humanoid-bones.js';
export type { NamesOf } from '../controller/names.js';
export { parseController } from '../controller/parse-controller.js';
export type { AnimatorOptions } from './animated-model.js';
export { Animator } from './animator.js';
export type { Constraint } from './constraint.js';
export { type Aim, type AimOptions, aim } from './constraints/aim.js';
export { type LookAt, type LookAtOptions, lookAt } from './constraints/look-at.js';
export { type PlantFeet, type PlantFeetOptions, plantFeet } from './constraints/plant-feet.js';
export { type Reach, type ReachOptions, reach } from './constraints/reach.js';
export { AnimatorCrowd } from './crowd/animator-crowd.js';
export type { AnimatorCrowdMember } from './crowd/member.js';
export type { AnimatorCrowdOptions, CrowdLevel } from './crowd/options.js';
export type { CrowdHit } from './crowd/picker.js';
export type { BoneMap } from './humanoid/corrections.js';
export { type Humanoid, type HumanoidOptions, humanoid } from './humanoid/humanoid.js';
export type { Pose } from './pose.js';
export { type RetargetOptions, retarget } from './retarget/retarget.js';
export type { RootMotionOptions } from './root-motion-option.js';
