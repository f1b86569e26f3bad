export type { CharacterSource } from './input.js';
export { type Character, type LoadOptions, loadCharacter } from './load-character.js';
export type { ReportEntry } from './report.js';
