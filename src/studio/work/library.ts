import type { Setup } from '../files/character-file.js';
import { faultOf } from '../files/file-faults.js';
import type { Progress } from '../files/load-controller.js';
import { holdsMesh, loadModel } from '../files/load-model.js';
import { fileName, ofKind, type StudioFile, stampOf } from '../files/studio-file.js';
import type { Character } from './character.js';
import { rolesOf } from './clip-names.js';
import type { Editor } from './editor.js';

/** Past this, a folder is a whole project, and the user picks among its models. */
const LOOK_AT = { files: 300, bytes: 512 * 2 ** 20 };

/** Which files make up a character. */
export type CharacterFiles = Pick<Setup, 'model' | 'clipFiles'>;

/** Whether there are too many models and clip files to open them all. */
export function areTooMany(files: readonly StudioFile[]): boolean {
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  return files.length > 1 && (files.length > LOOK_AT.files || bytes > LOOK_AT.bytes);
}

/** Lower for a file that is more likely to be the character than one of its moves. */
function doubtOf(file: StudioFile): number {
  const name = fileName(file).replace(/\.\w+$/, '');
  const isMove = name.includes('@') || Object.keys(rolesOf([{ name, duration: 1 }])).length > 0;
  // The Studio's own export has only some of the clips, and its sources are beside it.
  return 4 * Number(isExport(file)) + 2 * Number(isMove) + Number(/\.fbx$/i.test(file.path));
}

/** Whether a file is named as the Studio names its exports. */
const isExport = ({ path }: StudioFile): boolean => /\.character\.\w+$/.test(path);

/** The files at hand, and the character that is made from them. */
export class Library {
  inFolder: readonly StudioFile[] = [];
  readonly dropped = new Map<string, StudioFile>();
  /** For each dropped file, the version of the folder's file that it hides, or '' if there is none. */
  readonly hides = new Map<string, string>();
  /** The files that have been looked at, so that one that the user took out is not put back. */
  seen: readonly string[] = [];
  /** By path, why a clip file is not in use. */
  leftOut = new Map<string, string>();
  /** Why the character on show is not the one that was last asked for. */
  failure: string | undefined;
  /** The clip files that the character on show has its clips from. */
  inUse: readonly string[] = [];
  #loaded = '';
  #failed = '';

  constructor(
    private readonly editor: Editor,
    private readonly progress: Progress,
    private readonly sample: () => Character,
  ) {}

  /** By path. A dropped file hides the folder's. */
  get files(): Map<string, StudioFile> {
    return new Map([...this.inFolder, ...this.dropped.values()].map((file) => [file.path, file]));
  }

  /** The folder's own file at a path. */
  folderFile(path: string): StudioFile | undefined {
    return this.inFolder.find((file) => file.path === path);
  }

  /** Keeps a dropped file, or with none forgets the one at that path. */
  setDropped(path: string, file: StudioFile | undefined): void {
    for (const map of [this.dropped, this.hides]) map.delete(path);
    if (file) this.dropped.set(path, file);
  }

  /** Notes which of the folder's files the dropped ones hide. One that has changed since is the newer, and takes its place back. */
  async settleHidden(): Promise<string[]> {
    const notices: string[] = [];
    const own = new Map(this.inFolder.map((file) => [file.path, file]));
    for (const path of [...this.dropped.keys()]) {
      const [file, before] = [own.get(path), this.hides.get(path)];
      this.hides.set(path, file?.version ?? '');
      if (!file || before === undefined || before === file.version) continue;
      const fault = await faultOf(file, ofKind('side', this.files.values()), { earlier: this.dropped.get(path) });
      if (!fault) this.setDropped(path, undefined);
      notices.push(
        fault
          ? `${path} has changed in the folder, but the one that you dropped stays in use: ${fault}`
          : `${path} has changed in the folder, and is now used in place of the one that you dropped.`,
      );
    }
    return notices;
  }

  /** Notes that these files have been looked at. */
  see(files: readonly StudioFile[]): void {
    const seen = new Set([...this.seen, ...files.map(({ path }) => path)]);
    if (seen.size > this.seen.length) this.seen = [...seen];
  }

