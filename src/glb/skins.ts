// Mends the two faults that exporters often leave in a skin. three.js shows such a model as it shows the mended one.
import type { Document } from './document.js';
import { type Accessor, FLOAT } from './json.js';

/** A skin does without a root, rather than name one that some of its joints are not under. */
function dropFalseRoots(document: Document): void {
  const nodes = document.list('nodes');
  for (const skin of document.list('skins')) {
    if (skin.skeleton === undefined) continue;
    const below = new Set([skin.skeleton]);
    for (const index of below) for (const child of nodes[index]?.children ?? []) below.add(child);
    if (!skin.joints.every((joint) => below.has(joint))) delete skin.skeleton;
  }
}

/** Makes each vertex's weights add up to 1. Those that are compressed or quantised stay as they are. */
function normaliseWeights(document: Document, accessor: Accessor): void {
  const { bufferView = -1, byteOffset = 0, componentType, count } = accessor;
  const data = componentType === FLOAT && !accessor.sparse ? document.dataOf(bufferView) : undefined;
  if (!data) return;
  const stride = document.list('bufferViews')[bufferView].byteStride ?? 16;
  const weights = Float32Array.from({ length: 4 * count }, (_, at) =>
    data.getFloat32(byteOffset + (at >> 2) * stride + 4 * (at & 3), true),
  );
  let isSound = true;
  for (let at = 0; at < weights.length; at += 4) {
    const sum = weights[at] + weights[at + 1] + weights[at + 2] + weights[at + 3];
    if (Math.abs(sum - 1) < 2e-7) continue;
    isSound = false;
    for (let slot = 0; slot < 4; slot++) weights[at + slot] = sum ? weights[at + slot] / sum : Number(slot === 0);
  }
  if (isSound) return;
  const view = document.addView(weights);
  Object.assign(accessor, { bufferView: view, byteOffset: undefined, min: undefined, max: undefined });
}

/** Mends a file's skins. */
export function mendSkins(document: Document): void {
  dropFalseRoots(document);
  const attributes = document.list('meshes').flatMap(({ primitives }) => primitives.map((each) => each.attributes));
  // With more than four joints to a vertex, the first four weights are not meant to add up.
  const used = attributes.flatMap(({ WEIGHTS_0, WEIGHTS_1 }) => (WEIGHTS_1 === undefined ? (WEIGHTS_0 ?? []) : []));
  for (const index of new Set(used)) normaliseWeights(document, document.list('accessors')[index]);
}
