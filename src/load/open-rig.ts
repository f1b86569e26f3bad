import { FramechartError, quote } from '../runtime/errors.js';
import type { BoneMap } from '../three/humanoid/corrections.js';
import { findHumanoid, humanoid } from '../three/humanoid/humanoid.js';
import type { ParsedFile } from './contents.js';
import { fileError } from './file-error.js';
import type { LoadedRig } from './fit-clips.js';
import { readContents } from './formats.js';
import { nameNodes } from './node-names.js';
import type { ReaderInput } from './reading.js';
import { standUp } from './stand-up.js';

/** Keeps a bone map on a file's model. The user's is an order; the file's own is dropped if it makes no sense. */
function keepBones({ root, bones: own }: ParsedFile, { name, note }: ReaderInput, bones?: BoneMap): void {
  try {
    if (own) humanoid(root, { bones: own, keep: true });
  } catch (error) {
    if (!(error instanceof FramechartError)) throw error;
    note('skipped', `its own bone map is not used. ${error.message}`);
  }
  try {
    if (bones) humanoid(root, { bones, keep: true });
  } catch (error) {
    throw error instanceof FramechartError ? new FramechartError(error.code, `${name}: ${error.message}`) : error;
  }
}

/** Reads a file, and makes of it a model in metres and upright, with the clips that move anything. */
export async function openRig(
  reading: ReaderInput,
  { bones, unit }: { bones?: BoneMap; unit?: number },
): Promise<LoadedRig & Pick<ParsedFile, 'gltf'>> {
  const { name, note } = reading;
  const contents = await readContents(reading);
  // Mixamo, among others, writes an empty "Take 001" beside the real clip.
  contents.clips = contents.clips.filter((clip) => {
    if (!clip.tracks.length) note('skipped', `the clip ${quote(clip.name)} moves nothing, so it is left out.`);
    return clip.tracks.length;
  });
  const { root, clips, gltf } = contents;
  for (const clip of clips) {
    const broken = clip.tracks.find(
      ({ times, values }) => !times.every(Number.isFinite) || !values.every(Number.isFinite),
    );
    if (broken)
      throw fileError(
        name,
        `it is damaged: the track ${quote(broken.name)} of ${quote(clip.name)} holds a value that is not a number. Export it again.`,
      );
  }
  nameNodes(contents, note);
  keepBones(contents, reading, bones);
  // A jointed toy has no bones, and is a character all the same.
  if (!clips.length && !root.getObjectByProperty('isBone', true) && typeof findHumanoid(root) === 'string') {
    throw fileError(name, 'it has no skeleton and no clips. Rig it, and export it with its armature.');
  }
  const model = standUp(contents, note, unit);
  model.animations = clips;
  // Not enumerable, since a clone copies userData through JSON.
  Object.defineProperty(model.userData, 'gltf', { value: contents.userData });
  return { name, model, clips, gltf };
}
