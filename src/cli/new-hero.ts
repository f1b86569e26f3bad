// npx installs no optional peer, so the build puts three.js inside this one file. See scripts/build-new.ts.
import type { AnimationClip } from 'three';
import { type ClipParts, clipPartsOf } from '../character/animation/clip-parts.js';
import { ATTACK_WORDS, cheapest, misfit, rollOf } from '../controller/clip-roles.js';
import { load } from '../load/load-character.js';
import { quote } from '../runtime/errors.js';
import { fileError } from './files.js';
import { characterAsGlb } from './retarget-glb.js';

/** The character of a new game. */
export interface NewHero {
  /** The model, with all its clips and textures. */
  glb: Buffer;
  /** The name of the clip for each state that the game adds. */
  moves: { attack?: string; roll?: string };
  /** The same for all that it will play. */
  plays: Record<string, string | undefined>;
  warnings: string[];
}

function partsOf(file: string, clips: readonly AnimationClip[]): ClipParts {
  try {
    return clipPartsOf(clips);
  } catch {
    const names = clips.slice(0, 8).map(({ name }) => quote(name));
    const found = clips.length
      ? `Its clips are ${names.join(', ')}${clips.length > 8 ? ' and more' : ''}`
      : 'It has no clips';
    throw fileError(
      file,
      `it has no idle. ${found}. After the model, name a file whose clip is called Idle, such as Idle.fbx.`,
    );
  }
}

/** Joins a model and its clip files, and refuses a character that the game could not play. */
export async function readHero(files: string[]): Promise<NewHero> {
  const [file] = files;
  const { glb, messages } = await characterAsGlb(files, undefined, ['skipped']);
  // What is judged is the file as the game will load it.
  const { model, clips, gltf } = await load({ name: 'hero.glb', bytes: glb }, [], {});
  if (!model.getObjectByProperty('isMesh', true))
    throw fileError(file, 'it has no mesh to draw. Name the model first, and the files of clips after it.');
  if (gltf?.json.extensionsRequired?.includes('KHR_texture_basisu'))
    throw fileError(
      file,
      'its textures are KTX2, which the game has no decoder for. Export it with PNG, JPEG or WebP.',
    );

  const { gaits, ...parts } = partsOf(file, clips);
  const free = clips.filter((clip) => clip.duration > 0 && ![...gaits, ...Object.values(parts)].includes(clip));
  const moves = { attack: cheapest(free, ({ name }) => misfit(name, ATTACK_WORDS))?.name, roll: rollOf(free) };
  const played = Object.entries(parts).map(([part, clip]) => [part, clip?.name]);
  if (!parts.walk && !parts.run) messages.push(`${file}: no clip is called Walk or Run, so it will glide in its idle.`);
  // Every Mixamo file holds an empty take, which is no news.
  const warnings = messages.filter((message) => !message.includes('moves nothing'));
  return { glb, moves, plays: { ...Object.fromEntries(played), ...moves }, warnings };
}
