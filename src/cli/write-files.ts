// The one way in which the commands and the Studio's server write files.
import { randomUUID } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { open, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';

/** What a file is to hold. */
export type Contents = string | Uint8Array | AsyncIterable<Uint8Array>;

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Where a file is or would be, once all links are followed. */
export function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  const folder = dirname(path);
  // A link may lead to a file that is not there yet.
  const isLink =
    statSync(folder, { throwIfNoEntry: false })?.isDirectory() &&
    lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && !statSync(path, { throwIfNoEntry: false }))
    return realPathOf(resolve(realPathOf(folder), readlinkSync(path)));
  return folder === path ? resolve(path) : join(realPathOf(folder), basename(path));
}

/** Throws for a read-only file. A rename would replace it all the same, and so would root. */
export function checkWritable(path: string): void {
  if (!existsSync(path)) return;
  if (!(statSync(path).mode & 0o222)) throw new Error('it is read-only. Check it out, or make it writable');
  accessSync(path, constants.W_OK);
}

/** Gives a file another's mode, and as much of its ownership as this user may give. */
function copyPermissions({ uid, gid, mode }: Stats, path: string): void {
  try {
    chownSync(path, -1, gid);
    chownSync(path, uid, -1);
  } catch {
    // Only root may give a file away, and only a group's members may use that group.
  }
  // Some file systems have one mode for all files, and refuse to set any.
  if (statSync(path).mode !== mode) chmodSync(path, mode & 0o7777);
}

/** Files that are written in full under other names, and then put in place together. */
export class PendingFiles {
  /** Each draft, by the real path that it is for. */
  readonly #pending = new Map<string, string>();
  readonly #temporary: string[] = [];
  readonly #newFolders: string[] = [];

  /** Writes the draft of a file, making its folder if need be. Returns where the draft is. */
  async add(path: string, contents: Contents): Promise<string> {
    const target = realPathOf(path);
    checkWritable(target);
    this.#makeFolder(dirname(target));
    const old = statSync(target, { throwIfNoEntry: false });
    const draft = this.#nameBeside(target);
    // It is made at once, so that a signal cannot come between its making and our knowing of it.
    writeFileSync(draft, '', { flag: 'wx', mode: old ? 0o600 : 0o666 });
    const handle = await open(draft, 'r+');
    try {
      await writeFile(handle, contents);
      await handle.sync();
    } finally {
      await handle.close();
    }
    if (old) copyPermissions(old, draft);
    this.#pending.set(target, draft);
    return draft;
  }

  /** Puts every draft in its place. If one cannot be, those before it are taken back. */
  commit(): void {
    const undo: (() => void)[] = [];
    try {
      for (const [index, [target, draft]] of [...this.#pending].entries()) {
        checkWritable(target);
        const isLast = index === this.#pending.size - 1;
        const backup = !isLast && existsSync(target) && this.#backUp(target);
        renameSync(draft, target);
        undo.push(() => (backup ? renameSync(backup, target) : rmSync(target)));
      }
    } catch (error) {
      for (const step of undo) step();
      throw error;
    }
    this.#newFolders.length = 0;
  }

  /** Removes all that was not committed. */
  discard(): void {
    for (const path of this.#temporary.splice(0)) if (existsSync(path)) rmSync(path);
    try {
      for (const folder of this.#newFolders.splice(0).reverse()) rmdirSync(folder);
    } catch {
      // Another program has put a file there, so the folder stays.
    }
  }

  #makeFolder(folder: string): void {
    if (existsSync(folder)) return;
    this.#makeFolder(dirname(folder));
    mkdirSync(folder);
    this.#newFolders.push(folder);
  }

  #nameBeside(target: string): string {
    const path = join(dirname(target), `.framechart-${randomUUID()}.tmp`);
    this.#temporary.push(path);
    return path;
  }

  #backUp(target: string): string {
    const backup = this.#nameBeside(target);
    copyFileSync(target, backup, constants.COPYFILE_FICLONE);
    copyPermissions(statSync(target), backup);
    return backup;
  }
}

const unfinished = new Set<PendingFiles>();

function discardAll(): void {
  for (const pending of unfinished) pending.discard();
}

function stop(signal: NodeJS.Signals): void {
  discardAll();
  listen('off');
  // With no listener left, the signal ends the process as it would have.
  process.kill(process.pid, signal);
}

function listen(how: 'on' | 'off'): void {
  process[how]('exit', discardAll);
  for (const signal of SIGNALS) process[how](signal, stop);
}

/** Runs `work`, which adds drafts and commits them. Whether it fails or the process is stopped, nothing else is left. */
export async function writeFiles<Result>(work: (pending: PendingFiles) => Promise<Result>): Promise<Result> {
  const pending = new PendingFiles();
  if (unfinished.add(pending).size === 1) listen('on');
  try {
    return await work(pending);
  } finally {
    unfinished.delete(pending);
    pending.discard();
    if (unfinished.size === 0) listen('off');
  }
}
