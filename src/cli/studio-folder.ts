// The one folder that the Studio may read and write.
import { type BigIntStats, type FSWatcher, realpathSync, statSync, watch } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { quote } from '../runtime/errors.js';
import { reasonOf } from './files.js';
import { checkWritable, writeFiles } from './write-files.js';

const READABLE =
  /\.(?:glb|gltf|vrma?|fbx|bvh|bin|png|jpe?g|webp|avif|gif|bmp|json|controller|overrideController|meta|anim|mask|asset|blendtree)$/i;
const WRITABLE = /\.(?:json|glb)$/i;
/** Folders of a Unity or web project that hold only copies, and whatever is hidden. */
const SKIPPED = /^(?:\..*|Library|Temp|node_modules)$/s;
const MAX_FILES = 50_000;
const MAX_CONTROLLER_BYTES = 64 * 2 ** 20;

/** A request that is turned down, with its HTTP status. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** A file as the editor lists it. `version` changes whenever the file does. */
export interface ListedFile {
  path: string;
  size: number;
  version: string;
}

/** A file to write, in place of the one at `version`. */
export interface Upload {
  path: string;
  contents: AsyncIterable<Uint8Array>;
  version?: string;
}

/** A file's version. */
export function versionOf({ ino, size, mtimeNs }: BigIntStats): string {
  return `${ino}-${size}-${mtimeNs}`;
}

/** A folder's models, clips and controllers. No path, and no link, leads out of it. */
export class StudioFolder {
  readonly root: string;
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #isController = new Map<string, boolean>();

  /** `onChange` is called when something changes in a folder that has been listed. */
  constructor(
    folder: string,
    private readonly onChange: () => void,
  ) {
    this.root = realpathSync.native(folder);
  }

  /** The files that the Studio can use, at any depth. */
  async list(): Promise<ListedFile[]> {
    const files: ListedFile[] = [];
    const folders = [''];
    let seen = 0;
    for (const folder of folders) {
      this.#watch(folder);
      const entries = await readdir(join(this.root, folder), { withFileTypes: true }).catch((error) => {
        if (folder === '') throw error;
        return [];
      });
      const wanted = entries.filter(
        (entry) => !SKIPPED.test(entry.name) && (entry.isDirectory() || READABLE.test(entry.name)),
      );
      seen += wanted.length;
      if (seen > MAX_FILES)
        throw new Refusal(413, 'The folder holds over 50,000 files. Start the Studio in a smaller one.');
      await Promise.all(
        wanted.map(async (entry) => {
          const path = folder + entry.name;
          if (entry.isDirectory()) folders.push(`${path}/`);
          // A file may go while the list is made, and a link may lead outside.
          else files.push(...(await this.#describe(path).catch(() => [])));
        }),
      );
    }
    return files.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** Where a file that may be read really is. */
  async locate(path: string): Promise<string> {
    return this.#inside(await realpath(this.#join(path, READABLE)), path, READABLE);
  }

  /** Writes all these files or none, if each is still at its `version`, or absent without one. It gives the new versions. */
  async write(files: readonly Upload[]): Promise<string[]> {
    const targets = await Promise.all(files.map(({ path }) => this.#target(path)));
    if (new Set(targets).size < targets.length) throw new Refusal(400, 'two of the names lead to one file.');
    return writeFiles(async (pending) => {
      const versions: string[] = [];
      for (const [at, { contents }] of files.entries())
        versions.push(versionOf(statSync(await pending.add(targets[at], contents), { bigint: true })));
      // Nothing is awaited from here on, so of two saves at once the second sees the first.
      for (const [at, { path, version }] of files.entries()) {
        const found = statSync(targets[at], { bigint: true, throwIfNoEntry: false });
        if ((found && versionOf(found)) !== version) throw new Refusal(412, path);
      }
      pending.commit();
      return versions;
    });
  }

  /** Stops watching. */
  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
  }

  async #target(path: string): Promise<string> {
    const named = this.#join(path, WRITABLE);
    const real = await realpath(named)
      .catch(async () => join(await realpath(dirname(named)), basename(named)))
      .catch(() => Promise.reject(new Refusal(404, `there is no folder ${quote(dirname(path))}. Make it first.`)));
    const target = this.#inside(real, path, WRITABLE);
    try {
      checkWritable(target);
    } catch (error) {
      throw new Refusal(403, `${path}: ${reasonOf(error)}.`);
    }
    return target;
  }

  #join(path: string, kinds: RegExp): string {
    const parts = path.split('/');
    if (!kinds.test(path) || parts.some((part) => part === '' || SKIPPED.test(part) || /[\\\0]/.test(part))) {
      throw new Refusal(403, `${quote(path)} is outside the folder, or not a file that the Studio uses.`);
    }
    return join(this.root, ...parts);
  }

  #inside(real: string, path: string, kinds: RegExp): string {
    if (real.startsWith(this.root.endsWith(sep) ? this.root : this.root + sep)) {
      return this.#join(relative(this.root, real).replaceAll(sep, '/'), kinds);
    }
    throw new Refusal(403, `${quote(path)} leads outside the folder.`);
  }

  async #describe(path: string): Promise<ListedFile[]> {
    const real = await this.locate(path);
    const stats = await stat(real, { bigint: true });
    const file = { path, size: Number(stats.size), version: versionOf(stats) };
    if (!stats.isFile()) return [];
    if (!/\.json$/i.test(path) || /(?:controller|\.character)\.json$/i.test(path)) return [file];
    // A project is full of other JSON.
    if (!this.#isController.has(file.version)) {
      const text = file.size > MAX_CONTROLLER_BYTES ? '' : (await readFile(real, 'latin1')).replaceAll('\0', '');
      this.#isController.set(file.version, text.includes('"layers"') && text.includes('"version"'));
    }
    return this.#isController.get(file.version) ? [file] : [];
  }

  // One watcher a folder, since a recursive one would walk node_modules too. It is renewed, as the folder may be new.
  #watch(folder: string): void {
    const old = this.#watchers.get(folder);
    try {
      const notice = (_: string, name: string | null): unknown => name?.startsWith('.') || this.onChange();
      this.#watchers.set(folder, watch(join(this.root, folder), notice).on('error', this.onChange));
    } catch {
      // The system has no watchers left. The editor also lists the folder whenever its window gets the focus.
    }
    old?.close();
  }
}
