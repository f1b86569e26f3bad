import { FramechartError, quote } from '../runtime/errors.js';
import { animClip, type ClipFacts, lossNote, namedClip, PLACEHOLDER_TAKES } from './clip-facts.js';
import type { Reference } from './fields.js';
import { type ImportedClip, importedClip, KeyframeReader, type Keyframes } from './keyframes.js';
import { type ModelClip, ModelClips } from './model-clips.js';
import type { ImportOptions } from './options.js';
import type { Pointer } from './overrides.js';
import type { Project } from './project.js';
import { UniqueNames } from './unique-names.js';
import type { UnityObject } from './unity-file.js';
import type { Place, Warnings } from './warnings.js';

/** The file id of a blend tree that is an asset of its own. */
const BLEND_TREE_ASSET = '20600000';

/** One of Unity's clips. */
export interface UnityClip extends Partial<ModelClip> {
  reference: Reference;
  keyframes?: Keyframes;
  notes: string[];
  /** The name that it gets unless another clip has it. */
  wanted: string;
  /** No file names it, so that name is its state's. */
  guessed: boolean;
  place: Place;
  motions: { clip?: string }[];
}

/**
 * The clips that a controller uses. They are named last, so that one clip has one name, and no two share it unless
 * they are cut from one take.
 */
export class Clips {
  readonly #clips = new Map<string | UnityObject, UnityClip>();
  readonly #reader = new KeyframeReader();
  readonly #models: ModelClips;
  readonly #project: Project;
  readonly #warnings: Warnings;

  constructor(project: Project, warnings: Warnings, options: ImportOptions) {
    this.#models = new ModelClips(project, options);
    this.#project = project;
    this.#warnings = warnings;
  }

  /** Notes that `motion` plays a clip, which is called `fallback` if no file names it. */
  use(motion: { clip?: string }, { reference, from }: Pointer, place: Place, fallback: string): UnityClip {
    const key = this.#project.identify(reference, from);
    let clip = this.#clips.get(key);
    if (!clip) {
      const model =
        typeof key === 'string' && reference.guid ? this.#models.find(reference.guid, reference.fileID) : undefined;
      const found = model ?? (typeof key === 'string' ? this.#fromName(reference) : this.#fromObject(key));
      const given = model?.take?.loaded ?? this.#nameInFiles(reference, found.facts, model !== undefined);
      clip = { ...found, reference, wanted: given || fallback || 'Clip', guessed: !given, place, motions: [] };
      this.#clips.set(key, clip);
    }
    motion.clip = clip.wanted;
    clip.motions.push(motion);
    return clip;
  }

  /** Gives every motion its clip's final name, says what was not known, and returns the clips that have keyframes. */
  finish(mapping: ImportOptions['clips'] = {}, isParameter: (name: string) => boolean): ImportedClip[] {
    const given = mappingOf(mapping);
    const unused = new Set(given.keys());
    const all = [...this.#clips.values()];
    const names = new UniqueNames(all.map((clip) => clip.wanted));
    const takes = new Map<string, string>();
    const imported = new Map<string, ImportedClip>();
    // A take's name cannot be changed here, and a name that a file gives outranks one taken from a state.
    const rank = ({ take, guessed }: UnityClip): number => (take ? 0 : guessed ? 2 : 1);
    for (const clip of all.sort((a, b) => rank(a) - rank(b))) {
      const { guid, fileID } = clip.reference;
      const take = clip.take && `${guid}:${clip.take.own}`;
      const own = (take && takes.get(take)) || names.take(clip.wanted);
      if (take) takes.set(take, own);
      const keys = (guid ? [`${guid}:${fileID}`, guid, own] : [own]).filter((key) => given.has(key));
      for (const key of keys) unused.delete(key);
      const name = given.get(keys[0]) ?? own;
      for (const motion of clip.motions) motion.clip = name;

      const { keyframes } = clip;
      // A clip with nothing but muscles would stand still, and hide that the real one is missing.
      if (keyframes && (keyframes.tracks.length > 0 || !keyframes.humanoid)) {
        if (imported.has(name)) clip.notes.push("is your name for several clips. The first one's keyframes are kept.");
        else imported.set(name, importedClip(name, keyframes));
      }
      this.#report(clip, name, keys.length > 0, isParameter);
    }
    for (const key of unused) this.#warnings.add({}, `The clip mapping has ${quote(key)}, but no clip is called that.`);
    return [...imported.values()];
  }

  #fromObject(object: UnityObject): Pick<UnityClip, 'facts' | 'keyframes' | 'notes'> {
    const facts = animClip(object.fields);
    try {
      const keyframes = this.#reader.read(object);
      // One that moves no transform may be for either rig.
      const isGeneric = keyframes.tracks.some(({ type }) => type !== 'number');
      const humanoid = keyframes.humanoid || (isGeneric ? false : undefined);
      return { facts: { ...facts, humanoid, curves: keyframes.parameters }, keyframes, notes: keyframes.notes };
    } catch (error) {
      if (!(error instanceof FramechartError)) throw error;
      return { facts, notes: [`has no keyframes here, so supply a clip of that name. ${error.message}`] };
    }
  }

  #fromName({ guid }: Reference): Pick<UnityClip, 'facts' | 'notes'> {
    return { facts: guid && this.#project.pathOf(guid) !== undefined ? namedClip('') : undefined, notes: [] };
  }

  #nameInFiles({ guid }: Reference, facts: ClipFacts | undefined, isModel: boolean): string | undefined {
    const stem = guid && this.#project.stemOf(guid);
    const name = facts?.name;
    if (!guid || !stem || (name && !PLACEHOLDER_TAKES.includes(name))) return name;
    // A model may hold many takes that its .meta does not list. Unity names a new state after its clip.
    if (!name && isModel && !stem.includes('@')) return undefined;
    return stem.split('@').pop() || name;
  }

