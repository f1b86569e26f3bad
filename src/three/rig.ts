import type { AnimationClip, Object3D } from 'three';
import { type ClipSet, clipSetOf } from '../animation/clips/clip-set.js';
import type { Announcer } from '../animation/playback/events.js';
import { Playback } from '../animation/playback/playback.js';
import { LayerStack } from '../animation/stages/layers.js';
import { RootMotion } from '../animation/stages/root-motion.js';
import type { RootPaths } from '../animation/stages/root-paths.js';
import type { Graph } from '../controller/graph.js';
import { quote } from '../runtime/errors.js';
import { chooseClips } from './clip-choice.js';
import { warnOfFit } from './fit-warnings.js';
import { hidesAll, maskOf } from './layer-mask.js';
import { ModelNodes } from './model-nodes.js';
import { type RootMotionOptions, rootPathsOf } from './root-motion-option.js';
import { type Binding, TrackBinder } from './track-binder.js';
import type { Warn } from './warnings.js';

/** A controller and its clips, fitted to one model. */
export interface Rig {
  readonly nodes: ModelNodes;
  readonly graph: Graph;
  readonly clipSet: ClipSet;
  /** By layer and then by channel, 1 if the layer may move it. */
  readonly masks: readonly Uint8Array[];
  readonly rootPaths: RootPaths | undefined;
  /** By channel, what it drives, if any layer may play it. */
  readonly bindings: readonly (Binding | undefined)[];
}

/** Checks a controller against the clips and the model, and joins them. It changes nothing in the model. */
export function fitRig(
  graph: Graph,
  model: Object3D,
  sources: readonly AnimationClip[],
  rootMotion: RootMotionOptions | undefined,
  warn: Warn,
): Rig {
  const chosen = chooseClips(graph, sources, warn);
  const clips = [...chosen.values()];
  const nodes = new ModelNodes(model);
  const binder = new TrackBinder(nodes, clips, graph.mirrors);
  const clipSet = clipSetOf(graph, chosen, binder);
  const bindings = clipSet.channels.map((channel) =>
    channel === clipSet.stride ? undefined : binder.bindingOf(channel.name),
  );
  const masks = graph.layers.map((layer) => maskOf(layer, nodes, bindings, graph.title));
  if (clipSet.stride) {
    const thigh = clipSet.channels.find(({ bone }) => bone === nodes.skeleton.humanoid.leftUpperLeg);
    for (const mask of masks) mask[clipSet.stride.index] = thigh ? mask[thigh.index] : 0;
  }
  for (const problem of clipSet.warnings) warn(problem);
  warnOfFit(nodes, clips, binder, warn);
  for (const { index, definition } of graph.layers) {
    if (!definition.mask?.length || !hidesAll(masks[index], clipSet.mixes[index], clipSet, bindings)) continue;
    warn(
      `the mask of the layer ${quote(definition.name)} holds no node that its clips move. Name the top of the part to move, such as "spine".`,
    );
  }
  return {
    nodes,
    graph,
    clipSet,
    masks,
    rootPaths: rootMotion && rootPathsOf(clipSet.channels, nodes, rootMotion, graph.title),
    bindings: bindings.map((binding, i) => (masks.some((mask) => mask[i]) ? binding : undefined)),
  };
}

/** One character's own way through a rig's controller, and the stages that make a pose of it. */
export interface Stages {
  readonly playback: Playback;
  readonly stack: LayerStack;
  readonly rootMotion: RootMotion | undefined;
}

/** Starts a character on a rig. */
export function stagesOf({ graph, clipSet, masks, rootPaths }: Rig, announcer: Announcer): Stages {
  const playback = new Playback(graph, clipSet.mixes, announcer);
  const stack = new LayerStack(playback.layers, clipSet, masks);
  return { playback, stack, rootMotion: rootPaths && new RootMotion(rootPaths, playback, stack) };
}
