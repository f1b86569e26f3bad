// The textures of an FBX model. Their pictures are passed on as they are, since Node cannot decode them.
import { type Material, RepeatWrapping, type Texture } from 'three';
import { materialPictures } from '../load/fbx-textures.js';
import { quote } from '../runtime/errors.js';
import type { Document } from './document.js';
import { addPicture, asPngOrJpeg } from './pictures.js';

/** glTF's names for the textures that it shares with FBX. */
const TEXTURE_SLOTS: Record<string, string | undefined> = {
  map: 'baseColorTexture',
  normalMap: 'normalTexture',
  emissiveMap: 'emissiveTexture',
};
const [REPEAT, CLAMP_TO_EDGE] = [10497, 33071];
const TRANSFORM = 'KHR_texture_transform';

/** Adds a texture, and gives what a material says of it. */
function addTexture(document: Document, source: number, { wrapS, wrapT, offset, repeat }: Texture): object {
  const wrap = (mode: number): number => (mode === RepeatWrapping ? REPEAT : CLAMP_TO_EDGE);
  const sampler = document.add('samplers', { wrapS: wrap(wrapS), wrapT: wrap(wrapT) });
  const index = document.add('textures', { source, sampler });
  const tiling = [...offset, ...repeat];
  // FBXLoader makes no numbers of these in some text files.
  if (!tiling.every(Number.isFinite) || tiling.join() === '0,0,1,1') return { index };
  document.json.extensionsUsed = [...new Set(document.json.extensionsUsed).add(TRANSFORM)];
  // glTF counts from a picture's top, and FBX from its bottom.
  return { index, extensions: { [TRANSFORM]: { offset: [offset.x, 1 - repeat.y - offset.y], scale: [...repeat] } } };
}

/** Adds the textures of the materials, which are in the order that the file has them in. */
export async function addTextures(
  document: Document,
  materials: Material[],
  warn: (text: string) => void,
): Promise<void> {
  const images = new Map<Uint8Array, number>();
  for (const [index, material] of materials.entries()) {
    for (const [key, { read, texture }] of Object.entries(materialPictures.get(material) ?? {})) {
      const slot = TEXTURE_SLOTS[key];
      const found = slot ? await read() : undefined;
      const picture = found && !images.has(found) && (await asPngOrJpeg(found));
      if (found && picture) images.set(found, document.add('images', addPicture(document, picture)));
      const image = found && images.get(found);
      if (slot && image !== undefined) {
        const entry = document.list('materials')[index];
        Object.assign((key === 'map' && entry.pbrMetallicRoughness) || entry, {
          [slot]: addTexture(document, image, texture),
        });
      } else {
        const problem = !slot ? 'has no place in glTF' : found ? 'is not a PNG or JPEG picture' : 'was not found';
        warn(
          `the ${key === 'map' ? 'texture' : key} of the material ${quote(material.name)} ${problem}, so it is left out.`,
        );
      }
    }
  }
}
