// Writing into the served folder. Every question comes first, and then all is written or nothing.
import { characterText } from '../files/character-file.js';
import type { Folder, Write } from '../files/folder.js';
import { isKind } from '../files/studio-file.js';
import { type CharacterSheet, newCharacterSheet } from './character-sheet.js';
import type { OpenPaths } from './editor.js';
import { adopted, type ClipMatch } from './fitting.js';
import { hasWork, isEdited, isUntouched, newSheet, type Sheet, textOf } from './sheet.js';
import { starterController } from './starter.js';
import type { Workbench } from './workbench.js';

/** A file to write, and the open document that it comes from. */
interface Output extends Write {
  from?: Sheet | CharacterSheet;
}

/** What an export adds to a save. */
export interface Export {
  glb: Write;
  /** The clips that take the model's names. */
  matches: readonly ClipMatch[];
}

const jsonBlob = (text: string): Blob => new Blob([text], { type: 'application/json' });

/** A controller as a file, with the model's names for `matches`. An unchanged one is as it was, to the byte. */
export function contentsOf(sheet: Sheet, matches: readonly ClipMatch[] = []): Blob {
  const own = sheet.history.present.controller;
  const { controller } = adopted(own, new Map(), matches);
  return (controller === own && !isEdited(sheet) && sheet.bytes) || jsonBlob(textOf(controller));
}

/** Where the character is saved, if it has anything to save. */
export function characterPath(bench: Workbench, sheet = bench.editor.characterSheet): string | undefined {
  const { model } = sheet.history.present;
  if (sheet.path !== '') return sheet.path;
  return model !== undefined || isEdited(sheet) ? bench.freePath('.character.json', sheet.history.present) : undefined;
}

/** What the user must agree to before a file is written. */
function risksOf({ editor, library }: Workbench, { path, from }: Output): string[] {
  const found = library.folderFile(path);
  const isOwn = from?.path === path && from.inFolder;
  const other = from?.path === path ? undefined : editor.sheets.get(path);
  const risks: string[] = [];
  if (found && !isOwn) risks.push(`${path} is in the folder already.`);
  else if (found && found.version !== from?.version) risks.push(`${path} has changed on disk since you opened it.`);
  if (other && (hasWork(other) || !isUntouched(other)))
    risks.push(`${path} is open too, and its unsaved work and its undo steps would be lost.`);
  else if (other?.inFolder && !found)
    risks.push(`${path} has been deleted on disk, and the only copy, which is open here, would be lost.`);
  const dropped = library.dropped.get(path);
  if (dropped && dropped.version !== from?.version)
    risks.push(`${path} is also a file that you dropped, which would be forgotten.`);
  return risks;
}

/**
 * Asks about all that would be replaced, and then writes. It gives the new versions, unless the user cancels. It asks
 * about a file that is not the document's own or has changed on disk, a dropped file, and another open controller that
 * has unsaved work or undo steps or whose file is gone.
 */
async function writeAll(bench: Workbench, outputs: readonly Output[]): Promise<string[] | undefined> {
  const { library } = bench;
  const risks = outputs.map((output) => risksOf(bench, output)).filter(({ length }) => length > 0);
  const writes = outputs.map(({ path, contents }) => ({ path, contents, version: library.folderFile(path)?.version }));
  if (
    risks.length > 0 &&
    !(await bench.confirm(risks.flat().join('\n'), risks.length > 1 ? 'Replace them' : 'Replace it'))
  )
    return undefined;
  const result = await (bench.host.folder as Folder).write(writes).catch((cause: Error) => {
    throw new Error(`Nothing was saved: ${cause.message}`, { cause });
  });
  if (typeof result !== 'string') return result;
  await bench.list();
  if (writes.some(({ path, version }) => library.folderFile(path)?.version !== version))
    return writeAll(bench, outputs);
  throw new Error(`Nothing was saved: a file called ${result} is there, and it is no controller. Choose another name.`);
}

/** Saves the `shown` controller as `path`, with the character and any export. It gives the paths written: none, if the user cancels. */
export async function save(
  bench: Workbench,
  path: string,
  exported?: Export,
  shown: OpenPaths = bench.editor.shown,
): Promise<string[]> {
  const { editor, library } = bench;
  if (path.split('/').some((part) => /^\.*$/.test(part)))
    throw new Error('Nothing was saved: give a name inside the folder.');
  if (isKind('characterFile', path))
    throw new Error('Nothing was saved: a name that ends in .character.json is for a character. Choose another.');
  await bench.list();
  const [from, character] = editor.sheetsOf(shown);
  const own = character.history.present;
  const { controller, choices } = adopted(from.history.present.controller, own.choices, exported?.matches ?? []);
  const setup = choices === own.choices ? own : { ...own, choices };
  const bytes = contentsOf(from, exported?.matches);
  const outputs: Output[] = [{ path, contents: bytes, from }];
  const isOnDisk = character.inFolder && library.folderFile(character.path) && !isEdited(character);
  const setupPath = isOnDisk && setup === own ? undefined : characterPath(bench, character);
  if (setupPath)
    outputs.push({ path: setupPath, contents: jsonBlob(characterText(setup, setupPath)), from: character });
  if (exported) outputs.push(exported.glb);
  const versions = await writeAll(bench, outputs);
  if (!versions) return [];

  const paths = outputs.map((output) => output.path);
  for (const each of paths) library.setDropped(each, undefined);
  // Edits may have been made, and another document shown, while the files were written.
  if (exported) editor.adoptMatches(exported.matches, shown);
  const sheet = editor.sheets.get(from.path) ?? from;
  editor.sheets.delete(from.path);
  if (from.path === '') editor.sheets.set('', newSheet('', starterController(editor.character)));
  const saved: Sheet = {
    ...sheet,
    path,
    saved: controller,
    bytes,
    version: versions[0],
    inFolder: true,
    cuts: undefined,
  };
  editor.sheets.set(path, saved);
  if ([from.path, path].includes(editor.sheet.path)) editor.sheet = saved;
  if (setupPath) {
    const { history } = editor.characters.get(character.path) ?? character;
    if (character.path === '') editor.characters.set('', newCharacterSheet());
    const written = { path: setupPath, history, saved: setup, version: versions[1], inFolder: true };
    editor.characters.set(setupPath, written);
    if (editor.characterSheet.path === character.path) editor.showCharacter(written);
  }
  const problems = await bench.refresh();
  const strays = [setup.model, ...setup.clipFiles].filter((each) => setupPath && library.dropped.has(each as string));
  if (strays.length > 0)
    problems.push(
      `Saved, but only this browser has the dropped ${strays.join(', ')}. Copy the character's files into the folder.`,
    );
  editor.report([...editor.problems, ...problems]);
  return paths;
}

/** What the toolbar says of the documents on show. */
export function saveStatus({ editor, documents, host }: Workbench): string {
  const { sheet, characterSheet } = editor;
  const sheets = host.folder ? [sheet, characterSheet] : [sheet];
  if (sheets.some(isEdited)) return 'Unsaved changes';
  const changes = sheets.map((each) => documents.changeOf(each));
  if (changes.includes('deleted')) return 'Deleted on disk';
  if (changes.some(Boolean)) return host.folder ? 'Changed on disk' : '';
  return sheet.inFolder && /\.json$/i.test(sheet.path) ? 'Saved' : '';
}