  #report(clip: UnityClip, name: string, mapped: boolean, isParameter: (name: string) => boolean): void {
    const { facts, reference } = clip;
    // A cut is known by its name in Unity, since it shares its take's.
    const known = clip.take && facts && facts.name !== clip.take.own ? facts.name : name;
    const warn = (message: string): void => this.#warnings.add(clip.place, `the clip ${quote(known)} ${message}`);
    const id = `${reference.guid}:${reference.fileID}`;
    if (reference.fileID === BLEND_TREE_ASSET && !facts?.name) {
      warn(`stands in for a blend tree that is in another file (${id}). Pass that file and its .meta as assets.`);
      return;
    }
    if (!facts) {
      warn(
        `${mapped ? '' : 'is named after its state, and '}is taken to loop, with no events: no .meta file was given ` +
          `for it (${id}). Pass its .meta and .anim files as assets${mapped ? '' : ', or map it to a name'}.`,
      );
      return;
    }
    if (facts.loop === undefined) {
      const path = this.#project.pathOf(reference.guid ?? '') ?? '';
      const cause = /\.anim$/i.test(path) ? `${quote(path)} was not read` : `its .meta does not describe it (${id})`;
      const guess = facts.name || mapped ? '' : `is named after its ${clip.guessed ? 'state' : 'file'}, and `;
      warn(`${guess}is taken to loop, with no events: ${cause}.`);
    } else if (clip.guessed && !mapped) {
      warn(`is named after its state: no file gives its name (${id}).`);
    }
    if (!mapped && name !== clip.wanted) {
      warn(
        clip.take
          ? `is from one of several takes called ${quote(clip.wanted)}, so that of ${quote(this.#project.pathOf(reference.guid ?? ''))} is ${quote(name)} here. Rename it, or map it.`
          : `is one of several called ${quote(clip.wanted)}, so it is numbered.`,
      );
    }
    if (facts.mirror && facts.humanoid !== false && !clip.take && !clip.keyframes?.tracks.length) {
      warn('is mirrored as it plays. Supply it as it is in its file, not mirrored already.');
    }
    for (const note of [...clip.notes, ...lossNote(facts.losses)]) warn(note);
    for (const curve of facts.curves.filter(isParameter)) {
      warn(`has a curve that sets the parameter ${quote(curve)}, which is not carried over. Set it from your code.`);
    }
  }
}

function mappingOf(mapping: Readonly<Record<string, string>>): Map<string, string> {
  if (typeof mapping === 'object' && mapping !== null && !Array.isArray(mapping)) {
    const given = new Map<string, string>(mapping instanceof Map ? mapping : Object.entries(mapping));
    if ([...given.values()].every((name) => typeof name === 'string' && name !== '')) return given;
  }
  throw new FramechartError('BAD_ARGUMENT', 'importController: `clips` must be an object whose values are clip names.');
}
