import { quote } from '../runtime/errors.js';
import type { Reference } from './fields.js';
import { badFile } from './file-text.js';
import type { Project } from './project.js';
import type { UnityFile, UnityObject } from './unity-file.js';

/** A reference, with the file in which it was written. */
export interface Pointer {
  reference: Reference;
  from: UnityFile;
}

/** The controller under a chain of Animator Override Controllers, and the clips that they swap. The chain may be empty. */
export class Overrides {
  readonly base: UnityObject;
  /** Nearest the base first. */
  readonly #swaps: Map<string | UnityObject, Pointer>[] = [];
  readonly #project: Project;

  constructor(top: UnityObject, project: Project) {
    this.#project = project;
    const chain = new Set<UnityObject>();
    let object = top;
    for (; object.kind === 'override controller'; object = baseOf(object, project)) {
      if (chain.has(object)) {
        const names = [...chain, object].map(({ fields }) => quote(fields.text('m_Name')));
        throw badFile(
          `The Animator Override Controllers are based on each other in a cycle: ${names.slice([...chain].indexOf(object)).join(', ')}. ` +
            'Give one of them an Animator Controller in Unity.',
        );
      }
      chain.add(object);
      const from = object.file;
      const swaps = new Map<string | UnityObject, Pointer>();
      for (const pair of object.fields.list('m_Clips')) {
        const original = pair.reference('m_OriginalClip');
        const reference = pair.reference('m_OverrideClip');
        if (original && reference) swaps.set(project.identify(original, from), { reference, from });
      }
      this.#swaps.push(swaps);
    }
    this.#swaps.reverse();
    this.base = object;
  }

  /** The clip that plays in place of one of the base's. An outer override may name it by either. */
  swap(original: Pointer): Pointer {
    const key = ({ reference, from }: Pointer): string | UnityObject => this.#project.identify(reference, from);
    return this.#swaps.reduce((clip, swaps) => swaps.get(key(clip)) ?? swaps.get(key(original)) ?? clip, original);
  }
}

function baseOf({ fields, file }: UnityObject, project: Project): UnityObject {
  const subject = `The Animator Override Controller ${quote(fields.text('m_Name'))}`;
  const reference = fields.reference('m_Controller');
  if (!reference) throw badFile(`${subject} is based on no controller. Give it one in Unity.`);
  const base = project.find(reference, file);
  if (base?.kind === 'controller' || base?.kind === 'override controller') return base;
  const { guid, fileID } = reference;
  const path = guid && project.pathOf(guid);
  if (guid && !path) {
    throw badFile(
      `${subject} holds no states, and the controller that it is based on was not given (its .meta has the guid ` +
        `${guid}). Pass that file and its .meta as assets.`,
    );
  }
  const cause = path && project.whyUnread(path);
  throw badFile(
    cause
      ? `${subject} needs its base controller. ${cause}`
      : `${subject} is based on the file id ${fileID} in ${path ? quote(path) : 'its own file'}, which is no controller there.`,
  );
}
