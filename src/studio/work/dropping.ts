// Taking in dropped files. One that cannot be opened never takes the place of a good one of its name.
import { copyIfFew } from '../files/dropped-files.js';
import { faultOf } from '../files/file-faults.js';
import type { Progress } from '../files/load-controller.js';
import { holdsMesh } from '../files/load-model.js';
import { fileName, isJson, isKind, ofKind, type StudioFile } from '../files/studio-file.js';
import type { Documents } from './documents.js';
import type { Editor } from './editor.js';
import { areTooMany, type Library } from './library.js';
import { hasWork } from './sheet.js';
import { unusedFiles } from './unused-files.js';

const STAYS = 'The earlier file of that name stays.';

/** What a drop works on. */
interface DropTarget {
  readonly editor: Editor;
  readonly library: Library;
  readonly documents: Documents;
  readonly progress: Progress;
  confirm(question: string, yes: string): Promise<boolean>;
}

/** The controller that a drop is about. An override controller comes with its base, and is the one meant. */
function mainOf(files: readonly StudioFile[]): StudioFile | undefined {
  return [/\.overrideController$/i, /\.controller$/i, /controller\.json$/i, /\.json$/i]
    .map((pattern) => ofKind('controller', files).find(({ path }) => pattern.test(path)))
    .find(Boolean);
}

/** The files that are not to be taken, each with its message. */
async function refusals(bench: DropTarget, files: readonly StudioFile[]): Promise<Map<StudioFile, string>> {
  const { library, editor } = bench;
  const known = library.files;
  const paths = new Set([...known.keys(), ...files.map(({ path }) => path)]);
  const sideFiles = ofKind('side', new Map([...known, ...files.map((file) => [file.path, file] as const)]).values());
  const isProject = areTooMany(ofKind('character', files));
  const refused = new Map<StudioFile, string>();
  const main = mainOf(files);
  for (const file of files) {
    const { path } = file;
    const replaces = known.has(path);
    // The importer may have a use for an FBX file that cannot be shown.
    if (!replaces && isKind('character', path) && (isProject || paths.has(`${path}.meta`))) continue;
    if (isKind('character', path)) bench.progress(`Reading ${fileName(file)}`);
    const fault = await faultOf(file, sideFiles, {
      earlier: file === main ? undefined : known.get(path),
      mesh: replaces && path === editor.setup.model,
      picture: replaces && isKind('side', path) && !/\.bin$/i.test(path),
    });
    const sheet = editor.sheets.get(path) ?? editor.characters.get(path);
    if (fault) {
      const verb = file === main || (await holdsMesh(file)) ? 'opened' : 'used';
      refused.set(file, `${fileName(file)} was not ${verb}: ${fault}${replaces ? ` ${STAYS}` : ''}`);
    } else if (sheet && isJson(path) && hasWork(sheet)) {
      const question = `${path} is open, with unsaved work or steps to redo. The dropped file would replace it.`;
      if (!(await bench.confirm(question, 'Replace it')))
        refused.set(file, `${fileName(file)} was not opened: you kept your own.`);
    }
  }
  return refused;
}

/** Takes whatever can be used of a drop, and names each of the rest. */
export async function takeDrop(bench: DropTarget, all: readonly StudioFile[]): Promise<string[]> {
  const { library, editor, documents } = bench;
  const kinds = ['character', 'characterFile', 'controller', 'unity', 'side'] as const;
  const usable = all.filter(({ path }) => kinds.some((kind) => isKind(kind, path)));
  await copyIfFew(usable);
  const refused = await refusals(bench, usable);
  const files = usable.filter((file) => !refused.has(file));
  const before = new Map(library.dropped);
  const takeBack = ({ path }: StudioFile): void => library.setDropped(path, before.get(path));
  for (const file of files) library.setDropped(file.path, file);

  const [characterFile] = library.characterFiles(files);
  const problems = characterFile ? await documents.openCharacter(characterFile) : [];
  const cast = await library.castWith(characterFile ? [] : ofKind('character', files), true);
  const { inUse } = library;
  let loading = await library.load({ ...editor.setup, ...cast });
  const { failure } = library;
  const isNew = cast.model !== editor.setup.model;
  if (failure && isNew && library.dropped.has(`${cast.model}.meta`)) {
    library.leftOut.set(cast.model as string, failure.replace(/^.*? was not opened: /, ''));
    loading = [];
  } else if (failure && loading.length > 0 && !characterFile) {
    for (const file of files) {
      if (file.path !== cast.model && !(isKind('side', file.path) && !isNew)) continue;
      takeBack(file);
      refused.set(
        file,
        file.path === cast.model ? failure : `${fileName(file)} was not used: the model does not open with it.`,
      );
    }
  }
  for (const file of isNew ? [] : files.filter(({ path }) => inUse.includes(path) && library.leftOut.has(path))) {
    takeBack(file);
    refused.set(file, `${fileName(file)} was not used: ${library.leftOut.get(file.path)} ${STAYS}`);
    loading = [];
  }
  editor.changeSetup('Drop files', failure ? { clipFiles: cast.clipFiles } : cast);
  problems.push(...loading, ...(await library.load()));

  const main = mainOf(files);
  const failed = await (main ? documents.openController(main, { discard: isJson(main.path) }) : documents.follow());
  if (main && failed.length > 0) takeBack(main);
  await library.settleHidden();
  const rest = all.filter((file) => !refused.has(file) && file !== main && file !== characterFile);
  return [...refused.values(), ...problems, ...failed, ...unusedFiles(rest, library, editor)];
}
