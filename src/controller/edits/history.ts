/** A document with the steps that led to it, and those that have been undone. Each step is named after its edit. */
export interface History<T> {
  readonly past: readonly Step<T>[];
  readonly present: T;
  readonly future: readonly Step<T>[];
}

/** A document on the other side of an edit. */
export interface Step<T> {
  readonly label: string;
  readonly document: T;
}

/** The history of a document that has just been opened. */
export function startHistory<T>(present: T): History<T> {
  return { past: [], present, future: [] };
}

/** Records an edit. One that changed nothing is no step, and one that `continues` the last, as a drag does, joins it. */
export function record<T>(history: History<T>, label: string, present: T, continues = false): History<T> {
  if (present === history.present) return history;
  const joins = continues && history.past.length > 0;
  return { past: joins ? history.past : [...history.past, { label, document: history.present }], present, future: [] };
}

/** Takes the last edit back, if there is one. */
export function undo<T>(history: History<T>): History<T> {
  const step = history.past.at(-1);
  if (!step) return history;
  const future = [...history.future, { label: step.label, document: history.present }];
  return { past: history.past.slice(0, -1), present: step.document, future };
}

/** Makes the edit that was last undone again, if there is one. */
export function redo<T>(history: History<T>): History<T> {
  const { past, present, future } = undo({ past: history.future, present: history.present, future: history.past });
  return history.future.length > 0 ? { past: future, present, future: past } : history;
}
