import type { Controller } from 'framechart/three';
import type { ImportedClip } from 'framechart/unity';
import { type History, startHistory } from '../../controller/edits/index.js';
import type { NamedBones } from '../files/load-model.js';
import type { Role } from './clip-names.js';
import type { Choices } from './fitting.js';

/** All that undo takes back. */
export interface Draft {
  readonly controller: Controller;
  readonly choices: Choices;
  /** The clips that the user has cast for the Arena. */
  readonly parts: ReadonlyMap<Role, string>;
  /** Corrections to bone maps, by the path of a model or clip file. */
  readonly bones: ReadonlyMap<string, NamedBones>;
}

/** An open controller. The browser keeps each between visits. */
export interface Sheet {
  /** Of its file. It is empty for the starter. */
  readonly path: string;
  readonly history: History<Draft>;
  /** The controller as it was last opened, imported or saved. */
  readonly saved: Controller;
  /** The file's bytes then, which are what is written if nothing has changed. */
  readonly bytes?: Blob;
  /** The file's version then. For a Unity file, that of all its project's. */
  readonly version?: string;
  /** Whether it came from the served folder. */
  readonly inFolder?: boolean;
  /** What a Unity import gave besides. */
  readonly clips: readonly ImportedClip[];
  readonly warnings: readonly string[];
  /** If an FBX came with it: whether its takes are cut as in Unity. */
  readonly cuts?: boolean | 'default';
}

const NO_CLIPS: readonly ImportedClip[] = [];

/** A sheet for a controller that has just been read or made. */
export function newSheet(path: string, controller: Controller): Sheet {
  const history = startHistory<Draft>({ controller, choices: new Map(), parts: new Map(), bones: new Map() });
  return { path, history, saved: controller, clips: NO_CLIPS, warnings: [] };
}

const edited = new WeakMap<Sheet, boolean>();

/** Whether its controller differs from its file's. */
export function isEdited(sheet: Sheet): boolean {
  const { controller } = sheet.history.present;
  if (!edited.has(sheet))
    edited.set(sheet, controller !== sheet.saved && JSON.stringify(controller) !== JSON.stringify(sheet.saved));
  return edited.get(sheet) as boolean;
}

/** Its file's path without the endings, for naming what is made from it. */
export function stemOf({ path }: Sheet): string {
  return (path || 'starter').replace(/(?:\.(?:override)?controller)?(?:\.json)?$/i, '');
}

/** A controller as the text of a file. */
export function textOf(controller: Controller): string {
  return `${JSON.stringify(controller, null, 2)}\n`;
}
