import { loadCharacter } from 'framechart/load';
import { type Character, meshesOf } from '../work/character.js';
import type { DroppedFile } from './dropped-files.js';

const SIDE_FILE = /\.(?:bin|png|jpe?g|webp|avif)$/i;

/** Loads a model with the clips of `clipFiles`. Its side files are among `dropped`: nothing that it names is fetched. */
export async function loadModel(
  main: DroppedFile,
  clipFiles: readonly DroppedFile[],
  dropped: readonly DroppedFile[],
): Promise<Character> {
  const sources = [main, ...clipFiles, ...dropped.filter(({ path }) => SIDE_FILE.test(path))];
  const [source, ...others] = sources.map(({ path, file }) => ({ name: path, bytes: file }));
  const { model, clips, report } = await loadCharacter(source, others).catch((error: Error) => {
    // The Studio names the file itself.
    throw new Error(error.message.replace(`${main.file.name}: `, ''), { cause: error });
  });
  if (meshesOf(model).length === 0)
    throw new Error('it holds no mesh. Drop it together with the character that is to play it.');
  const notes = report.map(({ message }) => message);
  if (clips.length === 0)
    notes.push('The model has no clips, so it stands still. Drop it together with its animations.');
  return { name: main.file.name, model, clips, notes };
}
