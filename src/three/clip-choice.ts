import type { AnimationClip } from 'three';
import type { Controller } from '../controller/controller.js';
import type { Graph } from '../controller/graph.js';
import { FramechartError, quote } from '../runtime/errors.js';
import { suggest } from '../runtime/suggestion.js';
import type { Warn } from './warnings.js';

const RENAME = 'Set a name on each, or load them with loadCharacter, which names them after their files.';

/** Refuses anything but an array of AnimationClips. */
export function checkClips(title: string, clips: readonly AnimationClip[]): void {
  const refuse = (problem: string): never => {
    throw new FramechartError('BAD_ARGUMENT', `${title}: ${problem}`);
  };
  const wanted = 'the clips must be an array of AnimationClips, such as gltf.animations';
  if (!Array.isArray(clips)) refuse(`${wanted}.`);
  for (const [i, clip] of clips.entries()) {
    if (Array.isArray(clip)) refuse(`${wanted}, and item ${i} is another array. Spread it with "...".`);
    if (!Array.isArray(clip?.tracks)) refuse(`${wanted}, and item ${i} is ${quote(clip)}.`);
    if (clip.tracks.some((track: { getInterpolation?: unknown }) => !track?.getInterpolation)) {
      refuse(`the clip ${quote(clip.name)} is plain JSON. Pass it through AnimationClip.parse first.`);
    }
  }
}

/** The clips that go by each name. The same clip given twice counts once. */
function namesakes(clips: readonly AnimationClip[]): Map<string, AnimationClip[]> {
  const byName = new Map<string, AnimationClip[]>();
  for (const clip of new Set(clips)) if (!byName.get(clip.name)?.push(clip)) byName.set(clip.name, [clip]);
  return byName;
}

/** Finds the clips that a controller names. Of namesakes, the first counts. */
export function chooseClips(graph: Graph, clips: readonly AnimationClip[], warn: Warn): Map<string, AnimationClip> {
  const byName = namesakes(clips);
  const clash = (all: AnimationClip[]): string => `${all.length} clips are called ${quote(all[0].name)}`;
  const chosen = new Map<string, AnimationClip>();
  for (const [name, place] of graph.clips) {
    const all = byName.get(name);
    if (!all) {
      const shared = [...byName.values()].find((each) => each.length > 1);
      const hint = `${suggest(name, byName.keys())}${shared ? ` ${clash(shared)}. ${RENAME}` : ''}`;
      throw new FramechartError('BAD_CONTROLLER', `${place}: there is no clip ${quote(name)}. ${hint}`);
    }
    if (all.length > 1) warn(`${clash(all)}, and only the first is played. ${RENAME}`);
    chosen.set(name, all[0]);
  }
  return chosen;
}

/** The controller of an Animator that was given none: a looping state for each name, the first playing. */
export function controllerFor(clips: readonly AnimationClip[]): Controller {
  if (clips.length === 0) {
    const problem = 'there is no controller and no clip, so nothing can play. Pass the clips, such as gltf.animations.';
    throw new FramechartError('BAD_ARGUMENT', `Animator: ${problem}`);
  }
  const states = [...namesakes(clips).keys()].map((name) => ({ name, clip: name }));
  return { version: 1, layers: [{ name: 'Base', states }] };
}
