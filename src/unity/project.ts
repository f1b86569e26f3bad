import { FramechartError, quote } from '../runtime/errors.js';
import type { Reference } from './fields.js';
import { badFile, fileText, textOf } from './file-text.js';
import type { Asset, FileContents, ImportOptions } from './options.js';
import { readUnityFile, type UnityFile, type UnityObject } from './unity-file.js';
import type { Warnings } from './warnings.js';

/** The files given beside a controller, found by guid and parsed when first needed. */
export class Project {
  readonly #files = new Map<string, Asset>();
  readonly #failures = new Map<string, string>();
  readonly #metas = new Map<string, string>();
  readonly #parsed = new Map<string, UnityFile | undefined>();
  readonly #warnings: Warnings;

  constructor(assets: ImportOptions['assets'], warnings: Warnings) {
    this.#warnings = warnings;
    const repeated = new Set<string>();
    for (const [name, contents] of pairsOf(assets)) {
      const earlier = this.#files.get(name);
      if (earlier !== undefined && textOf(open(name, earlier)) !== textOf(open(name, contents))) repeated.add(name);
      this.#files.set(name, contents);
    }
    for (const name of repeated) {
      this.#files.delete(name);
      warnings.add({}, `Different files are called ${quote(name)}, so none is used. Give their folders too.`);
    }
    for (const name of this.#files.keys()) {
      if (/\.meta$/i.test(name)) this.#index(name);
      else if (/\.(?:anim|mask)$/i.test(name) && !this.#files.has(`${name}.meta`)) {
        warnings.add({}, `${quote(name)} is not used without its .meta file, which holds the guid that finds it.`);
      }
    }
  }

  /** The path of the asset with this guid, if its `.meta` was given. */
  pathOf(guid: string): string | undefined {
    return this.#metas.get(guid)?.slice(0, -'.meta'.length);
  }

  /** The asset's file name, without folders or extension. */
  stemOf(guid: string): string | undefined {
    return this.pathOf(guid)
      ?.split(/[\\/]/)
      .pop()
      ?.replace(/\.\w+$/, '');
  }

  /** The object that a reference in `from` points to. */
  find(reference: Reference, from: UnityFile): UnityObject | undefined {
    return (reference.guid ? this.#file(reference.guid) : from)?.objects.get(reference.fileID);
  }

  /** The same for any two references to one thing, whether or not its file was given. */
  identify(reference: Reference, from: UnityFile): UnityObject | string {
    return this.find(reference, from) ?? `${reference.guid}:${reference.fileID}`;
  }

  /** A file as it was given, if it was. */
  contentsOf(name: string): FileContents | undefined {
    const asset = this.#files.get(name);
    return asset === undefined ? undefined : open(name, asset);
  }

  /** A sentence on why nothing came of a file, if that is so. */
  whyUnread(name: string): string | undefined {
    return this.#files.has(name) ? this.#failures.get(name) : `${quote(name)} was not given, only its .meta.`;
  }

  /** What `parse` makes of an asset's `.meta`. */
  readMeta<T>(guid: string, parse: (text: string, label: string) => T): T | undefined {
    return this.#read(this.#metas.get(guid), parse);
  }

  #index(name: string): void {
    const contents = this.#attempt(name, () => this.contentsOf(name));
    if (contents === undefined) return;
    const guid = /(?:^|[\r\n\uFEFF])guid: *["']?([0-9a-f]{32})\b/i.exec(textOf(contents.slice(0, 2000)))?.[1];
    if (guid === undefined) {
      this.#read(name, (_, label) => {
        throw badFile(`${label} has no guid. It may be cut short.`);
      });
      return;
    }
    const earlier = this.#metas.get(guid.toLowerCase());
    if (earlier === undefined) this.#metas.set(guid.toLowerCase(), name);
    else this.#warnings.add({}, `${quote(name)} has the same guid as ${quote(earlier)}, which is the one used.`);
  }

  #file(guid: string): UnityFile | undefined {
    if (!this.#parsed.has(guid)) {
      const path = this.pathOf(guid);
      // A model may be among the files too, but only its .meta is Unity's to read.
      const isModel = /\.(?:fbx|dae|blend|obj|max|ma|mb|glb|gltf)$/i.test(path ?? '');
      const file = isModel ? undefined : this.#read(path, readUnityFile);
      for (const doubt of file?.doubts ?? []) this.#warnings.add({}, doubt);
      this.#parsed.set(guid, file);
    }
    return this.#parsed.get(guid);
  }

  #read<T>(name: string | undefined, parse: (text: string, label: string) => T): T | undefined {
    if (name === undefined) return undefined;
    return this.#attempt(name, () => {
      const contents = this.contentsOf(name);
      return contents === undefined ? undefined : parse(fileText(contents, quote(name)), quote(name));
    });
  }

  /** A bad side file costs only what it would have told, so it is a warning. */
  #attempt<T>(name: string, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof FramechartError) || error.code === 'BAD_ARGUMENT') throw error;
      this.#failures.set(name, error.message);
      this.#warnings.add({}, `A file was skipped: ${error.message}`);
      return undefined;
    }
  }
}

function open(name: string, asset: Asset): FileContents {
  let contents: unknown;
  try {
    contents = typeof asset === 'function' ? asset() : asset;
  } catch (error) {
    throw badFile(`${quote(name)} cannot be read: ${(error as Error | undefined)?.message}.`, error);
  }
  if (isContents(contents)) return contents;
  throw new FramechartError(
    'BAD_ARGUMENT',
    `importController: the function for the asset ${quote(name)} must return a string or a Uint8Array, and no promise.`,
  );
}

/** Whether a value is text or bytes, from any realm. */
export function isContents(value: unknown): value is FileContents {
  return typeof value === 'string' || Object.prototype.toString.call(value) === '[object Uint8Array]';
}

function pairsOf(assets: ImportOptions['assets']): (readonly [string, Asset])[] {
  if (assets === undefined) return [];
  const isAsset = (value: unknown): boolean => typeof value === 'function' || isContents(value);
  if (typeof assets === 'object' && assets !== null) {
    const pairs = Symbol.iterator in assets ? [...assets] : Object.entries(assets);
    if (pairs.every((pair) => Array.isArray(pair) && typeof pair[0] === 'string' && isAsset(pair[1]))) return pairs;
  }
  throw new FramechartError(
    'BAD_ARGUMENT',
    'importController: `assets` must be [file name, contents] pairs, or an object of contents by file name.',
  );
}
