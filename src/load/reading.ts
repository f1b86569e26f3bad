import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';
import type { GltfLoaderSettings } from './gltf-settings.js';
import type { Note } from './report.js';
import type { ReadSideFile } from './side-files.js';

/** What a format's reader is given. */
export interface Reading {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
  sideFile: ReadSideFile;
  note: Note;
  /** Whether to decode textures, which a file that only gives clips has no use for. */
  textures: boolean;
  configureGltf?: (loader: GltfLoaderSettings) => void;
}

/** A file's text. */
export function textOf(bytes: Uint8Array): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8').decode(bytes);
}
