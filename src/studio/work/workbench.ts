import { NO_SETUP } from '../files/character-file.js';
import type { Folder, Listing } from '../files/folder.js';
import { BrowserStore, type Store } from '../files/storage.js';
import { fileName, isJson, isKind, ofKind, type StudioFile } from '../files/studio-file.js';
import type { Character } from './character.js';
import { newCharacterSheet } from './character-sheet.js';
import type { Roles } from './clip-names.js';
import { Documents, type OpenOptions } from './documents.js';
import { takeDrop } from './dropping.js';
import { Editor, NO_CHARACTER, type OpenPaths } from './editor.js';
import { type CharacterFiles, Library } from './library.js';
import { keepOn, restore } from './persistence.js';
import { hasWork, isUntouched, newSheet, type Sheet } from './sheet.js';

/** What the page around the Studio gives it. */
export interface Host {
  /** The folder, if the page comes from `framechart studio`. */
  folder?: Folder;
  /** Where work is kept between visits. By default that is in the browser. */
  store?: Store;
  /** The character to show until the user gives one. */
  sample?(): Character;
  /** Takes a character to the Arena or the Course. */
  play?(character: Character, roles: Roles, view: 'arena' | 'course'): void;
}

/** A question with one answer besides Cancel. */
export interface Question {
  text: string;
  yes: string;
  answer(yes: boolean): void;
}

/** Brings files into the editor: from drops, from the folder as it changes, and from the last visit. */
export class Workbench {
  readonly editor: Editor;
  readonly library: Library;
  readonly documents: Documents;
  folder: Omit<Listing, 'files'> | undefined;
  /** What is being done, and how far along it is when that is known. */
  busy: { doing: string; fraction?: number } | undefined;
  /** What the job in hand is waiting to be told. */
  question: Question | undefined;
  /** One job at a time, so that a slow one cannot overtake a later one. */
  #queue: Promise<unknown> = Promise.resolve();
  /** What the last look at the folder said, if it failed. */
  #outage: string | undefined;

