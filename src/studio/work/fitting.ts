import { type Controller, humanoid } from 'framechart/three';
import type { ImportedClip } from 'framechart/unity';
import { AnimationClip, type Object3D, PropertyBinding } from 'three';
import { clipsOf, HUMANOID_BONES, type HumanoidBone, patched, renameClips } from '../../controller/edits/index.js';
import type { Choices } from '../files/character-file.js';
import type { Character } from './character.js';
import { matchClip, rolesOf } from './clip-names.js';

/** A clip that a controller names, and the model's clip that plays for it. */
export interface ClipMatch {
  wanted: string;
  /** Undefined when there is none. */
  name: string | undefined;
  guess: boolean;
  /** Whether the user said so. */
  chosen?: boolean;
}

/** A controller made to run on a character. */
export interface Fitting {
  /** With its own clip names, and without the mask nodes that the model lacks. */
  controller: Controller;
  /** A clip under each of those names. The idle stands in for one with no match, so that the graph can still be tried. */
  played: AnimationClip[];
  matches: ClipMatch[];
  /** The clips to choose from: the model's, then `imported`. */
  clips: AnimationClip[];
  /** The clips from Unity's files that move this model, and whose names it has no clip for. */
  imported: ImportedClip[];
  notes: string[];
}

/** A model's humanoid bones, or why it has none. */
export function bonesOf(
  model: Object3D,
  options?: Parameters<typeof humanoid>[1],
): Partial<Record<string, Object3D>> | string {
  try {
    return humanoid(model, options);
  } catch (error) {
    return (error as Error).message;
  }
}

/** Why the Animator refuses a controller, in the Studio's words. */
export function refusalOf(error: unknown): string {
  return (error as Error).message.replace('its speed in "at"', 'its speed, in the inspector');
}

/** Finds what a name in a mask means, as the Animator does. */
export function nodeFinder(model: Object3D): (name: string) => Object3D | undefined {
  let bones: ReturnType<typeof bonesOf> | undefined;
  return (name) => {
    const own = model.getObjectByName(name) ?? model.getObjectByName(PropertyBinding.sanitizeNodeName(name));
    if (own || !HUMANOID_BONES.includes(name as HumanoidBone)) return own;
    bones ??= bonesOf(model);
    return typeof bones === 'string' ? undefined : bones[name];
  };
}

const parsed = new WeakMap<ImportedClip, AnimationClip>();
const aliases = new WeakMap<AnimationClip, Map<string, AnimationClip>>();
const STILL = new AnimationClip('', 1, []);

/** A clip under another name. It is always the same object, so that the Animator prepares it once. */
function alias(clip: AnimationClip, name: string): AnimationClip {
  if (clip.name === name) return clip;
  const known = aliases.get(clip) ?? new Map<string, AnimationClip>();
  const made = known.get(name) ?? new AnimationClip(name, clip.duration, clip.tracks, clip.blendMode);
  aliases.set(clip, known.set(name, made));
  return made;
}

/** Matches a controller's clips to a character's, by the user's `choices` first. */
export function fitController(
  source: Controller,
  { model, clips: own }: Character,
  choices: Choices,
  fromUnity: readonly ImportedClip[] = [],
): Fitting {
  const notes: string[] = [];
  const listed = (names: string[]): string => names.map((name) => `"${name}"`).join(', ');
  const imported = fromUnity.filter(({ name, tracks }) => {
    if (own.some((clip) => clip.name === name)) return false;
    const nodes = new Set(tracks.map((track) => PropertyBinding.parseTrackName(track.name).nodeName));
    const missing = [...nodes].filter((node) => !PropertyBinding.findNode(model, node));
    if (missing.length > 0) {
      const outcome = missing.length === nodes.size ? 'are not used' : 'go without';
      notes.push(`The model has no ${listed(missing)}, so the keyframes of "${name}" ${outcome}.`);
    }
    return missing.length < nodes.size;
  });
  for (const clip of imported) if (!parsed.has(clip)) parsed.set(clip, AnimationClip.parse(clip));
  const clips = [...own, ...imported.map((clip) => parsed.get(clip) as AnimationClip)];
  const byName = new Map(clips.map((clip) => [clip.name, clip]));
  const names = [...byName.keys()];
  const roles = rolesOf(clips);
  const matches = clipsOf(source).map((wanted): ClipMatch => {
    const choice = choices.get(wanted)?.find((name) => name === null || byName.has(name));
    if (choice !== undefined) return { wanted, name: choice ?? undefined, guess: false, chosen: true };
    return { wanted, name: undefined, guess: false, ...matchClip(wanted, names, roles) };
  });
  const played = matches.map(({ wanted, name = roles.Idle }) =>
    alias((name !== undefined && byName.get(name)) || STILL, wanted),
  );

  const find = nodeFinder(model);
  // One mask serves every humanoid, whether or not it has fingers or toes.
  const isKnown = (name: string): boolean =>
    !!find(name) || (HUMANOID_BONES.includes(name as HumanoidBone) && typeof bonesOf(model) !== 'string');
  const layers = source.layers.map((layer) => {
    const [mask, maskExclude] = (['mask', 'maskExclude'] as const).map((key) => {
      const missing = layer[key]?.filter((name) => !isKnown(name)) ?? [];
      if (missing.length > 0)
        notes.push(`Layer "${layer.name}": the model has no ${listed(missing)}, so its ${key} goes without.`);
      return layer[key]?.filter((name) => !missing.includes(name));
    });
    return patched(layer, { mask, maskExclude });
  });
  return { controller: patched(source, { layers }), played, matches, clips, imported, notes };
}

/** A controller that has taken the model's names for some matches, and the choices without those that would now lead it elsewhere. */
export function adopted(
  controller: Controller,
  choices: Choices,
  matches: readonly ClipMatch[],
): { controller: Controller; choices: Choices } {
  const renamed = matches.filter(({ name, wanted }) => name !== undefined && name !== wanted);
  if (renamed.length === 0) return { controller, choices };
  const kept = [...choices].filter(([wanted]) => !renamed.some(({ name }) => name === wanted));
  return {
    controller: withMatches(controller, renamed),
    choices: kept.length < choices.size ? new Map(kept) : choices,
  };
}

/** A controller with the model's own names for these clips. One with no match keeps its name. */
export function withMatches(controller: Controller, matches: readonly ClipMatch[]): Controller {
  return renameClips(controller, new Map(matches.map(({ wanted, name }) => [wanted, name ?? wanted])));
}
