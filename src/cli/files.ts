// Reading and writing files, with errors that say what to do.
import {
  createReadStream,
  existsSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { FramechartError } from '../runtime/errors.js';

const MAX_MEGABYTES = 256;

/** The error for a file that cannot be used. */
export function fileError(file: string, problem: string): FramechartError {
  return new FramechartError('BAD_ARGUMENT', `${displayName(file)}: ${problem}`);
}

/** A file as messages name it. */
export function displayName(file: string): string {
  return file === '-' ? 'standard input' : file;
}

/** Why a file operation failed, without the system call and the path that Node's own message repeats. */
export function reasonOf(error: unknown): string {
  const { code, errno, message } = error as NodeJS.ErrnoException;
  return code === 'EISDIR' ? 'it is a folder' : (getSystemErrorMap().get(errno ?? 0)?.[1] ?? message);
}

/** All of a file, or of standard input for `-`. */
export async function readBytes(file: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      size += chunk.length;
      if (size > MAX_MEGABYTES * 2 ** 20) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw fileError(file, `cannot read it: ${reasonOf(error)}.`);
  }
  return Buffer.concat(chunks);
}

/** Refuses a file that writing would replace, before any work is done. Even `force` does not replace the input. */
export function checkOutput(
  out: string | undefined,
  force: boolean | undefined,
  input: string,
  option = '--out',
): void {
  if (out === undefined || out === '-' || !existsSync(out)) return;
  const stats = statSync(out);
  if (stats.isDirectory()) throw fileError(out, `it is a folder. Give ${option} the name of a file.`);
  if (existsSync(input) && realpathSync(input) === realpathSync(out)) {
    throw fileError(out, `it is the file being read. Give ${option} another name.`);
  }
  if (stats.isFile() && !force) throw fileError(out, 'it exists already. Add --force to replace it.');
}

/** Writes a result to standard output or a file. A file that is replaced is replaced whole, or not at all. */
export function writeResult(text: string | Uint8Array, out: string | undefined, force: boolean | undefined): void {
  if (out === undefined || out === '-') {
    process.stdout.write(text);
    return;
  }
  try {
    mkdirSync(dirname(out), { recursive: true });
    const existing = statSync(out, { throwIfNoEntry: false });
    if (!existing?.isFile() || !force) {
      writeFileSync(out, text, { flag: existing && !existing.isFile() ? 'w' : 'wx' });
      return;
    }
    const real = realpathSync(out);
    const draft = `${real}.${process.pid}.tmp`;
    try {
      writeFileSync(draft, text, { mode: existing.mode });
      renameSync(draft, real);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch (error) {
    throw fileError(out, `cannot write it: ${reasonOf(error)}.`);
  }
}

/** Text from a file, made safe for a terminal: a name may hold control characters. */
export function printable(text: string): string {
  return text.replace(/(?!\n)\p{Cc}/gu, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
