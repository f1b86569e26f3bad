// Where a command's results go: which places are refused, and how they all get there or none does.
import { type BigIntStats, existsSync, fstatSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { sep } from 'node:path';
import { type Options, usageError } from './arguments.js';
import { fileError, reasonOf } from './files.js';
import { ASSET } from './unity-input.js';
import { checkWritable, realPathOf, writeFiles } from './write-files.js';

/** A result, and the file that it is for. `-` is standard output. */
export type Output = readonly [path: string, contents: string | Uint8Array];

function cannotWrite(path: string, error: unknown): Error {
  return fileError(path === '-' ? 'standard output' : path, `cannot write it: ${reasonOf(error)}.`);
}

function statsOf(path: string): BigIntStats | undefined {
  if (path === '-') return fstatSync(0, { bigint: true });
  return existsSync(path) ? statSync(path, { bigint: true }) : undefined;
}

function isInput(out: string, files: readonly string[], { clips, assets }: Options): boolean {
  const { dev, ino } = statSync(out, { bigint: true });
  const named = [...files, clips ?? []].flat().map(statsOf);
  if (named.some((input) => input?.dev === dev && input.ino === ino)) return true;
  const real = realPathOf(out);
  return assets !== undefined && ASSET.test(real) && real.startsWith(realPathOf(assets) + sep);
}

/** Refuses the places that a command should not write to, before any work is done. Even `--force` replaces no input. */
export function checkOutputs(files: readonly string[], options: Options): void {
  const { out = '-', keyframes } = options;
  if (keyframes !== undefined && realPathOf(keyframes) === realPathOf(out))
    throw usageError('--keyframes needs a file of its own, apart from the controller.');
  for (const option of ['out', 'keyframes'] as const) {
    const path = options[option];
    if (path === undefined || path === '-') continue;
    const stats = statsOf(path);
    if (stats?.isDirectory() || path.endsWith('/') || path.endsWith(sep))
      throw fileError(path, `it is a folder. Give --${option} the name of a file.`);
    if (!stats?.isFile()) continue;
    if (isInput(path, files, options))
      throw fileError(path, `it is the file being read. Give --${option} another name.`);
    try {
      checkWritable(path);
    } catch (error) {
      throw cannotWrite(path, error);
    }
    checkNew(path, options.force);
  }
}

function checkNew(path: string, force: boolean | undefined): void {
  if (!force && existsSync(path)) throw fileError(path, 'it exists already. Add --force to replace it.');
}

function print(contents: string | Uint8Array): Promise<void> {
  // A reader such as `head` may close the pipe once it has enough. That is no failure.
  return new Promise((done, fail) =>
    process.stdout.write(contents, (error?: NodeJS.ErrnoException | null) =>
      error && error.code !== 'EPIPE' ? fail(error) : done(),
    ),
  );
}

/** Writes all of a command's results, or leaves every file as it was. */
export function writeOutputs(outputs: readonly Output[], force?: boolean): Promise<void> {
  const streams = outputs.filter(([path]) => path === '-' || statsOf(path)?.isFile() === false);
  const files = outputs.filter((output) => !streams.includes(output));
  const named = (path: string, writing: Promise<unknown>): Promise<unknown> =>
    writing.catch((error) => Promise.reject(cannotWrite(path, error)));
  return writeFiles(async (pending) => {
    for (const [path, contents] of files) await named(path, pending.add(path, contents));
    // What a pipe or a device is given cannot be taken back, so it waits until the files are ready.
    for (const [path, contents] of streams)
      await named(path, path === '-' ? print(contents) : writeFile(path, contents));
    // Another program may have made one in the meantime.
    for (const [path] of files) checkNew(path, force);
    try {
      pending.commit();
    } catch (error) {
      throw cannotWrite((error as { dest?: string }).dest ?? files[0][0], error);
    }
  });
}
