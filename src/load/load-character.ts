import type { AnimationClip, Object3D } from 'three';
import { FramechartError, quote } from '../runtime/errors.js';
import { ANY, checkOptions, type Rule } from '../runtime/options.js';
import type { BoneMap } from '../three/humanoid/corrections.js';
import { ClipList } from './clip-list.js';
import { copierOf } from './copier.js';
import { fileError } from './file-error.js';
import { type Fitted, fitClips } from './fit-clips.js';
import type { GltfFile } from './gltf-file.js';
import type { GltfLoaderSettings } from './gltf-settings.js';
import { hasAvatar } from './has-avatar.js';
import { type CharacterSource, inputOf } from './input.js';
import { reportMissingMesh } from './missing-mesh.js';
import { openRig } from './open-rig.js';
import type { AddToReport, ReportEntry } from './report.js';
import { type ReadSideFile, SIDE_FILE, sideFileReader } from './side-files.js';
import { taskQueue } from './task-queue.js';

/** Options of `loadCharacter`. */
export interface LoadOptions {
  /** Is told how much of the whole job is done, from 0 to 1, and which file has just moved it on. */
  onProgress?: (fraction: number, file: string) => void;
  /**
   * Stops the loading, which then rejects with the signal's reason. A file that is being parsed or retargeted is
   * finished first.
   */
  signal?: AbortSignal;
  /** Corrections to the model's humanoid bones, by node name. They stay with the model and its clones. */
  bones?: BoneMap;
  /** The metres in one unit of the model's file, where the file is wrong about it or silent. */
  unit?: number;
  /**
   * Is given each GLTFLoader before use, to set a KTX2Loader or a DRACOLoader of your own, or to register a plugin. The
   * glTF result's `userData` is `model.userData.gltf`.
   */
  configureGltf?: (loader: GltfLoaderSettings) => void;
}

/** The checks of `LoadOptions`. */
export const LOAD_RULES: Record<keyof LoadOptions, Rule> = {
  onProgress: ANY,
  signal: ANY,
  bones: ANY,
  unit: ANY,
  configureGltf: ANY,
};

/** A model with clips that play on it. */
export interface Character {
  /** In metres and upright. Its own position, rotation and scale are yours to set. */
  model: Object3D;
  /** The model's own clips and then those of the other files, in order. No two have the same name. */
  clips: AnimationClip[];
  /** What was renamed, retargeted, converted or left out. */
  report: ReportEntry[];
  /** A new copy of the model as it was loaded, with bones of its own. It shares geometry, materials and `clips`. */
  clone: () => Object3D;
}

/** A character, with what a writer needs of the model's file. */
export interface Loaded extends Character {
  /** The names of the model's file and then of the clip files. */
  files: string[];
  gltf?: GltfFile;
  sideFile: ReadSideFile;
}

function checkArguments(others: unknown, options: LoadOptions): void {
  const refusal = (problem: string): FramechartError =>
    new FramechartError('BAD_ARGUMENT', `loadCharacter: ${problem}.`);
  if (typeof others === 'string' || !(Symbol.iterator in Object(others))) {
    throw refusal(`the second argument is ${quote(others)}. Pass an array of clip files, and any options after it`);
  }
  checkOptions('loadCharacter', options, LOAD_RULES);
  const { unit } = options;
  if (unit !== undefined && !(unit > 0 && unit < Infinity))
    throw refusal(`unit is ${quote(unit)}. Pass metres, such as 0.01`);
}

