import type { Object3D } from 'three';
import type { ClipSet } from '../animation/clips/clip-set.js';
import type { Mix } from '../animation/playback/mix.js';
import type { GraphLayer } from '../controller/graph.js';
import { isHumanoidBone } from '../controller/humanoid-bones.js';
import { FramechartError, quote } from '../runtime/errors.js';
import type { ModelNodes } from './model-nodes.js';
import { type Binding, isTransform } from './track-binder.js';

/** What `maskExtraBones` says of each node that is neither a humanoid bone nor above one. */
function extraBonesOf(
  choices: Readonly<Record<string, boolean>> | undefined,
  nodes: ModelNodes,
): Map<Object3D, boolean> {
  const extra = new Map<Object3D, boolean>();
  if (!choices) return extra;
  for (const [name, on] of Object.entries(choices)) for (const node of nodes.named(name)) extra.set(node, on);
  for (const bone of typeof nodes.humanoid === 'string' ? [] : Object.values(nodes.humanoid)) {
    extra.delete(bone);
    bone.traverseAncestors((node) => extra.delete(node));
  }
  return extra;
}

/** For each channel, 1 if a layer may move it. */
export function maskOf(
  { index, definition }: GraphLayer,
  nodes: ModelNodes,
  bindings: readonly (Binding | undefined)[],
  title: string,
): Uint8Array {
  const allowed = new Map<Object3D, boolean>();
  for (const field of ['mask', 'maskExclude'] as const) {
    definition[field]?.forEach((name, i) => {
      const found = nodes.named(name);
      for (const node of found) allowed.set(node, field === 'mask');
      // One mask serves every humanoid, whether or not it has fingers or toes.
      if (found.length > 0 || (isHumanoidBone(name) && typeof nodes.humanoid !== 'string')) return;
      const place = `${title}, at layers[${index}].${field}[${i}] (in ${quote(definition.name)})`;
      throw new FramechartError('BAD_CONTROLLER', `${place}: ${nodes.missing(name)}`);
    });
  }
  const extra = extraBonesOf(definition.maskExtraBones, nodes);
  return Uint8Array.from(bindings, (binding) => {
    if (!binding) return 0;
    const property = binding.property.replace(/\[.*/, '');
    if (definition.maskTransformsOnly && !isTransform(property) && property !== 'rotation') return 1;
    if (extra.has(binding.node)) return Number(extra.get(binding.node));
    let decider: Object3D | null = binding.node;
    while (decider && !allowed.has(decider)) decider = decider.parent;
    return Number(decider ? allowed.get(decider) : definition.mask === undefined);
  });
}

/** Whether a layer's clips move something in the model, and its mask lets none of that through. */
export function hidesAll(
  mask: Uint8Array,
  mixes: readonly Mix[],
  { clips }: ClipSet,
  bindings: readonly (Binding | undefined)[],
): boolean {
  let hidden = false;
  for (const { parts } of mixes) {
    for (const { take } of parts) {
      for (const { channel } of take ? clips[take.index].tracks : []) {
        if (mask[channel.index]) return false;
        hidden ||= bindings[channel.index] !== undefined;
      }
    }
  }
  return hidden;
}
