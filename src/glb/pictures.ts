import type { Document } from './document.js';
import type { Lists } from './json.js';

/** By the first byte of a picture. */
const PICTURE_TYPES: Record<number, string | undefined> = {
  137: 'image/png',
  255: 'image/jpeg',
  82: 'image/webp',
  171: 'image/ktx2',
  0: 'image/avif',
};

/** Adds a picture's bytes as they are, and gives the fields of its image. */
export function addPicture(document: Document, picture: Uint8Array): Lists['images'] {
  return { uri: undefined, bufferView: document.addView(picture), mimeType: PICTURE_TYPES[picture[0]] };
}

/** A picture in a format that every glTF loader reads. A browser converts the others that it can show, and Node none. */
export async function asPngOrJpeg(picture: Uint8Array<ArrayBuffer>): Promise<Uint8Array | undefined> {
  if (/png|jpeg/.test(PICTURE_TYPES[picture[0]] ?? '')) return picture;
  if (typeof createImageBitmap !== 'function') return undefined;
  const image = await createImageBitmap(new Blob([picture])).catch(() => undefined);
  if (!image) return undefined;
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext('2d')?.drawImage(image, 0, 0);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}
