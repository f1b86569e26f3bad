export { type UseAnimatorOptions, useAnimator } from './use-animator.js';
export { type UseCharacterOptions, useCharacter } from './use-character.js';
export type { ClockOptions } from './use-clock.js';
export { type UseRunnerOptions, useRunner } from './use-runner.js';
export { type Selectable, useSelector } from './use-selector.js';
