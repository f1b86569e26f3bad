import { decode } from '../controller/text/decode.js';
import type { GltfLoaderSettings } from './gltf-settings.js';
import type { AddToReport } from './report.js';
import type { ReadSideFile } from './side-files.js';

/** What a format's reader is given. */
export interface ReaderInput {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
  sideFile: ReadSideFile;
  note: AddToReport;
  /** Resolves when it is this file's turn to be parsed. */
  turn: () => Promise<void>;
  /** Whether to decode textures, which a file that only gives clips has no use for. */
  textures: boolean;
  /** Whether a glTF file's JSON must stay as it was read, to be written out again. */
  keepsJson: boolean;
  configureGltf?: (loader: GltfLoaderSettings) => void;
  /** Set by `textOf`: the text around the first bytes that are not UTF-8, if there are any. */
  misread?: string;
}

/** What a byte that cannot be read becomes. */
export const LOST = '\uFFFD';

/** A file's text, or that of a GLB's chunk. Where it cannot all be read, `reading.misread` says so. */
export function textOf(reading: ReaderInput, bytes: Uint8Array = reading.bytes): string {
  const text = decode(bytes);
  const at = text.indexOf(LOST);
  try {
    // A sound file may hold that letter itself, from an earlier conversion.
    if (at >= 0) decode(bytes, { fatal: true });
  } catch {
    reading.misread = /.*\uFFFD.*/.exec(text.slice(Math.max(at - 20, 0), at + 20))?.[0].trim();
  }
  return text;
}
