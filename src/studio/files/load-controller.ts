import { type Controller, parseController } from 'framechart/three';
import { type ImportedClip, type ImportOptions, type ImportResult, importController } from 'framechart/unity';
import { decode } from '../../controller/text/decode.js';
import { jsonText } from './json-text.js';
import { fileName, isJson, type StudioFile } from './studio-file.js';

/** A controller as its file gives it. */
export interface Reading {
  controller: Controller;
  /** Those that came from Unity's `.anim` files. */
  clips: ImportedClip[];
  warnings: string[];
  /** Whether an FBX came with it, whose takes can be cut as in Unity. */
  canCut?: boolean;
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
  main: StudioFile,
  assets: readonly StudioFile[],
  cuts: boolean | undefined,
  progress: Progress,
): Promise<Reading> {
  if (isJson(main.path)) {
    const json = await readJson(main);
    if (!('layers' in Object(json)))
      throw new Error('it is not a controller. The Studio opens no other JSON but a .character.json.');
    return { controller: parseController(json), clips: [], warnings: [] };
  }
  checkSize(main);
  const bytes = await bytesOf(main);

  const unread = new Set<string>();
  const pairs = await referredTo(bytes, assets, progress, unread);
  progress(`Importing ${fileName(main)}`);
  const total = pairs.reduce((sum, [, contents]) => sum + contents.length, main.size);
  const options = { assets: pairs, cuts };
  const result = total < WORKER_FROM_BYTES ? importController(bytes, options) : await importAside(bytes, options);
  return { ...result, warnings: [...unread, ...result.warnings], canCut: pairs.some(([path]) => FBX.test(path)) };
}

async function bytesOf(file: StudioFile, limit?: number): Promise<Uint8Array> {
  return new Uint8Array(await (await file.read()).slice(0, limit).arrayBuffer());
}

function checkSize({ size }: StudioFile): void {
  if (size > MAX_BYTES) throw new Error('it is larger than the limit of 64 MiB.');
}

/** What a JSON file holds. */
export async function readJson(file: StudioFile): Promise<unknown> {
  checkSize(file);
  const text = jsonText(await bytesOf(file), (problem) => new Error(`it ${problem}`));
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`it is not valid JSON. ${(error as Error).message}`);
  }
}

/** A dropped project can hold gigabytes of clips, so only those that the controller leads to are read. */
async function referredTo(
  controller: Uint8Array,
  assets: readonly StudioFile[],
  progress: Progress,
  unread: Set<string>,
): Promise<[string, Uint8Array][]> {
  // One side file that cannot be read must not keep the rest from being used.
  const read = (asset: StudioFile, limit?: number): Promise<Uint8Array | undefined> =>
    bytesOf(asset, limit).catch((error: Error) => void unread.add(`${asset.path} is left out: ${error.message}`));
  const guidsIn = (bytes: Uint8Array | undefined): string[] =>
    decode(bytes ?? new Uint8Array())
      .toLowerCase()
      .match(/(?<=guid:\s+)[0-9a-f]{32}/g) ?? [];
  const byPath = new Map(assets.map((asset) => [asset.path, asset]));
  const metas = new Map<string, StudioFile>();
  const pairs: [string, Uint8Array][] = [];
  const add = ({ path }: StudioFile, bytes: Uint8Array | undefined): unknown => bytes && pairs.push([path, bytes]);
  for (const [index, asset] of assets.entries()) {
    progress('Reading the Unity files', index / assets.length);
    const guid = /\.meta$/i.test(asset.path) ? guidsIn(await read(asset, 500))[0] : undefined;
    if (guid) metas.set(guid, asset);
    // Given so that the importer can say why they are of no use.
    else if (/\.(?:meta|anim|mask)$/i.test(asset.path) && !byPath.has(`${asset.path}.meta`)) {
      add(asset, await read(asset, 500));
    }
  }
  const wanted = new Set(guidsIn(controller));
  let room = MAX_FBX_BYTES;
  for (const guid of wanted) {
    const meta = metas.get(guid);
    for (const asset of meta ? [meta, byPath.get(meta.path.slice(0, -'.meta'.length))] : []) {
      if (!asset) continue;
      if (FBX.test(asset.path)) {
        if (asset.size > room) continue;
        room -= asset.size;
        add(asset, await read(asset));
        continue;
      }
      const bytes = await read(asset, MAX_BYTES + 1);
      add(asset, bytes);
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
