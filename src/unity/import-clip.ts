import { FramechartError, quote } from '../runtime/errors.js';
import { animClip, lossNote } from './clip-facts.js';
import { badFile, fileText } from './file-text.js';
import { type ImportedClip, importedClip, KeyframeReader } from './keyframes.js';
import type { FileContents } from './options.js';
import { isContents } from './project.js';
import { readUnityFile } from './unity-file.js';
import { some } from './warnings.js';

const FILE = 'The clip file';

/**
 * Converts one `.anim` file to JSON for three.js's `AnimationClip.parse`. `importController` does the same for the
 * clips that a controller plays, and carries over their looping, events and mirroring too.
 * Throws a `FramechartError`: `BAD_UNITY_FILE` for a file that cannot be read, `LIMIT_EXCEEDED` for one past the limits.
 * - A path becomes its last name, as three.js's loaders spell it: spaces become `_`, and `[ ] . :` are dropped.
 * - Positions and rotations are mirrored in X, which undoes what Unity does when it imports FBX or glTF. Euler curves,
 *   in any of the six orders, are interpolated as angles, so whole turns are kept.
 * - `blendShape.Smile`, from 0 to 100, becomes `morphTargetInfluences[Smile]`, from 0 to 1.
 * - Curves become straight lines, with keys added until they are within about 0.1 mm, 0.06° or 0.1%. A step becomes a
 *   change that takes 0.02 ms.
 */
export function importClip(text: FileContents): { clip: ImportedClip; warnings: string[] } {
  if (!isContents(text)) {
    throw new FramechartError(
      'BAD_ARGUMENT',
      `importClip: pass the contents of an .anim file, as a string or a Uint8Array, not ${quote(text)}.`,
    );
  }
  const file = readUnityFile(fileText(text, FILE), FILE);
  const objects = [...file.objects.values()];
  const object = file.objects.get('7400000') ?? objects[0];
  if (object?.kind !== 'clip' || objects.some(({ kind }) => kind === 'controller')) {
    const found = file.firstClass ? 'is another kind of Unity file' : 'is empty, or holds no Unity objects';
    throw badFile(`${FILE} ${found}. Pass the contents of an .anim file.`);
  }
  const facts = animClip(object.fields);
  const keyframes = new KeyframeReader().read(object);
  const clip = importedClip(facts.name || 'Clip', keyframes);
  const ofMotion = [
    ...(facts.events.length > 0 ? [`has the events ${some(facts.events.map(({ name }) => quote(name)))}`] : []),
    ...(facts.mirror ? ['is mirrored'] : []),
    ...(facts.cycleOffset ? ['has a cycle offset'] : []),
    ...keyframes.parameters.map((name) => `has a curve that sets the parameter ${quote(name)}`),
  ];
  const notes = [...keyframes.notes, ...lossNote([...facts.losses, ...ofMotion])];
  return { clip, warnings: [...file.doubts, ...notes.map((note) => `The clip ${quote(clip.name)} ${note}`)] };
}
