import type { Controller } from '../../controller/controller.js';
import type { Graph } from '../../controller/graph.js';
import type { ControllerJson } from '../../controller/names.js';
import { graphOf } from '../../controller/parse-controller.js';
import { ENGINE } from '../../runtime/engine/call.js';
import type { Engine } from '../../runtime/engine/engine.js';
import { quote } from '../../runtime/errors.js';
import { ANY, badArgument, checkOptions } from '../../runtime/options.js';
import type { Finding } from './finding.js';
import { hints } from './hints.js';

/** What a chart's animator will be made from. Without them, the names that its states play cannot be checked. */
export interface CheckOptions {
  controller?: Controller | ControllerJson;
  /** The `AnimationClip`s, or their names. */
  clips?: readonly (string | { readonly name: string })[];
}

/** The names of the clips in the options, if there are any. Options that make no sense are refused. */
export function clipNamesOf(options: CheckOptions): string[] | undefined {
  // `machines.map(check)` passes an index.
  checkOptions('check', typeof options === 'number' ? {} : options, { controller: ANY, clips: ANY });
  const { clips } = options;
  if (clips === undefined) return undefined;
  const names = Array.isArray(clips) ? clips.map((clip) => clip?.name ?? clip) : [undefined];
  if (names.every((name) => typeof name === 'string')) return [...new Set(names)];
  throw badArgument('check', 'clips must be an array of AnimationClips, or of their names.');
}

/** The controller that an Animator would have: the one given, or else a state for each clip. */
export function graphFor(controller: unknown, clips: string[] | undefined): Graph | undefined {
  if (controller !== undefined) return graphOf(controller);
  const states = clips?.map((name) => ({ name, clip: name }));
  return states && graphOf({ version: 1, layers: [{ name: 'Base', states }] });
}

/** The controller of the animator that a running target drives, if it drives one. */
export function drivenBy(source: object): Graph | undefined {
  const link = (source as { [ENGINE]?: Engine })[ENGINE]?.extras?.link;
  // The adapter is a DrivenAnimator, whose type would bring three.js's with it.
  return (link?.adapter as { core: { playback: { graph: Graph } } } | undefined)?.core.playback.graph;
}

/** A finding for each clip that a controller names and that is not there. */
export function missingClips(graph: Graph, clips: string[]): Finding[] {
  const hint = hints();
  const known = new Set(clips);
  return [...graph.clips]
    .filter(([name]) => !known.has(name))
    .map(([name, place]) => {
      const message = `${place}: there is no clip ${quote(name)}. ${hint(name, () => clips)}`;
      return { code: 'UNKNOWN_CLIP', severity: 'error', chart: '', path: [name], message };
    });
}
