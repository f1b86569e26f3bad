import { type Controller, parseController } from 'framechart/three';
import { isSame, merged } from '../../controller/edits/index.js';
import type { Reading } from '../files/load-controller.js';
import { newSheet, type Sheet } from './sheet.js';
import { withChange } from './steps.js';

/**
 * The sheet for a file that has been read. If it was open already, the edits stay unless `discard` is set, and so do the redo
 * steps. Whatever this changes is one step, which can be undone.
 */
export function reopened(
  path: string,
  old: Sheet | undefined,
  { controller: next, clips, warnings }: Reading,
  discard = false,
): Sheet {
  if (!old) return { ...newSheet(path, next), clips, warnings };
  const draft = old.history.present;
  const rebased = (edited: Controller): Controller | undefined => {
    try {
      return parseController(merged(old.saved, next, edited));
    } catch {
      return undefined;
    }
  };
  const kept = discard ? next : rebased(draft.controller);
  const controller = kept ?? next;
  const notes = kept ? [] : ['Your edits do not fit the new file. Undo brings them back.'];
  if (isSame(controller, draft.controller)) {
    return { ...old, saved: isSame(next, draft.controller) ? draft.controller : next, clips, warnings };
  }
  const future = old.history.future.map((step) => {
    const redone = discard ? undefined : rebased(step.document.controller);
    return redone ? { ...step, document: { ...step.document, controller: redone } } : step;
  });
  const history = withChange({ ...old.history, future }, 'Reload', { ...draft, controller });
  return { ...old, history, saved: next, clips, warnings: [...notes, ...warnings] };
}
