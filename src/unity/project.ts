import { FramechartError, quote } from '../runtime/errors.js';
import type { Reference } from './fields.js';
import { badFile, fileText, textOf } from './file-text.js';
import type { FileContents, ImportOptions } from './options.js';
import { readUnityFile, type UnityFile, type UnityObject } from './unity-file.js';
import type { Warnings } from './warnings.js';

/** The files given beside a controller, found by guid and parsed when first needed. */
export class Project {
  readonly #files = new Map<string, FileContents>();
  readonly #metas = new Map<string, string>();
  readonly #parsed = new Map<string, UnityFile | undefined>();
  readonly #warnings: Warnings;

  constructor(assets: ImportOptions['assets'], warnings: Warnings) {
    this.#warnings = warnings;
    const repeated = new Set<string>();
    for (const [name, contents] of pairsOf(assets)) {
      const earlier = this.#files.get(name);
      if (earlier !== undefined && textOf(earlier) !== textOf(contents)) repeated.add(name);
      this.#files.set(name, contents);
    }
    for (const name of repeated) {
      this.#files.delete(name);
      warnings.add({}, `Different files are called ${quote(name)}, so none is used. Give their folders too.`);
    }
    for (const [name, contents] of this.#files) {
      if (/\.meta$/i.test(name)) this.#index(name, contents);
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

  /** What `parse` makes of an asset's `.meta`. */
  readMeta<T>(guid: string, parse: (text: string, label: string) => T): T | undefined {
    return this.#read(this.#metas.get(guid), parse);
  }

  #index(name: string, contents: FileContents): void {
    const guid = /(?:^|[\r\n\uFEFF])guid: *["']?([0-9a-f]{32})\b/i.exec(textOf(contents.slice(0, 2000)))?.[1];
    if (guid === undefined) {
      this.#read(name, (_, label) => {
        throw badFile(`${label} has no guid.`);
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

  /** A bad side file costs only what it would have told, so it is a warning. */
  #read<T>(name: string | undefined, parse: (text: string, label: string) => T): T | undefined {
    const contents = name === undefined ? undefined : this.#files.get(name);
    if (contents === undefined) return undefined;
    try {
      return parse(fileText(contents, quote(name)), quote(name));
    } catch (error) {
      if (!(error instanceof FramechartError)) throw error;
      this.#warnings.add({}, `A file was skipped: ${error.message}`);
      return undefined;
    }
  }
}

/** Whether a value is text or bytes, from any realm. */
export function isContents(value: unknown): value is FileContents {
  return typeof value === 'string' || Object.prototype.toString.call(value) === '[object Uint8Array]';
}

function pairsOf(assets: ImportOptions['assets']): (readonly [string, FileContents])[] {
  if (assets === undefined) return [];
  if (typeof assets === 'object' && assets !== null) {
    const pairs = Symbol.iterator in assets ? [...assets] : Object.entries(assets);
    if (pairs.every((pair) => Array.isArray(pair) && typeof pair[0] === 'string' && isContents(pair[1]))) return pairs;
  }
  throw new FramechartError(
    'BAD_ARGUMENT',
    'importController: `assets` must be [file name, contents] pairs, or an object of contents by file name.',
  );
}
