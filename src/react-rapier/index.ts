export { type UseRapierCharacterOptions, useRapierCharacter } from './use-rapier-character.js';
