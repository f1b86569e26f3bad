// Where a file's bytes come from: the network, the disk in Node, or memory.
import { FramechartError, quote } from '../runtime/errors.js';
import { fileError } from './file-error.js';

/** A file to load: a URL (in Node, a path too), a `File`, or a name with its contents. */
export type CharacterSource = string | URL | File | { name: string; bytes: ArrayBuffer | ArrayBufferView | Blob };

/** Is told how much of a file has come, from 0 to 1. */
type Progress = (fraction: number) => void;

/** A file that has not been read yet. */
export interface InputFile {
  /** As messages show it. */
  name: string;
  /** With its folders, if they are known. */
  path: string;
  read(progress?: Progress): Promise<Uint8Array<ArrayBuffer>>;
  /** The file at a relative path from this one, if this one has a place. */
  beside?(path: string): InputFile;
}

const MAX_BYTES = 512 * 2 ** 20;

function checkSize(name: string, size: number): void {
  if (size > MAX_BYTES) throw new FramechartError('LIMIT_EXCEEDED', `${name}: it is larger than the limit of 512 MiB.`);
}

/** A URL's text as it was before escaping. Exporters also write a bare `%`, which is then no escape. */
export function unescaped(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (escapes) => new URLSearchParams(`=${escapes}`).get('') as string);
}

const lastPart = (path: string): string => path.replace(/^.*[\\/]/, '');

function fromNetwork(url: URL, signal?: AbortSignal): InputFile {
  const isPlace = /^(?!data:|blob:)/.test(url.href);
  const path = isPlace ? unescaped(url.pathname) : `${url.protocol}…`;
  const name = lastPart(path) || url.host;
  const read = async (progress?: Progress): Promise<Uint8Array<ArrayBuffer>> => {
    const where = isPlace ? ` from ${url.protocol}//${url.host}${url.pathname}` : '';
    try {
      const response = await fetch(url, { signal });
      const reader = response.body?.getReader();
      const total = Number(response.headers.get('content-length'));
      if (!response.ok || total > MAX_BYTES) void reader?.cancel();
      if (!response.ok)
        throw fileError(name, `it could not be fetched${where}: the server answered ${response.status}.`);
      checkSize(name, total);
      const chunks: BlobPart[] = [];
      let size = 0;
      for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
        chunks.push(part.value);
        size += part.value.length;
        if (size > MAX_BYTES) void reader?.cancel();
        checkSize(name, size);
        // A compressed answer gives the length that it has on the wire.
        if (total) progress?.(Math.min(size / total, 1));
      }
      return new Uint8Array(await new Blob(chunks).arrayBuffer());
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof FramechartError) throw error;
      throw fileError(name, `it could not be fetched${where}: ${(error as Error).message}.`, error);
    }
  };
  const beside = (relative: string): InputFile =>
    fromNetwork(new URL(`./${relative.split('/').map(encodeURIComponent).join('/')}`, url), signal);
  return { name, path, read, beside: isPlace ? beside : undefined };
}

function fromDisk(path: string): InputFile {
  // Asked for in this way, Node's modules stay out of a browser's bundle.
  const { readFile, stat } = process.getBuiltinModule('node:fs/promises');
  const { dirname, join, resolve } = process.getBuiltinModule('node:path');
  const name = lastPart(path) || path;
  const read = async (): Promise<Uint8Array<ArrayBuffer>> => {
    try {
      const stats = await stat(path);
      if (!stats.isFile()) throw fileError(name, `it is ${stats.isDirectory() ? 'a folder, ' : ''}not a file.`);
      checkSize(name, stats.size);
      return new Uint8Array(await readFile(path));
    } catch (error) {
      if (error instanceof FramechartError) throw error;
      const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
      throw fileError(
        name,
        isMissing ? `there is no file at ${resolve(path)}.` : `it could not be read: ${(error as Error).message}.`,
        error,
      );
    }
  };
  return { name, path, read, beside: (relative) => fromDisk(join(dirname(path), relative)) };
}

function fromMemory(path: string, bytes: ArrayBuffer | ArrayBufferView | Blob): InputFile {
  const name = lastPart(path);
  const read = async (): Promise<Uint8Array<ArrayBuffer>> => {
    checkSize(name, 'size' in bytes ? bytes.size : bytes.byteLength);
    if ('size' in bytes) return new Uint8Array(await bytes.arrayBuffer());
    // A copy, since a view may be a small part of its buffer, and the caller may go on to use it.
    return (
      ArrayBuffer.isView(bytes)
        ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
        : new Uint8Array(bytes)
    ).slice();
  };
  return { name, path, read };
}

/** Whether this is Node or the like, where a string is a path. */
export function hasDisk(): boolean {
  return typeof process !== 'undefined' && !!process.getBuiltinModule && typeof location === 'undefined';
}

/** The input for a source. Nothing is read yet. */
export function inputOf(source: CharacterSource, signal?: AbortSignal): InputFile {
  if (source instanceof URL || (typeof source === 'string' && source)) {
    const text = String(source);
    if (!hasDisk())
      return fromNetwork(new URL(text, globalThis.document?.baseURI ?? globalThis.location?.href), signal);
    if (/^file:/i.test(text)) return fromDisk(process.getBuiltinModule('node:url').fileURLToPath(text));
    return /^(https?|data|blob):/i.test(text) ? fromNetwork(new URL(text), signal) : fromDisk(text);
  }
  const { name, webkitRelativePath, arrayBuffer, bytes: contents } = Object(source);
  // A File has a method called `bytes`.
  const bytes = arrayBuffer ? source : contents;
  if (typeof name === 'string' && (typeof bytes?.arrayBuffer === 'function' || typeof bytes?.byteLength === 'number')) {
    return fromMemory(webkitRelativePath || name, bytes);
  }
  throw new FramechartError(
    'BAD_ARGUMENT',
    `loadCharacter: a source is ${quote(source)}. Pass a URL, a File, or { name, bytes }.`,
  );
}
