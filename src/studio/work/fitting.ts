import { Animator, type Controller } from 'framechart/three';
import type { ImportedClip } from 'framechart/unity';
import { AnimationClip, type Object3D, PropertyBinding } from 'three';
import type { Character } from './character.js';
import { matchClip, rolesOf } from './clip-names.js';

/** A clip that a controller names, and the model's clip that plays for it. */
export interface ClipMatch {
  wanted: string;
  /** Undefined when there is none. */
  name: string | undefined;
  guess: boolean;
}

/** A controller made to run on a character. */
export interface Fitting {
  /** With the model's own clip names, ready to download. */
  controller: Controller;
  animator: Animator;
  matches: ClipMatch[];
  /** The clips to choose from: the model's, then `imported`. */
  names: string[];
  /** The clips from Unity's files that move this model, and whose names it has no clip for. */
  imported: ImportedClip[];
  notes: string[];
}

/** Calls `visit` with every object in a controller's layers, however deep. */
export function eachPart(controller: Controller, visit: (part: Record<string, unknown>) => void): void {
  const walk = (value: unknown): void => {
    if (typeof value !== 'object' || value === null) return;
    if (!Array.isArray(value)) visit(value as Record<string, unknown>);
    for (const child of Object.values(value)) walk(child);
  };
  walk(controller.layers);
}

/** Matches a controller's clips to a character's, by the user's `choices` first, and starts an Animator. */
export function fitController(
  source: Controller,
  { model, clips: own }: Character,
  choices: ReadonlyMap<string, string | undefined>,
  fromUnity: readonly ImportedClip[] = [],
): Fitting {
  const notes: string[] = [];
  const imported = fromUnity.filter(({ name, tracks }) => {
    if (own.some((clip) => clip.name === name)) return false;
    const nodes = new Set(tracks.map((track) => PropertyBinding.parseTrackName(track.name).nodeName));
    const missing = [...nodes].filter((node) => !PropertyBinding.findNode(model, node));
    if (missing.length > 0) {
      const outcome = missing.length === nodes.size ? 'are not used' : 'go without';
      notes.push(
        `The model has no ${missing.map((node) => `"${node}"`).join(', ')}, so the keyframes of "${name}" ${outcome}.`,
      );
    }
    return missing.length < nodes.size;
  });
  const clips = [...own, ...imported.map((clip) => AnimationClip.parse(clip))];
  const names = clips.map(({ name }) => name);
  const roles = rolesOf(clips);
  const matches = new Map<string, ClipMatch>();
  const nodeNamed = (name: string): string | undefined =>
    [name, PropertyBinding.sanitizeNodeName(name)].find((spelling) => model.getObjectByName(spelling)) ??
    (isMaskable(model, name) ? name : undefined);

  const controller = structuredClone(source);
  eachPart(controller, (part) => {
    const wanted = part.clip;
    if (typeof wanted === 'string') {
      if (!matches.has(wanted)) {
        const found = choices.has(wanted) ? { name: choices.get(wanted) } : matchClip(wanted, names, roles);
        matches.set(wanted, { wanted, name: undefined, guess: false, ...found });
      }
      part.clip = matches.get(wanted)?.name ?? wanted;
    }
    for (const key of ['mask', 'maskExclude']) {
      const nodes = part[key] as string[] | undefined;
      if (!nodes) continue;
      part[key] = nodes.flatMap((node) => nodeNamed(node) ?? []);
      const missing = nodes.filter((node) => nodeNamed(node) === undefined).map((node) => `"${node}"`);
      if (missing.length > 0)
        notes.push(`Layer "${part.name}": the model has no ${missing.join(', ')}, so its ${key} goes without.`);
    }
  });

  // A clip with no match keeps its name, and the idle stands in for it so that the graph can still be tried.
  const idle = clips.find(({ name }) => name === roles.Idle);
  const standIns = [...matches.values()]
    .filter(({ wanted, name }) => name === undefined && !names.includes(wanted))
    .map(({ wanted }) => new AnimationClip(wanted, idle?.duration ?? 1, idle?.tracks ?? []));
  return {
    controller,
    animator: new Animator(model, [...clips, ...standIns], controller),
    matches: [...matches.values()],
    names,
    imported,
    notes,
  };
}

/** Whether the Animator takes a name that no node has: it knows a humanoid's bones by their VRM names. */
function isMaskable(model: Object3D, name: string): boolean {
  if (!/^[a-z][A-Za-z]+$/.test(name)) return false;
  try {
    new Animator(model, [], { version: 1, layers: [{ name, mask: [name] }] }).dispose();
    return true;
  } catch {
    return false;
  }
}
