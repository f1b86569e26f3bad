import type { Controller } from 'framechart/three';
import type { ImportedClip } from 'framechart/unity';
import { type History, startHistory } from '../../controller/edits/index.js';
import { type CharacterSheet, isSameSetup } from './character-sheet.js';
import type { Role } from './clip-names.js';

/** All that undo takes back of a controller. */
export interface Draft {
  readonly controller: Controller;
  /** The clips that the user has cast for the Arena. */
  readonly parts: ReadonlyMap<Role, string>;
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
  const history = startHistory<Draft>({ controller, parts: new Map() });
  return { path, history, saved: controller, clips: NO_CLIPS, warnings: [] };
}

const edited = new WeakMap<Sheet, boolean>();

/** Whether a document differs from its file, or from what the Studio proposed. */
export function isEdited(sheet: Sheet | CharacterSheet): boolean {
  if (!('warnings' in sheet)) return !isSameSetup(sheet.history.present, sheet.saved);
  const { controller } = sheet.history.present;
  if (!edited.has(sheet))
    edited.set(sheet, controller !== sheet.saved && JSON.stringify(controller) !== JSON.stringify(sheet.saved));
  return edited.get(sheet) as boolean;
}

/** Whether it has unsaved edits or redo steps, so that nothing may replace it without asking. */
export function hasWork(sheet: Sheet | CharacterSheet): boolean {
  return isEdited(sheet) || sheet.history.future.length > 0;
}

/** Whether it has no history at all. */
export function isUntouched({ history: { past, future } }: Sheet | CharacterSheet): boolean {
  return past.length + future.length === 0;
}

/** Its file's path without the endings, for naming what is made from it. */
export function stemOf({ path }: Sheet): string {
  return (path || 'starter').replace(/(?:\.(?:override)?controller)?(?:\.json)?$/i, '');
}

/** A controller as the text of a file. */
export function textOf(controller: Controller): string {
  return `${JSON.stringify(controller, null, 2)}\n`;
}
