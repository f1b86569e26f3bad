import { isSame } from '../../controller/edits/index.js';
import type { Reading } from '../files/load-controller.js';
import { rebaseDraft, validMerge } from './rebasing.js';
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
  const kept = discard ? next : validMerge(old.saved, next, draft.controller);
  const controller = kept ?? next;
  const notes = kept ? [] : ['Your edits do not fit the new file. Undo brings them back.'];
  if (isSame(controller, draft.controller)) {
    return { ...old, saved: isSame(next, draft.controller) ? draft.controller : next, clips, warnings };
  }
  const history = withChange(old.history, 'Reload', { ...draft, controller }, rebaseDraft);
  return { ...old, history, saved: next, clips, warnings: [...notes, ...warnings] };
}
