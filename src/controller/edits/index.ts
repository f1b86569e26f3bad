// Pure edits to a controller, for the Studio. Each takes a valid controller and gives a new one, or throws.
export type { MachinePositions, Position } from '../controller.js';
export { HUMANOID_BONES, type HumanoidBone } from '../humanoid-bones.js';
export { freeName, isSame, type Patch, patched, reordered } from './copying.js';
export * from './events.js';
export * from './history.js';
export * from './layers.js';
export * from './merge.js';
export * from './motions.js';
export { tidyName } from './naming.js';
export * from './parameters.js';
export { defaultOf, resolve } from './references.js';
export { rewrite } from './rewrite.js';
export * from './states.js';
export * from './transitions.js';
export {
  type Address,
  isSubMachine,
  type Machine,
  type Member,
  machineAt,
  memberAt,
  membersOf,
  type Path,
  sourceOf,
  startsWith,
} from './tree.js';
