import type { GltfJson } from '../load/gltf-file.js';

/** A range of a buffer. */
interface View {
  buffer: number;
  byteOffset?: number;
  byteLength: number;
  extensions?: Record<string, View>;
}

const padding = (length: number): number => -length & 3;

/** A glTF file that is being added to. All that it held stays as it was: textures, compression and extensions. */
export class Document {
  readonly json: GltfJson;
  readonly #parts: Uint8Array[] = [];
  #size = 0;

  /** Joins the buffers that hold data into the one that a GLB has room for. */
  constructor(json: GltfJson, buffers: readonly (Uint8Array | undefined)[]) {
    this.json = json;
    const standIns = (json.buffers ?? []).filter((_, index) => !buffers[index]);
    const moves = (json.buffers ?? []).map((buffer, index) => {
      const bytes = buffers[index];
      return bytes ? [0, this.#append(bytes)] : [1 + standIns.indexOf(buffer), 0];
    });
    for (const view of this.list<View>('bufferViews')) {
      // Meshopt names the range of its compressed data in the same way.
      for (const range of [view, ...Object.values(view.extensions ?? {})]) {
        if (!moves[range.buffer]) continue;
        range.byteOffset = (range.byteOffset ?? 0) + moves[range.buffer][1];
        range.buffer = moves[range.buffer][0];
      }
    }
    json.buffers = [{ byteLength: 0 }, ...standIns];
  }

  #append(bytes: Uint8Array): number {
    const start = this.#size;
    this.#parts.push(bytes, new Uint8Array(padding(bytes.length)));
    this.#size += bytes.length + padding(bytes.length);
    return start;
  }

  /** One of the file's lists, made if need be. */
  list<Item>(name: string): Item[] {
    this.json[name] ??= [];
    return this.json[name] as Item[];
  }

  /** Adds an item to a list, and returns its index. */
  add(name: string, item: object): number {
    return this.list(name).push(item) - 1;
  }

  /** Adds data, and returns the index of its buffer view. */
  addView(data: Uint8Array | Float32Array): number {
    const byteOffset = this.#append(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
    return this.add('bufferViews', { buffer: 0, byteOffset, byteLength: data.byteLength });
  }

  /** The whole file. */
  toGlb(): Buffer {
    this.list<{ byteLength: number }>('buffers')[0].byteLength = this.#size;
    // glTF allows no empty list.
    const filled = Object.entries(this.json).filter(([, value]) => !Array.isArray(value) || value.length);
    const text = Buffer.from(JSON.stringify(Object.fromEntries(filled)));
    const length = text.length + padding(text.length);
    const words = (...values: number[]): Uint8Array => new Uint8Array(Uint32Array.from(values).buffer);
    return Buffer.concat([
      Buffer.from('glTF'),
      words(2, 28 + length + this.#size, length),
      Buffer.from('JSON'),
      text,
      Buffer.alloc(length - text.length, ' '),
      words(this.#size),
      Buffer.from('BIN\0'),
      ...this.#parts,
    ]);
  }
}
