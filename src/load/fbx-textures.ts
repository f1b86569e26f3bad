import { Loader, type Material, type Mesh, type Object3D, Texture } from 'three';
import { quote } from '../runtime/errors.js';
import type { ReaderInput } from './reading.js';

/** A picture's bytes, and the texture that says how it is laid on. */
interface TextureImage {
  read(): Promise<Uint8Array<ArrayBuffer> | undefined>;
  texture: Texture;
}

/** A material's pictures, by keys such as `map`, for a writer that passes them on without decoding them. */
export const materialPictures: WeakMap<object, Record<string, TextureImage>> = new WeakMap();

/** Stands in for FBXLoader's texture loader, which would fetch whatever the file names, and not be waited for. */
export class FbxTextures extends Loader {
  readonly #asked = new Map<Texture, string>();

  override load(url: string): Texture {
    const texture = new Texture();
    this.#asked.set(texture, url);
    return texture;
  }

  /** Fills in the textures that the model shows. A material is left without any that cannot be had, rather than black. */
  async fill(root: Object3D, { name, sideFile, note, textures }: ReaderInput): Promise<void> {
    const pictures = new Map<string, Promise<Uint8Array<ArrayBuffer> | undefined>>();
    const read = (url: string): Promise<Uint8Array<ArrayBuffer> | undefined> => {
      const file = url.replace(/^.*[\\/]/, '');
      // The FBX SDK unpacks a model's pictures into a folder named after it.
      const places = [file, `${name.replace(/\.\w+$/, '')}.fbm/${file}`, `textures/${file}`];
      if (!pictures.has(url)) pictures.set(url, sideFile(...(url.startsWith('data:') ? [url] : places)));
      return pictures.get(url) as Promise<Uint8Array<ArrayBuffer> | undefined>;
    };
    // The loader hands over a picture from inside the file as an object URL, which holds its memory until revoked.
    for (const url of new Set(this.#asked.values())) {
      const response = url.startsWith('blob:') && (await fetch(url).catch(() => undefined));
      if (!response) continue;
      pictures.set(url, Promise.resolve(new Uint8Array(await response.arrayBuffer())));
      URL.revokeObjectURL(url);
    }

    const slots: [Record<string, unknown>, string, Texture][] = [];
    root.traverse((node) => {
      for (const material of [(node as Mesh).material ?? []].flat() as (Material & Record<string, unknown>)[]) {
        for (const [key, value] of Object.entries(material))
          if ((value as Texture)?.isTexture) slots.push([material, key, value as Texture]);
      }
    });
    const images = new Map<string, Promise<ImageBitmap | undefined>>();
    const decode = async (url: string): Promise<ImageBitmap | undefined> => {
      const bytes = await read(url);
      const options = { imageOrientation: 'flipY', premultiplyAlpha: 'none', colorSpaceConversion: 'none' } as const;
      const image = bytes && (await createImageBitmap(new Blob([bytes]), options).catch(() => undefined));
      const which = /^(blob|data):/.test(url) ? 'a texture inside it' : `the texture ${quote(url)}`;
      const problem = bytes ? 'is not a PNG, JPEG or WebP picture' : 'was not found with the model';
      if (!image) note('skipped', `${which} ${problem}, so it is left out.`);
      return image;
    };
    await Promise.all(
      slots.map(async ([material, key, texture]) => {
        const url = this.#asked.get(texture);
        if (url && textures && !images.has(url)) images.set(url, decode(url));
        const image = url && (await images.get(url));
        if (image) Object.assign(texture, { image, flipY: false, needsUpdate: true });
        else material[key] = null;
        if (url)
          materialPictures.set(material, {
            ...materialPictures.get(material),
            [key]: { read: () => read(url), texture },
          });
      }),
    );
  }
}
