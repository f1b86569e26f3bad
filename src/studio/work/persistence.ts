// What the browser keeps between visits.
import { droppedFile } from '../files/dropped-files.js';
import type { Store } from '../files/storage.js';
import type { CharacterSheet } from './character-sheet.js';
import type { Editor } from './editor.js';
import type { Library } from './library.js';
import { migrated } from './migration.js';
import type { Sheet } from './sheet.js';

/** How many steps of undo, and of redo, outlive a reload. */
const KEPT_STEPS = 200;

/** Takes up the documents and the dropped files of the last visit. */
export async function restore(store: Store, editor: Editor, library: Library): Promise<void> {
  const kept = migrated(await store.read());
  for (const [key, value] of kept) {
    const [, kind, path] = /^(\w+):(.*)$/s.exec(key) ?? [];
    if (kind === 'sheet') editor.sheets.set(path, value as Sheet);
    if (kind === 'character') editor.characters.set(path, value as CharacterSheet);
    if (kind === 'hides') library.hides.set(path, value as string);
    if (kind === 'file') {
      const version = (kept.get(`version:${path}`) ?? 'kept') as string;
      library.dropped.set(path, Object.assign(droppedFile(path, value as Blob), { copy: value, version }));
    }
  }
  const opened = <T>(sheets: Map<string, T>, key: string): T =>
    sheets.get(kept.get(key) as string) ?? (sheets.get('') as T);
  editor.sheet = opened(editor.sheets, 'open');
  editor.characterSheet = opened(editor.characters, 'openCharacter');
  library.seen = (kept.get('seen') as string[] | undefined) ?? [];
}

function trim(key: string, value: unknown): unknown {
  if (!/^(?:sheet|character):/.test(key)) return value;
  const { past, present, future } = (value as Sheet).history;
  return {
    ...(value as Sheet),
    history: { past: past.slice(-KEPT_STEPS), present, future: future.slice(-KEPT_STEPS) },
  };
}

/** Writes to the store after every change. */
export function keepOn(store: Store, editor: Editor, library: Library): void {
  let writing: Promise<void> | undefined;
  let isStale = false;
  const keep = (): void => {
    isStale = !!writing;
    if (writing) return;
    const values = new Map<string, unknown>([
      ['open', editor.sheet.path],
      ['openCharacter', editor.characterSheet.path],
      ['seen', library.seen],
    ]);
    for (const [path, sheet] of editor.sheets) values.set(`sheet:${path}`, sheet);
    for (const [path, sheet] of editor.characters) values.set(`character:${path}`, sheet);
    for (const [path, version] of library.hides) values.set(`hides:${path}`, version);
    for (const [path, { copy, version }] of library.dropped)
      if (copy) values.set(`file:${path}`, copy).set(`version:${path}`, version);
    writing = store.keep(values, trim).then(() => {
      writing = undefined;
      if (isStale) keep();
    });
  };
  editor.subscribe(keep);
  // Leaving in the moment after an edit would lose it, so the browser asks first.
  globalThis.addEventListener?.('beforeunload', (event) => writing && event.preventDefault());
}
