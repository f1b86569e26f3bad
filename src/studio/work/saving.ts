// Writing into the served folder. Nothing there is replaced without the user's knowing.
import { writeToFolder } from '../files/folder.js';
import { isEdited, newSheet, textOf } from './sheet.js';
import { starterController } from './starter.js';
import type { Workbench } from './workbench.js';

/** Puts a question with one answer besides Cancel, and says whether that was given. */
export type Confirm = (question: string, yes: string) => Promise<boolean>;

/** Writes a file that is expected at `version`, or to be new. Otherwise it asks. It gives the new version, if it wrote. */
export async function writeAsking(
  bench: Workbench,
  path: string,
  blob: Blob,
  version: string | undefined,
  confirm: Confirm,
): Promise<string | undefined> {
  const write = (expected: string | undefined): Promise<string | undefined> =>
    writeToFolder(path, blob, expected).catch((cause: Error) =>
      Promise.reject(new Error(`${path} was not saved: ${cause.message}`, { cause })),
    );
  const written = await write(version);
  if (written) return written;
  await bench.refresh();
  const found = bench.library.inFolder.find((file) => file.path === path)?.version;
  if (!found && !version)
    throw new Error(
      `${path} was not saved: a file of that name is there, and it is no controller. Choose another name.`,
    );
  const trouble = !found
    ? 'has been removed from the folder'
    : version
      ? 'has changed on disk since you opened it'
      : 'is in the folder already';
  if (!(await confirm(`${path} ${trouble}.`, found ? 'Replace it' : 'Save it again'))) return undefined;
  return writeAsking(bench, path, blob, found, confirm);
}

/** The open controller as a file. The user's corrections go into it, and otherwise an unedited file is as it was, to the byte. */
export function contentsOf({ editor }: Workbench): Blob {
  editor.adopt(({ chosen }) => !!chosen);
  const { sheet } = editor;
  return (!isEdited(sheet) && sheet.bytes) || new Blob([textOf(editor.controller)], { type: 'application/json' });
}

/** Saves the open controller in the folder, and says whether it did. From then on it is that file. */
export async function saveController(bench: Workbench, path: string, confirm: Confirm): Promise<boolean> {
  const { editor, library } = bench;
  const bytes = contentsOf(bench);
  const { sheet: from, controller: saved } = editor;
  const isOwn = path === from.path && from.inFolder;
  const version = await writeAsking(bench, path, bytes, isOwn ? from.version : undefined, confirm);
  if (!version) return false;
  // Edits may have been made while it was written.
  const sheet = editor.sheets.get(from.path) ?? from;
  if (path !== from.path) editor.sheets.delete(from.path);
  if (from.path === '') editor.sheets.set('', newSheet('', starterController(editor.character)));
  library.dropped.delete(path);
  editor.sheet = { ...sheet, path, saved, bytes, version, inFolder: true, cuts: undefined };
  editor.show(editor.sheet);
  await bench.refresh();
  return true;
}
