import { type Controller, parseController } from 'framechart/three';
import { isSame, merged, record, renamedClips } from '../../controller/edits/index.js';
import type { Reading } from '../files/load-controller.js';
import { newSheet, type Sheet } from './sheet.js';

/**
 * The sheet for a file that has been read. If it was open already, the corrections stay, and so do the edits unless
 * `discard` is set. Whatever this changes is one step, which can be undone.
 */
export function reopened(
  path: string,
  old: Sheet | undefined,
  { controller: next, clips, warnings }: Reading,
  discard = false,
): Sheet {
  if (!old) return { ...newSheet(path, next), clips, warnings };
  const draft = old.history.present;
  let controller: Controller = next;
  const notes: string[] = [];
  try {
    if (!discard) controller = parseController(merged(old.saved, next, draft.controller));
  } catch {
    notes.push('Your edits do not fit the new file. Undo brings them back.');
  }
  if (isSame(controller, draft.controller)) {
    return { ...old, saved: isSame(next, draft.controller) ? draft.controller : next, clips, warnings };
  }
  // A .meta file gives a clip its real name, and the correction follows it there.
  const choices = new Map(draft.choices);
  for (const [from, to] of /\.json$/i.test(path) ? [] : renamedClips(old.saved, next)) {
    const choice = draft.choices.get(from);
    if (choice) choices.set(to, choice);
  }
  const history = record(old.history, 'Reload', { ...draft, controller, choices });
  return { ...old, history, saved: next, clips, warnings: [...notes, ...warnings] };
}
