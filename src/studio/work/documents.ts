import { readCharacter } from '../files/character-file.js';
import { loadController, type Progress } from '../files/load-controller.js';
import { fileName, isJson, ofKind, type StudioFile, stampOf } from '../files/studio-file.js';
import { type CharacterSheet, isSameSetup, newCharacterSheet } from './character-sheet.js';
import type { Editor } from './editor.js';
import type { Library } from './library.js';
import { rebaseSetup } from './rebasing.js';
import { reopened } from './reopening.js';
import { hasWork, type Sheet } from './sheet.js';
import { withChange } from './steps.js';

/** How a controller is read. */
export interface OpenOptions {
  /** The file takes the place of any unsaved edits, which undo brings back. */
  discard?: boolean;
  cuts?: boolean;
}

/** Reads controllers and characters into the editor, and follows their files. Each method gives what went wrong. */
export class Documents {
  /** By path, the version of each file that could not be read. */
  readonly unreadable = new Map<string, string>();

  constructor(
    private readonly editor: Editor,
    private readonly library: Library,
    private readonly progress: Progress,
  ) {}

  /** How a document's file differs from the one that it was read from or saved as, if it does. */
  changeOf({ path, version, inFolder }: Sheet | CharacterSheet): 'deleted' | 'unreadable' | 'changed' | undefined {
    const file = this.library.files.get(path);
    if (!file) return inFolder ? 'deleted' : undefined;
    const now = this.#versionOf(file);
    if (now === version) return undefined;
    return this.unreadable.get(path) === now ? 'unreadable' : 'changed';
  }

  /** The documents on show whose files have changed under unsaved work, and wait for the user's word. */
  get behind(): string[] {
    return [this.editor.sheet, this.editor.characterSheet]
      .filter((sheet) => isJson(sheet.path) && hasWork(sheet) && this.changeOf(sheet) === 'changed')
      .map(({ path }) => path);
  }

  openController(file: StudioFile, { discard, cuts }: OpenOptions = {}): Promise<string[]> {
    const { editor } = this;
    const { path, inFolder } = file;
    return this.#reading(file, async (version) => {
      this.progress(`Loading ${fileName(file)}`);
      const cut = cuts ?? editor.sheets.get(path)?.cuts ?? 'default';
      const assets = ofKind('unity', this.library.files.values());
      const reading = await loadController(file, assets, cut === 'default' ? undefined : cut, this.progress);
      const bytes = isJson(path) ? await file.read() : undefined;
      const sheet = reopened(path, editor.sheets.get(path), reading, discard);
      editor.show({ ...sheet, bytes, inFolder, version, cuts: reading.canCut ? cut : undefined });
    });
  }

  /** If the character is open already, the file's contents are one step, which can be undone. */
  openCharacter(file: StudioFile): Promise<string[]> {
    const { editor, library } = this;
    const { path, inFolder } = file;
    return this.#reading(file, async (version) => {
      const saved = await readCharacter(file);
      let { history } = editor.characters.get(path) ?? newCharacterSheet(path, saved);
      if (!isSameSetup(saved, history.present)) history = withChange(history, 'Reload', saved, rebaseSetup);
      // The file says which of the files at hand are the character's.
      library.see(ofKind('character', library.files.values()));
      editor.showCharacter({ path, history, saved, version, inFolder });
    });
  }

  /** Reads the documents on show again if their files have changed. One with unsaved work or redo steps is left `behind`. */
  async follow(): Promise<string[]> {
    const { editor } = this;
    const problems: string[] = [];
    const changed = (sheet: Sheet | CharacterSheet): StudioFile | undefined =>
      this.changeOf(sheet) === 'changed' ? this.library.files.get(sheet.path) : undefined;
    const character = changed(editor.characterSheet);
    if (character && !hasWork(editor.characterSheet)) problems.push(...(await this.openCharacter(character)));
    else if (character) {
      const setup = await readCharacter(character).catch(() => undefined);
      const { characterSheet: sheet } = editor;
      const { path, version, inFolder } = character;
      if (setup && sheet.path === path && isSameSetup(setup, sheet.saved))
        editor.showCharacter({ ...sheet, version, inFolder });
    }
    const file = changed(editor.sheet);
    // A new import of a Unity file is merged with the edits.
    if (file && !(isJson(file.path) && hasWork(editor.sheet))) problems.push(...(await this.openController(file)));
    else if (file) {
      const { path, version, inFolder } = file;
      const isSame = (await (await file.read()).text()) === (await editor.sheet.bytes?.text());
      if (isSame && editor.sheet.path === path) editor.show({ ...editor.sheet, version, inFolder });
    }
    return problems;
  }

  #versionOf(file: StudioFile): string {
    return isJson(file.path) ? file.version : stampOf(ofKind('unity', this.library.files.values()));
  }

  async #reading(file: StudioFile, read: (version: string) => Promise<void>): Promise<string[]> {
    const version = this.#versionOf(file);
    try {
      await read(version);
      this.unreadable.delete(file.path);
      return [];
    } catch (error) {
      this.unreadable.set(file.path, version);
      return [`${fileName(file)} was not opened: ${(error as Error).message}`];
    }
  }
}
