// Each document has its own history, and one Undo serves them all. So each step notes when it was taken.
import { type History, record, redo, undo } from '../../controller/edits/index.js';
import type { Rebase } from './rebasing.js';

/** Which way to go through a history. */
export type UndoDirection = 'undo' | 'redo';

/** A step of a history, with when it was last made, undone or redone. Redoing one that `clashes` takes back some of a reload. */
export type TimedStep<T> = History<T>['past'][number] & { readonly time?: number; readonly clashes?: boolean };

let latest = 0;

/** A time later than any that it has given, in this visit or an earlier one. */
export function nextTime(): number {
  latest = Math.max(latest + 1, Date.now());
  return latest;
}

/** The step that undo or redo would take. */
export function nextStep<T>({ past, future }: History<T>, way: UndoDirection): TimedStep<T> | undefined {
  return (way === 'undo' ? past : future).at(-1);
}

function timed<T>(history: History<T>, side: 'past' | 'future', time: number): History<T> {
  const steps = history[side];
  return { ...history, [side]: [...steps.slice(0, -1), { ...steps.at(-1), time }] };
}

/** Records an edit of the user's. */
export function withEdit<T>(history: History<T>, label: string, next: T, time: number, joins = false): History<T> {
  return next === history.present ? history : timed(record(history, label, next, joins), 'past', time);
}

/** The redo steps, each with the change from the present document to `next`. */
export function rebasedFuture<T>({ present, future }: History<T>, next: T, rebase: Rebase<T>): TimedStep<T>[] {
  return future.map((step: TimedStep<T>) => {
    const { document, clashes } = rebase(present, next, step.document);
    return { ...step, document, clashes: clashes || step.clashes };
  });
}

/** Records a change that came with something else, such as a reload. Unlike an edit, it keeps the redo steps. */
export function withChange<T>(
  history: History<T>,
  label: string,
  next: T,
  rebase: Rebase<T>,
  time = nextTime(),
): History<T> {
  return { ...withEdit(history, label, next, time), future: rebasedFuture(history, next, rebase) };
}

/** Takes a step that the history has. */
export function stepped<T>(history: History<T>, way: UndoDirection, time: number): History<T> {
  return way === 'undo' ? timed(undo(history), 'future', time) : timed(redo(history), 'past', time);
}
