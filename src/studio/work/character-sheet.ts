import { type History, startHistory } from '../../controller/edits/index.js';
import { characterText, NO_SETUP, type Setup } from '../files/character-file.js';

/** An open character. The browser keeps each between visits. */
export interface CharacterSheet {
  /** Of its file. It is empty until the character has one. */
  readonly path: string;
  readonly history: History<Setup>;
  /** The character as it was last opened, saved or proposed. */
  readonly saved: Setup;
  /** The file's version then. */
  readonly version?: string;
  /** Whether it came from the served folder. */
  readonly inFolder?: boolean;
}

/** A sheet for a character that has just been read or proposed. */
export function newCharacterSheet(path = '', setup = NO_SETUP): CharacterSheet {
  return { path, history: startHistory(setup), saved: setup };
}

/** Whether two characters would be the same file. */
export function isSameSetup(a: Setup, b: Setup): boolean {
  return a === b || characterText(a, '') === characterText(b, '');
}
