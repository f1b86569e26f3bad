import { builtInKnight, type Character } from './character.js';
import type { DroppedFile } from '../files/dropped-files.js';
import { type Fitting, fitController } from './fitting.js';
import { type LoadedController, loadController, type Progress, withCuts } from '../files/load-controller.js';
import { loadModel } from '../files/load-model.js';
import { starterController } from './starter.js';

/** What the user has put in the Studio. */
export interface Work {
  character: Character;
  /** Undefined while the starter is in use. */
  loaded: LoadedController | undefined;
  /** The user's corrections: a model's clip, or none, by the controller's name for it. */
  choices: ReadonlyMap<string, string | undefined>;
}

const MODEL = /\.(?:glb|gltf|vrm)$/i;
const MOTION = /\.(?:fbx|bvh|vrma)$/i;
const UNITY_ASSET = /\.(?:meta|anim|mask|asset|blendtree|controller|overrideController)$/i;

/** Holds the character and the controller. A change takes effect only once it is known to run. */
export class Workbench {
  work: Work = { character: builtInKnight(), loaded: undefined, choices: new Map() };
  fitting: Fitting = fitWork(this.work);
  /** Called after every change. */
  onChange: (() => void) | undefined;
  #assets = new Map<string, DroppedFile>();

  /** Changes part of the work, or throws and leaves it as it was. */
  change(part: Partial<Work>): void {
    const work = { ...this.work, ...part };
    // An Animator takes the pose that it finds as the model's rest, so the old one must let go first.
    this.fitting.animator.dispose();
    try {
      this.fitting = fitWork(work);
      this.work = work;
    } catch (error) {
      this.fitting = fitWork(this.work);
      throw error;
    } finally {
      this.onChange?.();
    }
  }

  /** Goes back to the built-in knight and its starter. */
  reset(): void {
    this.#assets.clear();
    this.change({ character: builtInKnight(), loaded: undefined, choices: new Map() });
  }

  /** Takes whatever of a model, a controller and Unity's side files is among `files`. Returns what went wrong. */
  async open(files: readonly DroppedFile[], progress: Progress): Promise<string[]> {
    const problems: string[] = [];
    const first = (pattern: RegExp): DroppedFile | undefined => {
      const [one, ...rest] = files.filter(({ path }) => pattern.test(path));
      if (rest.length > 0)
        problems.push(`${one.file.name} is the first of ${rest.length + 1} of its kind. Drop another alone to use it.`);
      return one;
    };
    const attempt = async ({ file }: DroppedFile, load: () => Promise<Partial<Work>>): Promise<void> => {
      progress(`Loading ${file.name}`);
      try {
        const part = await load();
        progress(`Starting ${file.name}`);
        // Lets the page show that before it is busy.
        await new Promise((resolve) => setTimeout(resolve));
        // Corrections outlive an import of the same file with more of its project.
        const again = part.loaded?.unity !== undefined && part.loaded.unity === this.work.loaded?.unity;
        if (again && part.loaded) part.loaded = withCuts(part.loaded, this.work.loaded?.cuts?.on ?? false);
        this.change(again ? part : { ...part, choices: new Map() });
      } catch (error) {
        problems.push(`${file.name} was not opened: ${(error as Error).message}`);
      }
    };

    const assets = files.filter(({ path }) => UNITY_ASSET.test(path));
    for (const asset of assets) this.#assets.set(asset.path, asset);
    // To a controller, an FBX is of use only for its frame rate, and only its .meta leads to it.
    for (const file of files) if (/\.fbx$/i.test(file.path)) this.#assets.set(file.path, file);
    const adds = assets.length > 0 || files.some(({ path }) => this.#assets.has(`${path}.meta`));
    // An override controller comes with the controller that it is based on, and is the one meant.
    const own = first(/\.overrideController$/i) ?? first(/\.controller$/i);
    const controller = own ?? first(/\.json$/i) ?? (adds ? this.work.loaded?.unity : undefined);

    // Among a Unity project's files, an FBX is there for its frame rate. Otherwise the largest is the one with the mesh.
    const motions = adds || own ? [] : files.filter(({ path }) => MOTION.test(path));
    const model =
      first(MODEL) ??
      motions.filter(({ path }) => /\.fbx$/i.test(path)).sort((a, b) => b.file.size - a.file.size)[0] ??
      motions[0];
    const clipFiles = motions.filter((file) => file !== model);
    if (model) await attempt(model, async () => ({ character: await loadModel(model, clipFiles, files) }));
    if (controller) {
      await attempt(controller, async () => ({
        loaded: await loadController(controller, [...this.#assets.values()], progress),
      }));
    }
    if (!model && !controller) problems.push(whyUnused(files, assets.length > 0));
    return problems;
  }
}

function fitWork({ character, loaded, choices }: Work): Fitting {
  return fitController(loaded?.controller ?? starterController(character), character, choices, loaded?.clips);
}

function whyUnused(files: readonly DroppedFile[], hasAssets: boolean): string {
  const foreign = files.find(({ path }) => /\.(?:blend|dae|obj)$/i.test(path));
  if (foreign && !hasAssets)
    return `${foreign.file.name} is not glTF or FBX. Export it as .glb, from Blender or with Unity's glTFast.`;
  if (hasAssets) return 'Those files describe clips. Now drop the .controller that uses them.';
  const what = files.length === 1 ? files[0].file.name : 'That';
  return `${what} is not something the Studio opens. It takes .glb, .gltf, .vrm, .fbx, .controller and .json files.`;
}
