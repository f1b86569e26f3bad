import type { GltfJson } from '../load/gltf-file.js';
import type { BufferView, Lists } from './json.js';

const padded = (length: number): number => length + (-length & 3);

const [GLTF, JSON_CHUNK, BINARY_CHUNK] = [0x46546c67, 0x4e4f534a, 0x004e4942];

/**
 * A glTF file that is being changed. All else that it held stays as it was: textures, compression and extensions.
 * glTF-Transform would write only the extensions that it has a class for, and it has none for VRM's.
 */
export class Document {
  readonly json: GltfJson;
  readonly #buffers: (Uint8Array | undefined)[];

  /** Neither argument is changed. A buffer that only stands in for compressed data has no bytes. */
  constructor(json: GltfJson, buffers: readonly (Uint8Array | undefined)[]) {
    this.json = structuredClone(json);
    this.#buffers = (json.buffers ?? []).map((_, index) => buffers[index]);
  }

  /** One of the file's lists, made if need be. */
  list<Name extends keyof Lists>(name: Name): Lists[Name][] {
    const lists: Record<string, unknown> = this.json;
    lists[name] ??= [];
    return lists[name] as Lists[Name][];
  }

  /** Adds an item to a list, and returns its index. */
  add<Name extends keyof Lists>(name: Name, item: Lists[Name]): number {
    return this.list(name).push(item) - 1;
  }

  /** Adds data, and returns the index of its buffer view. */
  addView({ buffer, byteOffset, byteLength }: Uint8Array | Float32Array): number {
    const index = this.#buffers.push(new Uint8Array(buffer, byteOffset, byteLength)) - 1;
    return this.add('bufferViews', { buffer: index, byteLength });
  }

  /** A buffer view's data, to be read. Compressed data has none. */
  dataOf(index: number): DataView | undefined {
    const view = this.list('bufferViews')[index];
    const bytes = view && !view.extensions ? this.#buffers[view.buffer] : undefined;
    return bytes && new DataView(bytes.buffer, bytes.byteOffset + (view.byteOffset ?? 0), view.byteLength);
  }

  /** The whole file, with the data of all its buffer views in the one buffer that a GLB has room for. */
  toGlb(): Uint8Array<ArrayBuffer> {
    const parts: [bytes: Uint8Array, at: number][] = [];
    const standIns: object[] = [];
    let size = 0;
    const move = (range: BufferView): BufferView => {
      const { buffer, byteOffset = 0, byteLength } = range;
      const bytes = this.#buffers[buffer];
      if (bytes) {
        const start = size;
        parts.push([bytes.subarray(byteOffset, byteOffset + byteLength), start]);
        size += padded(byteLength);
        return { ...range, buffer: 0, byteOffset: start };
      }
      const standIn = this.json.buffers?.[buffer];
      if (!standIn) return range;
      if (!standIns.includes(standIn)) standIns.push(standIn);
      return { ...range, buffer: 1 + standIns.indexOf(standIn) };
    };
    const bufferViews = this.list('bufferViews').map(({ extensions, ...view }) => ({
      ...move(view),
      extensions: extensions && Object.fromEntries(Object.entries(extensions).map(([key, each]) => [key, move(each)])),
    }));
    const json = { ...this.json, bufferViews, buffers: size ? [{ byteLength: size }, ...standIns] : [] };
    // glTF allows no empty list, and no empty buffer.
    const filled = Object.entries(json).filter(([, value]) => !Array.isArray(value) || value.length);
    const text = new TextEncoder().encode(JSON.stringify(Object.fromEntries(filled)));
    const textEnd = 20 + padded(text.length);
    const glb = new Uint8Array(textEnd + (size && 8 + size));
    const words = new Uint32Array(glb.buffer);
    words.set([GLTF, 2, glb.length, textEnd - 20, JSON_CHUNK]);
    glb.fill(0x20, 20, textEnd).set(text, 20);
    if (size) words.set([size, BINARY_CHUNK], textEnd / 4);
    for (const [bytes, at] of parts) glb.set(bytes, textEnd + 8 + at);
    return glb;
  }
}
