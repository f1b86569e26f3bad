import { fileText, isWhole } from '../../unity/whole-file.js';
import type { StudioFile } from './studio-file.js';

const textOf = async (file: StudioFile): Promise<string> =>
  fileText(new Uint8Array(await (await file.read()).arrayBuffer()), 'it');

/** Throws if one of Unity's text files is damaged, unlike the `earlier` one that it would replace. */
export async function checkUnityFile(file: StudioFile, earlier: StudioFile): Promise<void> {
  // A project that is dropped again has thousands of files that are as they were.
  if (file.size === earlier.size) return;
  const isMeta = /\.meta$/i.test(file.path);
  const old = await textOf(earlier).catch(() => '');
  if (!isWhole(old, isMeta)) return;
  const text = await textOf(file);
  // An asset that stops at the end of a line may only have lost its last event or bone.
  const isStart = old.startsWith(text) && old.trim() !== text.trim() && (isMeta || !text.endsWith('\n'));
  if (isStart || !isWhole(text, isMeta))
    throw new Error('it is cut short or damaged. Copy it again, or save it again in Unity.');
}