/** As `loadCharacter`. `clipBones` corrects each clip file's bones, and `keepsJson` keeps the model's file as it was read. */
export async function load(
  source: CharacterSource,
  others: Iterable<CharacterSource>,
  options: LoadOptions & { clipBones?: readonly (BoneMap | undefined)[] },
  keepsJson = false,
): Promise<Loaded> {
  const { signal, configureGltf } = options;
  signal?.throwIfAborted();
  // One file that fails stops the rest from downloading.
  const failure = new AbortController();
  const stop = signal ? AbortSignal.any([signal, failure.signal]) : failure.signal;
  const [main, ...rest] = [source, ...others].map((each) => inputOf(each, stop));
  const sides = rest.filter(({ name }) => SIDE_FILE.test(name));
  const inputs = [main, ...rest.filter(({ name }) => !SIDE_FILE.test(name))];

  const done = inputs.map(() => 0);
  const advance = (index: number, part: number): void => {
    stop.throwIfAborted();
    done[index] = part;
    options.onProgress?.(done.reduce((a, b) => a + b) / done.length, inputs[index].name);
  };
  const reports = inputs.map((): ReportEntry[] => []);
  const notes = inputs.map(
    ({ name: file }, index): AddToReport =>
      (kind, text, about) => {
        const message = `${file}: ${text}`;
        if (about || !reports[index].some((entry) => entry.message === message))
          reports[index].push({ kind, file, ...about, message });
      },
  );
  const sideFiles = inputs.map((input) => sideFileReader(input, sides, stop));
  const turn = taskQueue(stop);
  const open = async (_: unknown, index: number): ReturnType<typeof openRig> => {
    const { name, read } = inputs[index];
    const bytes = await read((fraction) => advance(index, 0.7 * fraction));
    advance(index, 0.7);
    // How a clip's own model was converted is of no interest.
    const note: AddToReport = (kind, ...what) => (!index || kind !== 'converted') && notes[index](kind, ...what);
    const textures = !index && typeof createImageBitmap === 'function';
    const rig = await openRig(
      { name, bytes, sideFile: sideFiles[index], note, turn, textures, keepsJson: keepsJson && !index, configureGltf },
      index ? { bones: options.clipBones?.[index - 1] } : options,
    );
    if (index && !rig.clips.length) {
      const lost = reports[index].filter(({ kind }) => kind === 'skipped').map(({ message }) => ` ${message}`);
      throw fileError(name, `it holds no clips. Export it with its animation.${lost.slice(0, 3).join('')}`);
    }
    advance(index, 0.9);
    return rig;
  };
  const rigs = await Promise.all(inputs.map(open)).catch((error) => {
    failure.abort();
    signal?.throwIfAborted();
    throw error;
  });

  const [{ model, gltf }] = rigs;
  if (hasAvatar(model)) (await import('./vrm-avatar.js')).prepareAvatar(model);
  const clipsOf = async (rig: (typeof rigs)[number], index: number): Promise<Fitted[]> => {
    if (!index) return rig.clips.map((clip) => ({ clip, isRetargeted: false, unbound: [] }));
    await turn();
    if (!rig.gltf?.json.extensions?.VRMC_vrm_animation) return fitClips(rig, rigs[0], !!options.clipBones?.[index - 1]);
    return (await import('./vrma.js')).fitVrma(rig, rigs[0], notes[index]);
  };
  const list = new ClipList();
  for (const [index, rig] of rigs.entries()) {
    list.add(rig.name, await clipsOf(rig, index), notes[index]);
    advance(index, 1);
  }
  model.animations = [...list.clips];
  return {
    model,
    clips: list.clips,
    report: reports.flat(),
    clone: await copierOf(model),
    files: inputs.map(({ name }) => name),
    gltf,
    sideFile: sideFiles[0],
  };
}

/**
 * Loads a character from a GLB, glTF, VRM, FBX or BVH file, with the clips of any `others`, which are retargeted if
 * they are for another humanoid rig. `others` may also hold the model's `.bin` files and pictures. In Node there are
 * no textures. Rejects with `BAD_MODEL_FILE`, naming the file and the cause, if one cannot be used.
 */
export async function loadCharacter(
  source: CharacterSource,
  others: Iterable<CharacterSource> = [],
  options: LoadOptions = {},
): Promise<Character> {
  checkArguments(others, options);
  const { model, clips, report, clone, files } = await load(source, others, options);
  return { model, clips, report: [...reportMissingMesh(model, files), ...report], clone };
}
