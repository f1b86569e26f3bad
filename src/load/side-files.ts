import { decode } from '../controller/text/decode.js';
import { type InputFile, inputOf, unescaped } from './input.js';

/** A file that a model may refer to: its data, or a picture. */
export const SIDE_FILE = /\.(bin|glbin|glbuf|png|jpe?g|webp|avif|gif|bmp|ktx2|tga|tiff?|dds|psd)$/i;

const plain = (path: string): string => path.replaceAll('\\', '/').normalize().toLowerCase();

/**
 * Where to look for a file that `main` refers to, best first: among the files given with it, and then beside it.
 * A reference to another host or an absolute path is never followed, and counts only for its last name.
 */
function placesOf(uri: string, main: InputFile, given: readonly InputFile[]): InputFile[] {
  if (/^data:/i.test(uri)) return [inputOf(uri)];
  const path = unescaped(uri).replaceAll('\\', '/');
  const name = path.replace(/^.*\//, '');
  const parts = plain(main.path).split('/').slice(0, -1);
  for (const part of plain(path).split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '.') parts.push(part);
  }
  // Files chosen in a dialog come with no folders.
  const found =
    given.find((input) => plain(input.path) === parts.join('/')) ??
    given.find((input) => plain(input.name) === plain(name));
  if (found) return [found];
  if (!main.beside || /^([a-z][a-z\d+.-]+:)?\/\//i.test(path)) return [];
  const isAbsolute = /^([a-z][a-z\d+.-]*:|\/)/i.test(path);
  const relative = isAbsolute ? name : path;
  // Textures often lie in a folder beside the model's. Nothing else outside its folder is the model's to ask for.
  return relative.split('/').includes('..') && !SIDE_FILE.test(name) ? [] : [main.beside(relative)];
}

/** Reads a file that a model refers to. Nothing, if it is not to be had. */
export type ReadSideFile = (...uris: string[]) => Promise<Uint8Array<ArrayBuffer> | undefined>;

/** The reader of `main`'s side files. It takes the first of several references that is found. */
export function sideFileReader(main: InputFile, given: readonly InputFile[], signal?: AbortSignal): ReadSideFile {
  return async (...uris) => {
    for (const input of uris.flatMap((uri) => placesOf(uri, main, given))) {
      const bytes = await input.read().catch((error) => {
        signal?.throwIfAborted();
        if (error.code === 'LIMIT_EXCEEDED') throw error;
      });
      // A development server answers every unknown path with its page.
      if (bytes && !/^\s*<(!doctype html|html)/i.test(decode(bytes.subarray(0, 64)))) return bytes;
    }
  };
}
