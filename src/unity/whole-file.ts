// For the Studio, which must not let a damaged file take the place of a good one.
import { modelMeta } from './clip-facts.js';
import { readUnityFile } from './unity-file.js';

export { fileText } from './file-text.js';

/** Whether the text of one of Unity's assets, or of a `.meta` file, reads to its end. */
export function isWhole(text: string, isMeta: boolean): boolean {
  try {
    if (isMeta) return /^guid: *["']?[0-9a-f]{32}\b/im.test(text) && !modelMeta(text, 'it')?.cutShort;
    const { firstClass, doubts } = readUnityFile(text, 'it');
    return firstClass !== undefined && doubts.length === 0;
  } catch {
    return false;
  }
}
