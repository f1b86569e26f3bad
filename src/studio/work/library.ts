import type { Progress } from '../files/load-controller.js';
import { holdsMesh, loadModel } from '../files/load-model.js';
import { fileName, ofKind, type StudioFile, stampOf } from '../files/studio-file.js';
import { rolesOf } from './clip-names.js';
import type { Editor } from './editor.js';

/** Past this, a folder is a whole project, and the user picks among its models. */
const LOOK_AT = { files: 300, bytes: 512 * 2 ** 20 };

/** Which files make up the character. */
export interface Cast {
  readonly model?: string;
  readonly clipFiles: readonly string[];
  /** The files that have been looked at, so that one that the user took out is not put back. */
  readonly seen: readonly string[];
}

/** Lower for a file that is more likely to be the character than one of its moves. */
function doubtOf(file: StudioFile): number {
  const name = fileName(file).replace(/\.\w+$/, '');
  const isMove = name.includes('@') || Object.keys(rolesOf([{ name, duration: 1 }])).length > 0;
  // The Studio's own export has only some of the clips, and its sources are beside it.
  return 4 * Number(name.endsWith('.character')) + 2 * Number(isMove) + Number(/\.fbx$/i.test(file.path));
}

/** The files at hand, and the character that is made from them. */
export class Library {
  inFolder: readonly StudioFile[] = [];
  readonly dropped = new Map<string, StudioFile>();
  cast: Cast = { clipFiles: [], seen: [] };
  /** By path, why a clip file is not in use. */
  leftOut = new Map<string, string>();
  #loaded = '';

  constructor(
    private readonly editor: Editor,
    private readonly progress: Progress,
  ) {}

  /** By path. A dropped file hides the folder's. */
  get files(): Map<string, StudioFile> {
    return new Map([...this.inFolder, ...this.dropped.values()].map((file) => [file.path, file]));
  }

  /** The cast with whichever of these files suit it. A dropped model takes the stage; a folder's does only if it is empty. */
  async castWith(candidates: readonly StudioFile[], isDrop: boolean): Promise<Cast> {
    const all = this.files;
    // In a Unity project an FBX may be there only for its frame rate, so it displaces nothing.
    const isAside = ({ path }: StudioFile): boolean => isDrop && /\.fbx$/i.test(path) && all.has(`${path}.meta`);
    const hasGltf = this.cast.model !== undefined && !/\.fbx$/i.test(this.cast.model);
    const files = candidates.filter((file) => !(isAside(file) && hasGltf));
    const seen = [...new Set([...this.cast.seen, ...candidates.map(({ path }) => path)])];
    const bytes = files.reduce((sum, { size }) => sum + size, 0);
    if (files.length > 1 && (files.length > LOOK_AT.files || bytes > LOOK_AT.bytes)) return { ...this.cast, seen };
    const bodies: StudioFile[] = [];
    for (const file of files) if (await holdsMesh(file)) bodies.push(file);
    const best = bodies.toSorted((a, b) => doubtOf(a) - doubtOf(b))[0];
    const takes = best && (this.cast.model === undefined || (isDrop && !isAside(best)));
    const model = takes ? best.path : this.cast.model;
    // Mixamo's clips may each come with the body. A second glTF with a body, in a folder, is another character.
    const gives = (file: StudioFile): boolean => isDrop || !bodies.includes(file) || /\.fbx$/i.test(file.path);
    const clipFiles = new Set([...this.cast.clipFiles, ...files.filter(gives).map(({ path }) => path)]);
    return { model, clipFiles: [...clipFiles].filter((path) => path !== model), seen };
  }

  /** Loads a cast, unless it is loaded as it stands. It gives what went wrong, and then the last character stays. */
  async load(cast: Cast): Promise<string[]> {
    const all = this.files;
    const model = cast.model === undefined ? undefined : all.get(cast.model);
    if (!model) {
      // If it comes back, as after a switch of branch, it is taken up again.
      this.cast = { ...cast, model: undefined, seen: cast.seen.filter((path) => path !== cast.model) };
      const gone =
        cast.model === undefined ? [] : [`${cast.model} is no longer there. Choose a model in the Files tab.`];
      return gone;
    }
    const clipFiles = cast.clipFiles.flatMap((path) => all.get(path) ?? []);
    const sideFiles = ofKind('side', all.values());
    const { bones } = this.editor.draft;
    const stamp = stampOf([model, ...clipFiles, ...sideFiles]) + JSON.stringify([...bones]);
    const leftOut = new Map<string, string>();
    try {
      if (stamp !== this.#loaded) {
        this.progress(`Loading ${fileName(model)}`);
        const character = await loadModel({ model, clipFiles, sideFiles, bones }, (file, reason) =>
          leftOut.set(file.path, reason),
        );
        this.leftOut = leftOut;
        this.editor.setCharacter(character);
      }
      this.#loaded = stamp;
      this.cast = cast;
      return [];
    } catch (error) {
      this.cast = { ...cast, model: this.cast.model };
      return [`${fileName(model)} was not opened: ${(error as Error).message}`];
    }
  }

  /** Forgets what was dropped. */
  clear(): void {
    this.dropped.clear();
    this.leftOut.clear();
    this.cast = { clipFiles: [], seen: [] };
    this.#loaded = '';
  }
}
