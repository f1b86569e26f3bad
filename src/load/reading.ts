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
  /** Set by `textOf`: the text around the first bytes that are not UTF-8, if there are any. */
  misread?: string;
}
