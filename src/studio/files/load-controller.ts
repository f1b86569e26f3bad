import { type Controller, parseController } from 'framechart/three';
import { type ImportedClip, type ImportOptions, type ImportResult, importController } from 'framechart/unity';
import { jsonText } from './json-text.js';
import type { DroppedFile } from './dropped-files.js';

interface Reading {
  controller: Controller;
  /** Those that came from Unity's `.anim` files. */
  clips: ImportedClip[];
  warnings: string[];
}

/** A controller that the user gave, before its clips are matched to a model's. */
export interface LoadedController extends Reading {
  name: string;
  /** If an FBX came with it: whether its takes are cut as in Unity, and what the other choice gives. */
  cuts?: { on: boolean; other: Reading };
  /** The Unity file, to import again when more of its project is dropped. */
  unity?: DroppedFile;
}

/** Tells the user what is being done, and how far along it is when that is known. */
export type Progress = (doing: string, fraction?: number) => void;

const MAX_BYTES = 64 * 2 ** 20;

const FBX = /\.fbx$/i;

/** For all the FBX files of one import. The importer names any that it then goes without. */
const MAX_FBX_BYTES = 256 * 2 ** 20;

/** Below this, an import is over before a worker has started. */
const WORKER_FROM_BYTES = 2 ** 20;

/** Loads a JSON controller, or imports a Unity one with the help of `assets`. */
export async function loadController(
  main: DroppedFile,
  assets: readonly DroppedFile[],
  progress: Progress,
): Promise<LoadedController> {
  const { name, size } = main.file;
  if (size > MAX_BYTES) throw new Error('it is larger than the limit of 64 MiB.');
  const bytes = await bytesOf(main);
  if (/\.json$/i.test(name)) return { name, controller: parseController(parseJson(bytes)), clips: [], warnings: [] };

  const pairs = await referredTo(bytes, assets, progress);
  progress(`Importing ${name}`);
  const total = pairs.reduce((sum, [, contents]) => sum + contents.length, size);
  const read = (options: ImportOptions): ImportResult | Promise<ImportResult> =>
    total < WORKER_FROM_BYTES ? importController(bytes, options) : importAside(bytes, options);
  const result = await read({ assets: pairs });
  const other = pairs.some(([path]) => FBX.test(path)) && (await read({ assets: pairs, cuts: true }));
  return { name, ...result, unity: main, ...(other && { cuts: { on: false, other } }) };
}

/** The same controller, with or without Unity's cuts. */
export function withCuts(loaded: LoadedController, on: boolean): LoadedController {
  const { cuts, controller, clips, warnings } = loaded;
  if (!cuts || cuts.on === on) return loaded;
  return { ...loaded, ...cuts.other, cuts: { on, other: { controller, clips, warnings } } };
}

async function bytesOf({ file }: DroppedFile, limit?: number): Promise<Uint8Array> {
  return new Uint8Array(await file.slice(0, limit).arrayBuffer());
}

function parseJson(bytes: Uint8Array): unknown {
  const text = jsonText(bytes, (problem) => new Error(`it ${problem}`));
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`it is not valid JSON. ${(error as Error).message}`);
  }
}

/** A dropped project can hold gigabytes of clips, so only those that the controller leads to are read. */
async function referredTo(
  controller: Uint8Array,
  assets: readonly DroppedFile[],
  progress: Progress,
): Promise<[string, Uint8Array][]> {
  const guidsIn = (bytes: Uint8Array): string[] =>
    new TextDecoder()
      .decode(bytes)
      .replaceAll('\0', '')
      .toLowerCase()
      .match(/(?<=guid:\s+)[0-9a-f]{32}/g) ?? [];
  const byPath = new Map(assets.map((asset) => [asset.path, asset]));
  const metas = new Map<string, DroppedFile>();
  const pairs: [string, Uint8Array][] = [];
  for (const [index, asset] of assets.entries()) {
    progress('Reading the Unity files', index / assets.length);
    const guid = /\.meta$/i.test(asset.path) ? guidsIn(await bytesOf(asset, 500))[0] : undefined;
    if (guid) metas.set(guid, asset);
    // Given so that the importer can say why they are of no use.
    else if (/\.(?:meta|anim|mask)$/i.test(asset.path) && !byPath.has(`${asset.path}.meta`)) {
      pairs.push([asset.path, await bytesOf(asset, 500)]);
    }
  }
  const wanted = new Set(guidsIn(controller));
  let room = MAX_FBX_BYTES;
  for (const guid of wanted) {
    const meta = metas.get(guid);
    for (const asset of meta ? [meta, byPath.get(meta.path.slice(0, -'.meta'.length))] : []) {
      if (!asset) continue;
      if (FBX.test(asset.path)) {
        if (asset.file.size > room) continue;
        room -= asset.file.size;
        pairs.push([asset.path, await bytesOf(asset)]);
        continue;
      }
      const bytes = await bytesOf(asset, MAX_BYTES + 1);
      pairs.push([asset.path, bytes]);
      if (!/\.(?:meta|anim)$/i.test(asset.path)) for (const next of guidsIn(bytes)) wanted.add(next);
    }
  }
  return pairs;
}

function importAside(bytes: Uint8Array, options: ImportOptions): Promise<ImportResult> {
  const worker = new Worker(new URL('./import-worker.ts', import.meta.url), { type: 'module' });
  return new Promise<ImportResult>((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.result ? resolve(data.result) : reject(new Error(data.failure)));
    worker.onerror = () => reject(new Error('the importer could not be started. Reload the page.'));
    worker.postMessage({ bytes, options });
  }).finally(() => worker.terminate());
}
