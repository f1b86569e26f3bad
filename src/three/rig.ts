import type { AnimationClip, Object3D } from 'three';
import { clipSetOf } from '../animation/clips/clip-set.js';
import type { Announcer } from '../animation/playback/events.js';
import { Playback } from '../animation/playback/playback.js';
import { LayerStack } from '../animation/stages/layers.js';
import type { RootMotion } from '../animation/stages/root-motion.js';
import type { Graph } from '../controller/graph.js';
import { quote } from '../runtime/errors.js';
import { chooseClips } from './clip-choice.js';
import { warnOfFit } from './fit-warnings.js';
import { hidesAll, maskOf } from './layer-mask.js';
import { ModelNodes } from './model-nodes.js';
import { addRootMotion, type RootMotionOptions } from './root-motion-option.js';
import { type Binding, TrackBinder } from './track-binder.js';
import type { Warn } from './warnings.js';

/** A controller and its clips, fitted to one model. */
export interface Rig {
  readonly nodes: ModelNodes;
  readonly playback: Playback;
  readonly stack: LayerStack;
  readonly rootMotion: RootMotion | undefined;
  /** By channel, what it drives, if any layer may play it. */
  readonly bindings: readonly (Binding | undefined)[];
}

/** Checks a controller against the clips and the model, and joins them. It changes nothing in the model. */
export function fitRig(
  graph: Graph,
  model: Object3D,
  sources: readonly AnimationClip[],
  rootMotion: RootMotionOptions | undefined,
  announcer: Announcer,
  warn: Warn,
): Rig {
  const chosen = chooseClips(graph, sources, warn);
  const clips = [...chosen.values()];
  const nodes = new ModelNodes(model);
  const binder = new TrackBinder(nodes, clips, graph.mirrors);
  const clipSet = clipSetOf(graph, chosen, binder);
  const bindings = clipSet.channels.map(({ name }) => binder.bindingOf(name));
  const masks = graph.layers.map((layer) => maskOf(layer, nodes, bindings, graph.title));
  for (const problem of clipSet.warnings) warn(problem);
  warnOfFit(nodes, clips, binder, warn);
  for (const { index, definition } of graph.layers) {
    if (!definition.mask?.length || !hidesAll(masks[index], clipSet.mixes[index], clipSet, bindings)) continue;
    warn(
      `the mask of the layer ${quote(definition.name)} holds no node that its clips move. Name the top of the part to move, such as "spine".`,
    );
  }
  const playback = new Playback(graph, clipSet.mixes, announcer);
  const stack = new LayerStack(playback.layers, clipSet, masks);
  return {
    nodes,
    playback,
    stack,
    rootMotion: rootMotion && addRootMotion(stack, nodes, bindings, rootMotion, graph.title),
    bindings: bindings.map((binding, i) => (masks.some((mask) => mask[i]) ? binding : undefined)),
  };
}
