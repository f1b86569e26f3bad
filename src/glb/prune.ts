import type { Document } from './document.js';
import { type Lists, objectsIn } from './json.js';

/** A place in the JSON that may hold an index into a list. */
type Reference = [holder: object, key: string];

/** The extensions whose references to meshes, accessors and buffer views are all found here. */
const UNDERSTOOD = /^(KHR_|VRM|EXT_(texture_|meshopt_|mesh_gpu_instancing|lights_ies|materials_))/;

const COMPONENT_BYTES: Record<number, number> = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 };
const COMPONENTS: Record<string, number> = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4 };

/** Removes the items that nothing refers to, and renumbers the references. */
function keepUsed(document: Document, name: keyof Lists, references: Reference[]): void {
  const items = document.list(name);
  const found = (references as [Record<string, number>, string][])
    .map(([holder, key]) => ({ holder, key, index: holder[key] }))
    .filter(({ index }) => typeof index === 'number' && index in items);
  const used = [...new Set(found.map(({ index }) => index))].sort((a, b) => a - b);
  const places = new Map(used.map((index, place) => [index, place]));
  for (const { holder, key, index } of found) holder[key] = places.get(index) as number;
  Object.assign(document.json, { [name]: used.map((index) => items[index]) });
}

function accessorReferences(document: Document): Reference[] {
  const all = (holder: object = {}): Reference[] => Object.keys(holder).map((key) => [holder, key]);
  const primitives = document.list('meshes').flatMap((mesh) => mesh.primitives);
  return [
    ...primitives.flatMap((primitive): Reference[] => [
      [primitive, 'indices'],
      ...[primitive.attributes, ...(primitive.targets ?? [])].flatMap((each) => all(each)),
    ]),
    ...document.list('nodes').flatMap((node) => all(node.extensions?.EXT_mesh_gpu_instancing?.attributes)),
    ...document.list('skins').map((skin): Reference => [skin, 'inverseBindMatrices']),
    ...document
      .list('animations')
      .flatMap(({ samplers }) => samplers)
      .flatMap((sampler): Reference[] => [
        [sampler, 'input'],
        [sampler, 'output'],
      ]),
  ];
}

/** Many exporters put all clips in one buffer view. Each curve that stays gets its own, so that the rest can go. */
function splitClipViews(document: Document): void {
  const samplers = document.list('animations').flatMap((animation) => animation.samplers);
  for (const index of new Set(samplers.flatMap(({ input, output }) => [input, output]))) {
    const accessor = document.list('accessors')[index];
    const view = document.list('bufferViews')[accessor.bufferView ?? -1];
    const byteLength = accessor.count * COMPONENTS[accessor.type] * COMPONENT_BYTES[accessor.componentType];
    if (!view || view.extensions || view.byteStride || !(byteLength < view.byteLength)) continue;
    const byteOffset = (view.byteOffset ?? 0) + (accessor.byteOffset ?? 0);
    accessor.bufferView = document.add('bufferViews', { buffer: view.buffer, byteOffset, byteLength });
    delete accessor.byteOffset;
  }
}

/**
 * Removes the data of clips and meshes that were taken out, unless an unknown extension might refer to it. Data that is
 * compressed together with another clip's stays.
 */
export function prune(document: Document, warn: (text: string) => void): void {
  const { extensionsUsed = [] } = document.json;
  const unknown = extensionsUsed.find((name) => !UNDERSTOOD.test(name));
  if (unknown) {
    warn(`the data of what is left out stays in the file, since its extension ${unknown} may refer to it.`);
    return;
  }
  const named = (key: string): Reference[] => objectsIn(document.json).map((holder) => [holder, key]);
  // A pointer may name a mesh by its number, inside a string.
  if (!extensionsUsed.includes('KHR_animation_pointer')) keepUsed(document, 'meshes', named('mesh'));
  keepUsed(document, 'accessors', accessorReferences(document));
  splitClipViews(document);
  keepUsed(document, 'bufferViews', named('bufferView'));
}
