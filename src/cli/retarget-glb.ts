import { fileError } from '../load/file-error.js';
import { load } from '../load/load-character.js';
import type { ReportEntry } from '../load/report.js';
import { quote } from '../runtime/errors.js';
import type { BoneMap } from '../three/humanoid/corrections.js';
import { addAnimation } from './retarget-animation.js';
import { Document } from './retarget-document.js';
import { exportModel } from './retarget-export.js';

/** By the first byte of a picture. */
const PICTURE_TYPES: Record<number, string> = {
  137: 'image/png',
  255: 'image/jpeg',
  82: 'image/webp',
  171: 'image/ktx2',
  0: 'image/avif',
};

/** Loads a model and clip files, and gives them back as one GLB, with what the user should be told: all, or only these `kinds`. */
export async function characterAsGlb(
  [main, ...others]: string[],
  bones?: BoneMap,
  kinds?: readonly ReportEntry['kind'][],
): Promise<{ glb: Buffer; messages: string[] }> {
  const { model, clips, report, gltf, sideFile } = await load(main, others, { bones }, true);
  // A glTF file keeps its own units and axes.
  const messages = report
    .filter(({ kind }) => kinds?.includes(kind) ?? (!gltf || kind !== 'converted'))
    .map(({ message }) => message);
  const warn = (text: string): void => void messages.push(`${main}: ${text}`);
  const { json, buffers, indices } = gltf ?? (await exportModel(model, warn));
  const document = new Document(json, buffers);

  for (const image of json.images ?? []) {
    if (image.uri === undefined) continue;
    const picture = await sideFile(image.uri);
    if (!picture)
      throw fileError(
        main,
        `it needs the texture ${quote(image.uri.slice(0, 200))}. Put that file beside it, or name it after the model.`,
      );
    Object.assign(image, {
      uri: undefined,
      bufferView: document.addView(picture),
      mimeType: PICTURE_TYPES[picture[0]],
    });
  }
  const own = gltf?.clips ?? [];
  for (const [index, { name }] of own.entries()) document.list<{ name: string }>('animations')[index].name = name;
  for (const clip of clips) {
    if (!own.includes(clip) && !addAnimation(document, clip, model, indices))
      warn(`the clip ${quote(clip.name)} moves nothing, so it is left out.`);
  }
  return { glb: document.toGlb(), messages };
}
