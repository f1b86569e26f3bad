import type { AnimationClip, Object3D } from 'three';
import { checkJsonText, type TextLimits } from '../controller/text/check-json-text.js';
import { quote } from '../runtime/errors.js';
import { cutShort, fileError } from './file-error.js';
import { type ReaderInput, textOf } from './reading.js';

/** What one curve of an animation moves. */
export interface GltfChannel {
  sampler: number;
  target: { node?: number; path: string; extensions?: Record<string, { pointer?: string } | undefined> };
}

/** The parts of a glTF file's JSON that are read or written here. */
export interface GltfJson {
  asset?: { version?: string };
  extensionsUsed?: string[];
  extensionsRequired?: string[];
  extensions?: Record<string, { humanoid?: { humanBones?: unknown } } | undefined>;
  buffers?: { uri?: string; byteLength: number }[];
  images?: { uri?: string }[];
  scene?: number;
  scenes?: { nodes?: number[] }[];
  nodes?: { name?: string; children?: number[]; mesh?: number }[];
  meshes?: { primitives: { targets?: unknown[] }[] }[];
  accessors?: { max?: number[] }[];
  animations?: { name?: string; channels?: GltfChannel[]; samplers?: { input: number; interpolation?: string }[] }[];
  [key: string]: unknown;
}

/** A glTF file with its data. A buffer that only stands in for compressed data has none. */
export interface GltfFile {
  json: GltfJson;
  buffers: (Uint8Array<ArrayBuffer> | undefined)[];
  /** Each node's index in the JSON. */
  indices: Map<Object3D, number>;
  /** The clip of each of its animations. */
  clips: AnimationClip[];
}

/** A track takes about five lists and objects. A string has no limit, since it may hold a whole buffer. */
const LIMITS: TextLimits = { containers: 3_000_000, values: 12_000_000, depth: 1000 };

/** A GLB's chunks, or else a text file as the only one. */
export function chunksOf({ name, bytes }: Pick<ReaderInput, 'name' | 'bytes'>): Uint8Array<ArrayBuffer>[] {
  if (bytes[0] !== 0x67) return [bytes];
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  if (bytes.length < 20) throw cutShort(name);
  if (view.getUint32(4, true) < 2) throw fileError(name, 'it is glTF 1. Export it as glTF 2.0.');
  if (view.getUint32(8, true) > bytes.length) throw cutShort(name);
  const chunks = [];
  for (let at = 12; at + 8 <= view.getUint32(8, true) && chunks.length < 2; ) {
    const end = at + 8 + view.getUint32(at, true);
    if (end > bytes.length) throw cutShort(name);
    chunks.push(bytes.slice(at + 8, end));
    at = end;
  }
  return chunks;
}

/** Reads a glTF file's JSON, and the buffers that it names. */
export async function readGltfFile(reading: ReaderInput): Promise<GltfFile> {
  const { name, sideFile } = reading;
  const [first, binary] = chunksOf(reading);
  // Some exporters pad the JSON with zeros.
  const text = textOf(reading, first)
    .replace(/\0{1,3}$/, '')
    .trim();
  checkJsonText(`${name}: its JSON`, text, LIMITS);
  let json: GltfJson;
  try {
    json = JSON.parse(text);
  } catch (error) {
    if (text.split('{').length > text.split('}').length) throw cutShort(name);
    throw fileError(name, `it is not valid JSON: ${(error as Error).message}. Export it again.`, error);
  }
  if (!json.asset) throw fileError(name, 'it is JSON, but not glTF. Pass a GLB, glTF, VRM, FBX or BVH file.');
  if (String(json.asset.version).startsWith('1')) throw fileError(name, 'it is glTF 1. Export it as glTF 2.0.');
  const buffers = (json.buffers ?? []).map(async ({ uri, byteLength }, index) => {
    const bytes = uri === undefined ? (index ? undefined : binary) : await sideFile(String(uri));
    const label = quote(String(uri).slice(0, 200));
    if (uri !== undefined && !bytes) {
      throw fileError(
        name,
        `it needs ${label}. Put that file beside it, or pass the two together: nothing is downloaded from elsewhere.`,
      );
    }
    if (bytes && bytes.length < byteLength)
      throw cutShort(uri && !uri.startsWith('data:') ? `${name}'s ${label}` : name);
    return bytes;
  });
  return { json, buffers: await Promise.all(buffers), indices: new Map(), clips: [] };
}
