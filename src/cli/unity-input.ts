import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Controller } from '../controller/controller.js';
import { quote } from '../runtime/errors.js';
import { importController } from '../unity/index.js';
import { type Options, usageError } from './arguments.js';
import { displayName, fileError, printable, readBytes, reasonOf } from './files.js';
import { parseJson } from './json-input.js';

const ASSET = /\.(meta|anim|mask|asset|blendtree|controller)$/i;
/** Unity's caches, beside `Assets` in a project's folder. They are huge, and hold nothing of the user's. */
const CACHES = new Set(['Library', 'Temp', 'Logs', 'obj']);

function warn(file: string, warning: string): void {
  console.error(printable(`${displayName(file)}: warning: ${warning}`));
}

/** The files in a folder that a controller can refer to, read one at a time. */
function* assetsIn(root: string, relative = '', seen = new Set<string>()): Generator<[string, Uint8Array]> {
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
      else if (stats.isFile() && ASSET.test(name)) yield [relative + name, readFileSync(path)];
    } catch (error) {
      warn(path, `skipped: ${reasonOf(error)}.`);
    }
  }
}

function readAssets(folder: string): Iterable<[string, Uint8Array]> {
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

/** Imports a `.controller` file, and prints the warnings on standard error. */
export async function importUnity(file: string, bytes: Buffer, options: Options): Promise<Controller> {
  const clips = await readClipNames(options);
  const assets = options.assets === undefined ? undefined : readAssets(options.assets);
  try {
    const { controller, warnings } = importController(bytes, { assets, clips });
    for (const warning of warnings) warn(file, warning);
    return controller;
  } catch (error) {
    throw fileError(file, (error as Error).message);
  }
}