  /** The character files among some: first that which is named after the model, then those named after any. */
  characterFiles(files: readonly StudioFile[]): StudioFile[] {
    const fileOf = (model = ''): string => fileName({ path: model }).replace(/\.\w+$/, '.character.json');
    const named = new Set(ofKind('character', this.files.values()).map(({ path }) => fileOf(path)));
    const rank = (file: StudioFile): number =>
      Number(fileName(file) === fileOf(this.editor.setup.model)) + Number(named.has(fileName(file)));
    return ofKind('characterFile', files).sort((a, b) => rank(b) - rank(a));
  }

  /** The cast with whichever of these files suit it. A dropped model takes the stage; a folder's does only if it is empty. */
  async castWith(candidates: readonly StudioFile[], isDrop: boolean): Promise<CharacterFiles> {
    const all = this.files;
    const { setup: cast, characterSheet } = this.editor;
    // In a Unity project an FBX may be there only for its frame rate, so it displaces nothing.
    const isAside = ({ path }: StudioFile): boolean => isDrop && /\.fbx$/i.test(path) && all.has(`${path}.meta`);
    const hasGltf = cast.model !== undefined && !/\.fbx$/i.test(cast.model);
    const suited = candidates.filter((file) => !(isAside(file) && hasGltf));
    const files = areTooMany(suited) ? [] : suited;
    this.see(candidates);
    const bodies: StudioFile[] = [];
    for (const file of files) if (await holdsMesh(file)) bodies.push(file);
    const isEmpty = cast.model === undefined || (characterSheet.path === '' && !all.has(cast.model));
    const ranked = bodies.toSorted((a, b) => doubtOf(a) - doubtOf(b));
    // A damaged file must not stand before a good model. Those of a drop have been tried already.
    while (!isDrop && isEmpty && ranked.length > 1 && (await faultOf(ranked[0], ofKind('side', all.values()), {})))
      ranked.shift();
    const [best] = ranked;
    // A new version of one of the character's own files keeps its part.
    const takes = best && (isEmpty || (isDrop && !isAside(best) && !cast.clipFiles.includes(best.path)));
    const model = takes ? best.path : cast.model;
    // Mixamo's clips may each come with the body. A second glTF with a body, in a folder, is another character.
    const gives = (file: StudioFile): boolean =>
      isDrop || (!bodies.includes(file) && !isExport(file)) || /\.fbx$/i.test(file.path);
    const clipFiles = new Set([...cast.clipFiles, ...files.filter(gives).map(({ path }) => path)]);
    return { model, clipFiles: [...clipFiles].filter((path) => path !== model) };
  }

  /** Loads a character, unless it is loaded as it stands, and gives what is newly wrong. After a `failure` the last one stays. */
  async load({ model: path, clipFiles: paths, bones }: Setup = this.editor.setup): Promise<string[]> {
    const all = this.files;
    const sideFiles = ofKind('side', all.values());
    const versions = [path, ...paths].map((each) => [each, all.get(each as string)?.version]);
    const stamp = path === undefined ? '' : JSON.stringify([versions, stampOf(sideFiles), [...bones]]);
    if (stamp === this.#loaded) this.failure = undefined;
    if (stamp === this.#loaded || (this.failure && stamp === this.#failed)) return [];
    const missing = paths.filter((each) => path !== undefined && !all.has(each));
    const leftOut = new Map(
      missing.map((each) => [each, 'it is missing. Put it back, or remove it in the Files tab.']),
    );
    try {
      const model = all.get(path as string);
      if (path !== undefined && !model)
        throw new Error('it is missing. Put it back, or choose another in the Files tab.');
      if (model) this.progress(`Loading ${fileName(model)}`);
      const clipFiles = paths.flatMap((each) => all.get(each) ?? []);
      const character = model
        ? await loadModel({ model, clipFiles, sideFiles, bones }, (file, reason) => leftOut.set(file.path, reason))
        : this.sample();
      const lost = [...leftOut].filter(([each]) => missing.includes(each) || this.inUse.includes(each));
      [this.leftOut, this.#loaded, this.failure] = [leftOut, stamp, undefined];
      this.inUse = model ? paths.filter((each) => !leftOut.has(each)) : [];
      this.editor.setCharacter(character);
      return lost.map(([each, reason]) => `${each} gives no clips: ${reason}`);
    } catch (error) {
      this.#failed = stamp;
      this.failure = `${fileName({ path: path as string })} was not opened: ${(error as Error).message}`;
      return [this.failure];
    }
  }
}
