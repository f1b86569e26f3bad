// Reading files, and errors about files that say what to do.
import { createReadStream } from 'node:fs';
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

/** Text from a file, made safe for a terminal: a name may hold control characters. */
export function printable(text: string): string {
  return text.replace(/(?!\n)\p{Cc}/gu, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
