export type { CharacterClips } from './animation/clip-parts.js';
export { Character } from './character.js';
export { type CharacterChart, type CharacterContext, type CharacterMotor, characterChart } from './chart.js';
export type { ButtonBinding, StandardButton } from './input/bindings.js';
export { Input, type InputOptions } from './input/input.js';
export type { CharacterMachine, CharacterStates } from './machine.js';
export type { CharacterOptions } from './options.js';
export type { RapierModule, RapierWorld } from './physics.js';
export type { SavedCharacter } from './save.js';
