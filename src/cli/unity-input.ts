import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from '../runtime/errors.js';
import { type ImportResult, importController } from '../unity/index.js';
import { type Options, usageError } from './arguments.js';
import { displayName, fileError, printable, readBytes, reasonOf } from './files.js';
import { parseJson } from './json-input.js';

/** The files that `--assets` reads. */
export const ASSET: RegExp = /\.(meta|anim|mask|asset|blendtree|controller|overrideController|fbx)$/i;
/** Unity's caches, beside `Assets` in a project's folder. They are huge, and hold nothing of the user's. */
const CACHES = new Set(['Library', 'Temp', 'Logs', 'obj']);

/** Prints a warning about a file on standard error. */
export function warn(file: string, warning: string): void {
  console.error(printable(`${displayName(file)}: warning: ${warning}`));
}

type LazyFile = [name: string, read: () => Uint8Array];

function reader(path: string): () => Uint8Array {
  return () => {
    try {
      return readFileSync(path);
    } catch (error) {
      throw new Error(reasonOf(error));
    }
  };
}

/** The files in a folder that a controller can refer to. A project can hold gigabytes, so each is read only if asked for. */
function* assetsIn(root: string, relative = '', seen = new Set<string>()): Generator<LazyFile> {
  const folder = join(root, relative);
  const real = realpathSync(folder);
  if (seen.has(real)) return;
  seen.add(real);
  const names = readdirSync(folder).sort();
  for (const name of names) {
    if (name.startsWith('.') || (CACHES.has(name) && names.includes('Assets'))) continue;
    const path = join(folder, name);
    try {
      const stats = statSync(path);
      if (stats.isDirectory()) yield* assetsIn(root, `${relative}${name}/`, seen);
      else if (stats.isFile() && ASSET.test(name)) yield [relative + name, reader(path)];
    } catch (error) {
      warn(path, `skipped: ${reasonOf(error)}.`);
    }
  }
}

function readAssets(folder: string): Iterable<LazyFile> {
  try {
    readdirSync(folder);
  } catch (error) {
    throw fileError(folder, `--assets cannot read this folder: ${reasonOf(error)}.`);
  }
  return assetsIn(folder);
}

async function readClipNames({ clips, clip = [] }: Options): Promise<Record<string, string>> {
  const names = clips === undefined ? {} : parseJson(clips, await readBytes(clips));
  const isObject = typeof names === 'object' && names !== null && !Array.isArray(names);
  if (!isObject || Object.values(names).some((name) => typeof name !== 'string')) {
    throw fileError(clips as string, '--clips needs an object of names, such as { "Take 001": "Run" }.');
  }
  const pairs = clip.map((pair) => {
    const [, from, to] = /^(.+?)=(.+)$/s.exec(pair) ?? [];
    if (!from) throw usageError(`--clip got ${quote(pair)}. Write it as from=to.`);
    return [from, to];
  });
  return { ...names, ...Object.fromEntries(pairs) };
}

function readFrameRate(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (Number(text) >= 1 && Number(text) <= 10_000) return Number(text);
  throw usageError(`--frame-rate got ${quote(text)}. Give frames a second, such as 30 or 29.97.`);
}

/** Imports a `.controller` or `.overrideController` file, and prints the warnings on standard error. */
export async function importUnity(file: string, bytes: Buffer, options: Options): Promise<ImportResult> {
  if (options.cuts && options['no-cuts']) throw usageError('Give --cuts or --no-cuts, not both.');
  const cuts = options['no-cuts'] ? false : options.cuts;
  const frameRate = readFrameRate(options['frame-rate']);
  const clips = await readClipNames(options);
  const assets = options.assets === undefined ? undefined : readAssets(options.assets);
  try {
    const result = importController(bytes, { assets, clips, cuts, frameRate });
    for (const warning of result.warnings) warn(file, warning);
    return result;
  } catch (error) {
    const { message } = error as Error;
    throw fileError(
      file,
      message.replace(/Pass that file and its .meta as assets/, 'Give --assets a folder that holds it'),
    );
  }
}
