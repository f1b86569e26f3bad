// The parts of glTF's JSON that the writer changes. Whatever else a file holds is passed on unread.

/** A range of a buffer. Meshopt names the range of its compressed data in the same way, in an extension. */
export interface BufferView {
  buffer: number;
  byteOffset?: number;
  byteLength: number;
  byteStride?: number;
  extensions?: Record<string, BufferView>;
}

/** The `componentType` of 32-bit floats. */
export const FLOAT = 5126;

export interface Accessor {
  bufferView?: number;
  byteOffset?: number;
  componentType: number;
  count: number;
  type: string;
  min?: number[];
  max?: number[];
  sparse?: object;
}

export interface Node {
  children?: number[];
  mesh?: number;
  skin?: number;
  weights?: number[];
  matrix?: number[];
  extras?: object;
  extensions?: { EXT_mesh_gpu_instancing?: { attributes: Record<string, number> } };
}

export interface Primitive {
  attributes: Record<string, number>;
  indices?: number;
  targets?: Record<string, number>[];
}

export interface Animation {
  name?: string;
  channels: { sampler: number; target: { node?: number; path: string } }[];
  samplers: { input: number; output: number; interpolation?: string }[];
}

/** The items of each list. */
export interface Lists {
  accessors: Accessor;
  animations: Animation;
  bufferViews: BufferView;
  images: { uri?: string; bufferView?: number; mimeType?: string };
  meshes: { primitives: Primitive[] };
  nodes: Node;
  materials: { pbrMetallicRoughness?: object };
  samplers: { wrapS: number; wrapT: number };
  textures: { source: number; sampler: number };
  skins: { inverseBindMatrices?: number; skeleton?: number; joints: number[] };
}

/** Every object within a piece of JSON, but for those in `extras`, which are an application's own. */
export function objectsIn(value: unknown, found: Record<string, unknown>[] = []): Record<string, unknown>[] {
  if (typeof value !== 'object' || value === null) return found;
  if (!Array.isArray(value)) found.push(value as Record<string, unknown>);
  for (const [key, inner] of Object.entries(value)) if (key !== 'extras') objectsIn(inner, found);
  return found;
}