  constructor(readonly host: Host) {
    const sample = (): Character => host.sample?.() ?? NO_CHARACTER;
    this.editor = new Editor(sample());
    this.library = new Library(this.editor, this.progress, sample);
    this.documents = new Documents(this.editor, this.library, this.progress);
    void this.run(() => this.#start());
    let { setup } = this.editor;
    this.editor.subscribe(() => {
      if (setup !== this.editor.setup) void this.run(() => this.library.load(), true);
      setup = this.editor.setup;
    });
  }

  readonly progress = (doing: string, fraction?: number): void => {
    const isNews = doing !== this.busy?.doing || (fraction ?? 0) - (this.busy.fraction ?? 0) > 0.02;
    if (!isNews) return;
    this.busy = { doing, fraction };
    this.editor.changed();
  };

  /** Puts a question, from within a job, and says whether the answer was `yes`. */
  confirm(text: string, yes: string): Promise<boolean> {
    return new Promise<boolean>((answer) => {
      this.question = { text, yes, answer };
      this.editor.changed();
    }).finally(() => {
      this.question = undefined;
      this.editor.changed();
    });
  }

  /** Does a job after those before it, and shows the problems that it gives. A `quiet` one leaves earlier ones showing. */
  run(job: () => Promise<string[]>, quiet = false): Promise<unknown> {
    this.#queue = this.#queue.then(async () => {
      if (!quiet) this.editor.problems = [];
      const problems = await job().catch((error: Error) => [sentenceOf(error)]);
      this.busy = undefined;
      this.editor.report([...new Set([...this.editor.problems, ...problems])]);
    });
    return this.#queue;
  }

  /** As `run`, for a job on the documents that are on show now. Others may be by its turn. */
  runOnShown(job: (shown: OpenPaths) => Promise<string[]>): Promise<unknown> {
    const { shown } = this.editor;
    return this.run(() => job(shown));
  }

  /** Takes whatever it can use of a drop, and names each of the rest. */
  drop(dropping: Promise<StudioFile[]> | StudioFile[]): Promise<unknown> {
    const listed = Promise.resolve(dropping);
    listed.catch(() => {});
    return this.run(async () => {
      this.progress('Reading');
      return takeDrop(this, await listed);
    });
  }

  /** Shows a controller: one of the files, or one that has been open before. With `options`, its file is read again. */
  openController(path: string, options?: OpenOptions): Promise<unknown> {
    return this.run(() => this.#showController(path, options));
  }

  /** Shows a character: one of the files, or one that has been open before. */
  openCharacter(path: string): Promise<unknown> {
    return this.run(() => this.#showCharacter(path));
  }

  /** Takes a document's file in place of its unsaved edits, which undo brings back. */
  reload(path: string): Promise<unknown> {
    if (!isKind('characterFile', path)) return this.openController(path, { discard: true });
    return this.run(async () => {
      const file = this.library.files.get(path);
      return file ? this.documents.openCharacter(file) : [];
    });
  }

  /** A path with this ending that no file and no open document has. */
  freePath(ending: string, { model } = this.editor.setup): string {
    const paths = [...this.library.files.keys(), ...this.editor.sheets.keys(), ...this.editor.characters.keys()];
    // Some file systems ignore case.
    const taken = new Set(paths.map((path) => path.toLowerCase()));
    const stem = model === undefined ? 'new' : fileName({ path: model }).replace(/\.\w+$/, '');
    let path = stem + ending;
    for (let number = 2; taken.has(path.toLowerCase()); number++) path = `${stem} ${number}${ending}`;
    return path;
  }

  /** Starts an empty controller, which has no file until it is saved. */
  newController(): void {
    const path = this.freePath('.controller.json');
    this.editor.show(newSheet(path, { version: 1, parameters: {}, layers: [{ name: 'Base', states: [] }] }));
  }

  /** Changes which files make up the character. A model that cannot be opened changes nothing. */
  recast(label: string, change: (cast: CharacterFiles) => Partial<CharacterFiles>): Promise<unknown> {
    return this.run(async () => {
      const { editor, library } = this;
      const { model, clipFiles } = { ...editor.setup, ...change(editor.setup) };
      const cast = { model, clipFiles: clipFiles.filter((path) => path !== model) };
      const problems = await library.load({ ...editor.setup, ...cast });
      if (library.failure && model !== editor.setup.model) return [library.failure];
      editor.editSetup(label, () => cast);
      return problems;
    });
  }

  /** Forgets a dropped file, takes a file out of the character, or closes a document. Nothing on disk is deleted. */
  remove(path: string): Promise<unknown> {
    return this.run(async () => {
      const { editor, library } = this;
      const sheet = editor.sheets.get(path) ?? editor.characters.get(path);
      const isOnlyCopy = sheet?.inFolder && !library.folderFile(path);
      if (sheet && (isOnlyCopy || hasWork(sheet) || !isUntouched(sheet))) {
        const question = `${path} would be closed, and its unsaved work and its undo steps would be lost.`;
        if (!(await this.confirm(question, 'Remove it'))) return [];
      }
      editor.close(path);
      const uncovers = library.dropped.has(path) && library.folderFile(path);
      library.setDropped(path, undefined);
      const { model, clipFiles } = editor.setup;
      if (!uncovers && [model, ...clipFiles].includes(path)) {
        editor.editSetup('Remove file', () => ({
          model: model === path ? undefined : model,
          clipFiles: clipFiles.filter((each) => each !== path),
        }));
      }
      return [...(await library.load()), ...(await this.documents.follow())];
    });
  }

  /** Goes back to the page's own character and its starter, in a step that can be undone. The files stay in the Files tab. */
  reset(): void {
    this.editor.show(this.editor.sheets.get('') as Sheet);
    this.editor.showCharacter(this.editor.characters.get('') ?? newCharacterSheet());
    this.editor.editSetup('Reset', () => ({ ...NO_SETUP, model: undefined }));
  }

  /** Lists the folder again, and takes away the messages about files that have changed since. It gives their paths. */
  async list(): Promise<string[]> {
    const { library, editor } = this;
    if (!this.host.folder) return [];
    const { files, ...folder } = await this.host.folder.list().catch((error: Error) => {
      this.#outage = sentenceOf(error);
      throw error;
    });
    const [before, after] = [library.inFolder, files].map(
      (all) => new Map(all.map((each) => [each.path, each.version])),
    );
    const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
      (path) => before.get(path) !== after.get(path),
    );
    editor.problems = editor.problems.filter(
      (problem) => problem !== this.#outage && !changed.some((path) => problem.includes(fileName({ path }))),
    );
    [this.folder, library.inFolder] = [folder, files];
    return changed;
  }

  /** Looks at the folder again, and follows what has changed in it. */
  async refresh(isFirst = false): Promise<string[]> {
    const { library, editor, documents } = this;
    const changed = await this.list();
    const problems = [...(await library.settleHidden()), ...(await documents.follow())];
    // The folder's own documents come before the Studio's proposals, at the start or once they have been mended.
    const due = library.inFolder.filter(
      ({ path }) => isFirst || (changed.includes(path) && documents.unreadable.has(path)),
    );
    const isProposal = (sheet: Editor['sheet' | 'characterSheet']): boolean => sheet.path === '' && !hasWork(sheet);
    const arrived = library.inFolder.filter(({ path }) => changed.includes(path) && !editor.characters.has(path));
    for (const { path } of library.characterFiles([...new Set([...due, ...arrived])]))
      if (isProposal(editor.characterSheet)) problems.push(...(await this.#showCharacter(path)));

    const seen = new Set(library.seen);
    const fresh = ofKind('character', library.inFolder).filter(({ path }) => !seen.has(path));
    if (fresh.length > 0) editor.changeSetup('Add new files', await library.castWith(fresh, false), true);
    const { failure } = library;
    problems.push(...(await library.load()));
    if (failure !== library.failure) editor.problems = editor.problems.filter((problem) => problem !== failure);

    const controllers = ofKind('controller', due);
    const first = controllers.find(({ path }) => isJson(path)) ?? controllers[0];
    if (first && isProposal(editor.sheet)) problems.push(...(await this.#showController(first.path)));
    return problems;
  }

  async #showController(path: string, options?: OpenOptions): Promise<string[]> {
    const [file, sheet] = [this.library.files.get(path), this.editor.sheets.get(path)];
    if (file && (!sheet || options)) return this.documents.openController(file, options);
    if (sheet) this.editor.show(sheet);
    return this.documents.follow();
  }

  async #showCharacter(path: string): Promise<string[]> {
    const [file, sheet] = [this.library.files.get(path), this.editor.characters.get(path)];
    if (sheet) this.editor.showCharacter(sheet);
    return file && !sheet ? this.documents.openCharacter(file) : this.documents.follow();
  }

  async #start(): Promise<string[]> {
    const { editor, library, host } = this;
    this.progress('Starting');
    const id = host.folder ? (await host.folder.list()).id : 'demo';
    const store =
      host.store ?? new BrowserStore(id, (problem) => editor.report([...new Set([...editor.problems, problem])]));
    await restore(store, editor, library);
    const problems = await this.refresh(true).catch((error: Error) => [sentenceOf(error)]);
    keepOn(store, editor, library);
    host.folder?.watch(() => void this.run(() => this.refresh(), true));
    return problems;
  }
}

function sentenceOf({ message }: Error): string {
  // A file's name keeps its case.
  return message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}
