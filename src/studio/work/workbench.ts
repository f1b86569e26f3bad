import { copyIfFew, droppedFile } from '../files/dropped-files.js';
import { type Listing, listFolder, watchFolder } from '../files/folder.js';
import { loadController } from '../files/load-controller.js';
import { Shelf } from '../files/storage.js';
import { fileName, ofKind, type StudioFile, stampOf } from '../files/studio-file.js';
import type { Character } from './character.js';
import type { Roles } from './clip-names.js';
import { Editor, NOBODY } from './editor.js';
import { type Cast, Library } from './library.js';
import { reopened } from './reopening.js';
import { isEdited, newSheet, type Sheet } from './sheet.js';
import { unusedFiles } from './unused-files.js';

/** What the page around the Studio gives it. */
export interface Host {
  /** Whether the page comes from `framechart studio`, and so has a folder. */
  served?: boolean;
  /** The character to show until the user gives one. */
  sample?(): Character;
  /** Takes a character to the Arena or the Course. */
  play?(character: Character, roles: Roles, view: 'arena' | 'course'): void;
}

/** How many steps of undo, and of redo, outlive a reload. */
const KEPT_STEPS = 200;

const isJson = (path: string): boolean => /\.json$/i.test(path);

/** Brings files into the editor: from drops, from the folder as it changes, and from the last visit. */
export class Workbench {
  readonly editor: Editor;
  readonly library: Library;
  folder: Omit<Listing, 'files'> | undefined;
  /** What is being done, and how far along it is when that is known. */
  busy: { doing: string; fraction?: number } | undefined;
  /** Whether the open controller has unsaved edits, and its file has changed too. */
  isBehind = false;
  /** One job at a time, so that a slow one cannot overtake a later one. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor(readonly host: Host) {
    this.editor = new Editor(host.sample?.() ?? NOBODY);
    this.library = new Library(this.editor, this.#progress);
    void this.run(() => this.#start());
    let { bones } = this.editor.draft;
    this.editor.subscribe(() => {
      if (bones !== this.editor.draft.bones) void this.run(() => this.library.load(this.library.cast), true);
      bones = this.editor.draft.bones;
    });
  }

  readonly #progress = (doing: string, fraction?: number): void => {
    const isNews = doing !== this.busy?.doing || (fraction ?? 0) - (this.busy.fraction ?? 0) > 0.02;
    if (!isNews) return;
    this.busy = { doing, fraction };
    this.editor.changed();
  };

  /** Does a job after those before it, and shows the problems that it gives. A `quiet` one leaves earlier ones showing. */
  run(job: () => Promise<string[]>, quiet = false): Promise<unknown> {
    this.#queue = this.#queue.then(async () => {
      if (!quiet) this.editor.problems = [];
      const problems = await job().catch((error: Error) => [
        error.message.replace(/^./, (letter) => letter.toUpperCase()),
      ]);
      this.busy = undefined;
      this.editor.report([...new Set([...this.editor.problems, ...problems])]);
    });
    return this.#queue;
  }

  /** Takes whatever it can use of a drop, and names each of the rest. */
  drop(dropping: Promise<StudioFile[]> | StudioFile[]): Promise<unknown> {
    const listed = Promise.resolve(dropping);
    listed.catch(() => {});
    return this.run(async () => {
      const { library, editor } = this;
      this.#progress('Reading');
      const files = await listed;
      const usable = (['character', 'controller', 'unity', 'side'] as const).flatMap((kind) => ofKind(kind, files));
      await copyIfFew([...new Set(usable)]);
      const before = new Map(library.dropped);
      for (const file of usable) library.dropped.set(file.path, file);
      // A file that cannot be opened must not take the place of a good one of its name.
      const takeBack = (path: string | undefined): unknown => {
        const old = before.get(path as string);
        return old ? library.dropped.set(old.path, old) : library.dropped.delete(path as string);
      };
      const cast = await library.castWith(ofKind('character', files), true);
      const problems = await library.load(cast);
      if (problems.length > 0 && library.dropped.has(`${cast.model}.meta`)) {
        // The importer may still have a use for it, so this is only a warning.
        library.leftOut.set(
          cast.model as string,
          problems
            .splice(0)
            .join(' ')
            .replace(/^.*? was not opened: /, ''),
        );
      } else if (problems.length > 0 && files.some(({ path }) => path === cast.model)) takeBack(cast.model);
      // An override controller comes with the controller that it is based on, and is the one meant.
      const main = [/\.overrideController$/i, /\.controller$/i, /controller\.json$/i, /\.json$/i]
        .map((pattern) => files.find(({ path }) => pattern.test(path)))
        .find(Boolean);
      const failed = await (main ? this.#open(main) : this.#follow());
      if (main && failed.length > 0) takeBack(main.path);
      const hasUnity = editor.sheet.path !== '' && !isJson(editor.sheet.path);
      return [...problems, ...failed, ...unusedFiles(files, library, main, hasUnity)];
    });
  }

  /** Shows a controller: one of the files, or one that has been open before. `discard` drops its unsaved edits. */
  openController(path: string, options: { discard?: boolean; cuts?: boolean } = {}): Promise<unknown> {
    return this.run(async () => {
      const [file, sheet] = [this.library.files.get(path), this.editor.sheets.get(path)];
      if (file && (!sheet || Object.keys(options).length > 0)) return this.#open(file, options);
      if (sheet) this.editor.show(sheet);
      return this.#follow();
    });
  }

  /** Starts an empty controller, which has no file until it is saved. */
  newController(): void {
    const taken = new Set([...this.library.files.keys(), ...this.editor.sheets.keys()]);
    const { model } = this.library.cast;
    const stem = model === undefined ? 'new' : fileName({ path: model }).replace(/\.\w+$/, '');
    let path = `${stem}.controller.json`;
    for (let number = 2; taken.has(path); number++) path = `${stem} ${number}.controller.json`;
    this.isBehind = false;
    this.editor.show(newSheet(path, { version: 1, parameters: {}, layers: [{ name: 'Base', states: [] }] }));
  }

  /** Changes which files make up the character. */
  recast(change: Partial<Cast>): Promise<unknown> {
    return this.run(() => {
      const cast = { ...this.library.cast, ...change };
      return this.library.load({ ...cast, clipFiles: cast.clipFiles.filter((path) => path !== cast.model) });
    });
  }

  /** Goes back to the page's own character and its starter. Other controllers stay in the Files tab. */
  reset(): void {
    this.library.clear();
    this.editor.show(this.editor.sheets.get('') as Sheet);
    this.editor.setCharacter(this.host.sample?.() ?? NOBODY);
  }

  /** Looks at the folder again, and follows what has changed in it. */
  async refresh(): Promise<string[]> {
    const { library } = this;
    const { files, ...folder } = await listFolder();
    [this.folder, library.inFolder] = [folder, files];
    const seen = new Set(library.cast.seen);
    const fresh = ofKind('character', files).filter(({ path }) => !seen.has(path));
    return [...(await library.load(await library.castWith(fresh, false))), ...(await this.#follow())];
  }

  #versionOf(file: StudioFile): string {
    return isJson(file.path) ? file.version : stampOf(ofKind('unity', this.library.files.values()));
  }

  async #open(file: StudioFile, { discard, cuts }: { discard?: boolean; cuts?: boolean } = {}): Promise<string[]> {
    const { editor } = this;
    const { path, inFolder } = file;
    try {
      this.#progress(`Loading ${fileName(file)}`);
      const cut = cuts ?? editor.sheets.get(path)?.cuts ?? 'default';
      const assets = ofKind('unity', this.library.files.values());
      const reading = await loadController(file, assets, cut === 'default' ? undefined : cut, this.#progress);
      const bytes = isJson(path) ? await file.read() : undefined;
      const sheet = reopened(path, editor.sheets.get(path), reading, discard);
      this.isBehind = false;
      editor.show({
        ...sheet,
        bytes,
        inFolder,
        version: this.#versionOf(file),
        cuts: reading.canCut ? cut : undefined,
      });
      return [];
    } catch (error) {
      return [`${fileName(file)} was not opened: ${(error as Error).message}`];
    }
  }

  /** Reads the open controller again if its files have changed. Over unsaved edits to a JSON file, it asks first. */
  async #follow(): Promise<string[]> {
    const { sheet } = this.editor;
    const file = this.library.files.get(sheet.path);
    this.isBehind = false;
    if (!file || sheet.version === this.#versionOf(file)) return [];
    if (!isJson(file.path) || !isEdited(sheet)) return this.#open(file);
    const isSame = (await (await file.read()).text()) === (await sheet.bytes?.text());
    if (isSame) this.editor.show({ ...this.editor.sheet, version: file.version });
    this.isBehind = !isSame;
    return [];
  }

  async #start(): Promise<string[]> {
    const { editor, library, host } = this;
    this.#progress('Starting');
    const id = host.served ? (await listFolder()).id : 'demo';
    const shelf = new Shelf(id, ({ message }) =>
      editor.report([`This browser cannot keep unsaved work, so save before you reload. (${message})`]),
    );
    const kept = await shelf.read();
    for (const [key, value] of kept) {
      const [, kind, path] = /^(\w+):(.*)$/s.exec(key) ?? [];
      if (kind === 'sheet') editor.sheets.set(path, value as Sheet);
      if (kind === 'file') library.dropped.set(path, Object.assign(droppedFile(path, value as Blob), { copy: value }));
    }
    editor.sheet = editor.sheets.get(kept.get('open') as string) ?? (editor.sheets.get('') as Sheet);
    library.cast = (kept.get('cast') as Cast | undefined) ?? library.cast;
    const problems = host.served ? await this.refresh() : await library.load(library.cast);
    const controllers = ofKind('controller', library.inFolder);
    const first = controllers.find(({ path }) => isJson(path)) ?? controllers[0];
    if (first && editor.sheet.path === '' && !isEdited(editor.sheet)) problems.push(...(await this.#open(first)));
    this.#keepOn(shelf);
    if (host.served) watchFolder(() => void this.run(() => this.refresh(), true));
    // Two tabs would each keep their own work under the same names.
    void navigator.locks?.request(`framechart-studio-${id}`, { ifAvailable: true }, (lock) => {
      if (lock) return new Promise(() => {});
      editor.report([
        ...editor.problems,
        'The Studio is open in another tab too. Of unsaved work on one controller, only the latest is kept.',
      ]);
    });
    return problems;
  }

  #keepOn(shelf: Shelf): void {
    const { editor, library } = this;
    const trim = (key: string, value: unknown): unknown => {
      if (!key.startsWith('sheet:')) return value;
      const { past, present, future } = (value as Sheet).history;
      return {
        ...(value as Sheet),
        history: { past: past.slice(-KEPT_STEPS), present, future: future.slice(-KEPT_STEPS) },
      };
    };
    let writing: Promise<void> | undefined;
    let isStale = false;
    const keep = (): void => {
      isStale = !!writing;
      if (writing) return;
      const values = new Map<string, unknown>([
        ['open', editor.sheet.path],
        ['cast', library.cast],
      ]);
      for (const [path, sheet] of editor.sheets) values.set(`sheet:${path}`, sheet);
      for (const [path, { copy }] of library.dropped) if (copy) values.set(`file:${path}`, copy);
      writing = shelf.keep(values, trim).then(() => {
        writing = undefined;
        if (isStale) keep();
      });
    };
    editor.subscribe(keep);
    // Leaving in the moment after an edit would lose it, so the browser asks first.
    globalThis.addEventListener?.('beforeunload', (event) => writing && event.preventDefault());
  }
}
