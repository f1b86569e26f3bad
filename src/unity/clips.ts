import { FramechartError, quote } from '../runtime/errors.js';
import { animClip, type ClipFacts, modelClips, namedClip, PLACEHOLDER_TAKES } from './clip-facts.js';
import type { Reference } from './fields.js';
import type { ImportOptions } from './options.js';
import type { Project } from './project.js';
import { UniqueNames } from './unique-names.js';
import type { UnityFile, UnityObject } from './unity-file.js';
import type { Place, Warnings } from './warnings.js';

/** The file id of a blend tree that is an asset of its own. */
const BLEND_TREE_ASSET = '20600000';

interface Clip {
  reference: Reference;
  facts: ClipFacts | undefined;
  /** The name that it gets unless another clip has it. */
  wanted: string;
  /** No file names it, so that name is its state's. */
  guessed: boolean;
  embedded: boolean;
  place: Place;
  motions: { clip?: string }[];
}

/** The clips that a controller uses. They are named last, so that one clip has one name, and no two share it. */
export class Clips {
  readonly #clips = new Map<string | UnityObject, Clip>();
  readonly #models = new Map<string, ReturnType<typeof modelClips>>();
  readonly #project: Project;
  readonly #warnings: Warnings;

  constructor(project: Project, warnings: Warnings) {
    this.#project = project;
    this.#warnings = warnings;
  }

  /** Notes that `motion` plays a clip, which is called `fallback` if no file names it. */
  use(
    motion: { clip?: string },
    reference: Reference,
    from: UnityFile,
    place: Place,
    fallback: string,
  ): ClipFacts | undefined {
    const object = this.#project.find(reference, from);
    const key = object ?? `${reference.guid}:${reference.fileID}`;
    let clip = this.#clips.get(key);
    if (!clip) {
      const facts = object ? animClip(object.fields) : this.#fromMeta(reference);
      const given = this.#nameInFiles(reference, facts);
      const wanted = given || fallback || 'Clip';
      clip = { reference, facts, wanted, guessed: !given, embedded: !reference.guid, place, motions: [] };
      this.#clips.set(key, clip);
    }
    motion.clip = clip.wanted;
    clip.motions.push(motion);
    return clip.facts;
  }

  /** Gives every motion its clip's final name, and says what was not known. */
  name(mapping: ImportOptions['clips'] = {}, isParameter: (name: string) => boolean): void {
    const given = mappingOf(mapping);
    const unused = new Set(given.keys());
    const all = [...this.#clips.values()];
    const names = new UniqueNames(all.map((clip) => clip.wanted));
    // A name that a file gives outranks one taken from a state.
    for (const clip of [...all.filter(({ guessed }) => !guessed), ...all.filter(({ guessed }) => guessed)]) {
      const { guid, fileID } = clip.reference;
      const own = names.take(clip.wanted);
      const keys = (guid ? [`${guid}:${fileID}`, guid, own] : [own]).filter((key) => given.has(key));
      for (const key of keys) unused.delete(key);
      const name = given.get(keys[0]) ?? own;
      for (const motion of clip.motions) motion.clip = name;
      this.#report(clip, name, keys.length > 0, isParameter);
    }
    for (const key of unused) this.#warnings.add({}, `The clip mapping has ${quote(key)}, but no clip is called that.`);
  }

  #fromMeta({ guid, fileID }: Reference): ClipFacts | undefined {
    const stem = guid && this.#project.stemOf(guid);
    if (!guid || stem === undefined) return undefined;
    if (!this.#models.has(guid)) this.#models.set(guid, this.#project.readMeta(guid, modelClips));
    return this.#models.get(guid)?.(fileID) ?? namedClip('');
  }

  #nameInFiles({ guid }: Reference, facts: ClipFacts | undefined): string | undefined {
    const stem = guid && this.#project.stemOf(guid);
    const name = facts?.name;
    if (!guid || !stem || (name && !PLACEHOLDER_TAKES.includes(name))) return name;
    // A model may hold many takes that its .meta does not list. Unity names a new state after its clip.
    if (!name && this.#models.get(guid) && !stem.includes('@')) return undefined;
    return stem.split('@').pop() || name;
  }

  #report(clip: Clip, name: string, mapped: boolean, isParameter: (name: string) => boolean): void {
    const { facts, reference } = clip;
    const warn = (message: string): void => this.#warnings.add(clip.place, `the clip ${quote(name)} ${message}`);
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
    if (!mapped && name !== clip.wanted) warn(`is one of several called ${quote(clip.wanted)}, so it is numbered.`);
    if (clip.embedded)
      warn('is kept inside the controller. Its keyframes are not imported: supply a clip of that name.');
    for (const loss of facts.losses) warn(`${loss}, which is not carried over.`);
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
