import { Clips } from './clips.js';
import type { Fields, Reference } from './fields.js';
import { count, MAX_PARTS, tooLarge } from './limits.js';
import type { ImportOptions } from './options.js';
import { Overrides } from './overrides.js';
import { Parameters } from './parameters.js';
import { Project } from './project.js';
import type { Kind, UnityObject } from './unity-file.js';
import { type Place, Warnings } from './warnings.js';

/** A part of the controller while it is being built. */
export type Draft<T> = { -readonly [Key in keyof T]: T[Key] };

/** The controller format takes numbers to 1e9. This leaves room for a state's and a clip's offsets to be added. */
const LARGEST = 1e8;

/** What the parts of one import share. */
export class Conversion {
  readonly warnings = new Warnings();
  readonly project: Project;
  readonly overrides: Overrides;
  readonly clips: Clips;
  readonly parameters: Parameters;
  /** For each clip of the layer being made, whether it is for Unity's Humanoid rig, if that is known. */
  readonly rigs = new Set<boolean | undefined>();
  #parts = 0;

  /** `top` is a controller, or an override controller that leads to one. */
  constructor(top: UnityObject, options: ImportOptions) {
    this.project = new Project(options.assets, this.warnings);
    this.overrides = new Overrides(top, this.project);
    this.clips = new Clips(this.project, this.warnings, options);
    this.parameters = new Parameters(this.overrides.base.fields.list('m_AnimatorParameters'), this.warnings);
  }

  /** Counts parts made. Objects can be shared, so a small file can describe a controller of any size. */
  spend(parts = 1): void {
    this.#parts += parts;
    if (this.#parts > MAX_PARTS) {
      throw tooLarge(
        `The controller passes the limit of ${count(MAX_PARTS)} states, transitions, conditions, motions and events, ` +
          'counting shared ones wherever they are used. Split it in Unity.',
      );
    }
  }

  /** The object of this kind that a reference in `from` points to, or undefined, with a warning. */
  follow(reference: Reference | undefined, from: UnityObject, kind: Kind, place: Place): UnityObject | undefined {
    this.spend();
    const object = reference && this.project.find(reference, from.file);
    if (object?.kind === kind) return object;
    const cause = reference?.guid
      ? `is in another file (guid ${reference.guid}), and is left out. Pass that file and its .meta as assets`
      : `(file id ${reference?.fileID ?? 0}) is missing from the file, which may be cut short, and is left out`;
    this.warnings.add(place, `a ${kind} ${cause}.`);
    return undefined;
  }

  /** A number that must be finite and within a range, or the nearest that is, with a warning. */
  number(fields: Fields, key: string, place: Place, usual = 0, min = -LARGEST, max = LARGEST): number {
    const value = fields.number(key, usual);
    const used = Number.isFinite(value) ? Math.min(max, Math.max(min, value)) : usual;
    if (used !== value) this.warnings.add(place, `${key} is ${value}, so ${used} is used instead.`);
    return used;
  }

  /** Warns of the StateMachineBehaviours that `fields` lists. */
  scripts(fields: Fields, from: UnityObject, place: Place): void {
    for (const item of fields.list('m_StateMachineBehaviours')) {
      this.spend();
      const reference = item.asReference();
      const guid = reference && this.project.find(reference, from.file)?.fields.reference('m_Script')?.guid;
      const name = guid && /\.cs$/i.test(this.project.pathOf(guid) ?? '') && this.project.stemOf(guid);
      this.warnings.add(
        place,
        `${name ? `the script "${name}"` : 'a script'} (StateMachineBehaviour) is not carried over. ` +
          'Listen for the Animator\'s "enter" and "exit" events instead.',
      );
    }
  }
}
