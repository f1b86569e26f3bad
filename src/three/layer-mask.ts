import type { Object3D } from 'three';
import type { ClipSet } from '../animation/clips/clip-set.js';
import type { Mix } from '../animation/playback/mix.js';
import type { GraphLayer } from '../controller/graph.js';
import { isHumanoidBone } from '../controller/humanoid-bones.js';
import { FramechartError, quote } from '../runtime/errors.js';
import type { ModelNodes } from './model-nodes.js';
import type { Binding } from './track-binder.js';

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
  return Uint8Array.from(bindings, (binding) => {
    if (!binding) return 0;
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
