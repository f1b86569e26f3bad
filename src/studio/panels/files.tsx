import { type ReactNode, useState } from 'react';
import { reordered } from '../../controller/edits/index.js';
import { useStudio } from '../context.js';
import { Button } from '../fields.js';
import { characterText } from '../files/character-file.js';
import { download } from '../files/download.js';
import { fileName, isKind } from '../files/studio-file.js';
import { characterPath } from '../work/saving.js';
import { isEdited } from '../work/sheet.js';

const MOST = 200;

/** A file's name, and under it where the file comes from and what can be done with it. */
function Entry({ path, name, children }: { path: string; name: ReactNode; children?: ReactNode }): ReactNode {
  const { bench, editor } = useStudio();
  const { library } = bench;
  const sheet = editor.sheets.get(path) ?? editor.characters.get(path);
  const [isDropped, isInFolder] = [library.dropped.has(path), !!library.folderFile(path)];
  const isCast = [editor.setup.model, ...editor.setup.clipFiles].includes(path);
  let origin = isInFolder ? 'folder' : sheet && !sheet.inFolder ? 'no file yet' : 'missing';
  if (isDropped) origin = isInFolder ? "dropped, hides the folder's" : 'dropped';
  const effect = isDropped ? 'Forgets the dropped copy' : sheet ? 'Closes it' : 'Takes it out of the character';
  return (
    <div className="studio-file" data-file={path}>
      <div className="studio-row">{name}</div>
      <div className="studio-row">
        <small className={origin === 'missing' ? 'studio-bad' : undefined}>{origin}</small>
        {children}
        {path !== '' && (isDropped || isCast || sheet) && (
          <Button
            aria-label={`Remove ${path}`}
            title={`${effect}. Nothing on disk is deleted.`}
            onClick={() => bench.remove(path)}
          >
            Remove
          </Button>
        )}
      </div>
    </div>
  );
}

function DocumentEntry({ path, isCharacter }: { path: string; isCharacter?: boolean }): ReactNode {
  const { bench, editor } = useStudio();
  const sheet = (isCharacter ? editor.characters : editor.sheets).get(path);
  const isOpen = path === (isCharacter ? editor.characterSheet : editor.sheet).path;
  const isUnsaved = sheet && isEdited(sheet);
  const revert = (): unknown =>
    isCharacter
      ? editor.editSetup('Revert', () => ({ model: undefined, ...editor.characterSheet.saved }))
      : editor.edit('Revert', () => editor.sheet.saved);
  const name = (
    <Button
      className="studio-item"
      title={path}
      aria-pressed={isOpen}
      onClick={() => (isCharacter ? bench.openCharacter(path) : bench.openController(path))}
    >
      <span>{path || (isCharacter ? 'New character' : 'Starter, from clip names')}</span>{' '}
      {isUnsaved && <small>unsaved</small>}
    </Button>
  );
  const saveCharacter = (): void => {
    const to = characterPath(bench) ?? 'new.character.json';
    download(fileName({ path: to }), characterText(editor.setup, to), 'application/json');
  };
  return (
    <Entry {...{ path, name }}>
      {isCharacter && isOpen && !bench.host.folder && <Button onClick={saveCharacter}>Download</Button>}
      {isUnsaved && isOpen && (
        <Button title="Goes back to the file. This can be undone." onClick={revert}>
          Revert
        </Button>
      )}
    </Entry>
  );
}

function ModelEntry({ path }: { path: string }): ReactNode {
  const { bench, editor } = useStudio();
  const { model, clipFiles } = editor.setup;
  const reason = bench.library.leftOut.get(path);
  const isUsed = path === model || clipFiles.includes(path);
  const tick = (on: boolean): unknown =>
    bench.recast('Choose clip files', (cast) => ({
      clipFiles: [...cast.clipFiles.filter((each) => each !== path), ...(on ? [path] : [])],
    }));
  const raise = (): unknown =>
    bench.recast('Reorder clip files', (cast) => {
      const at = cast.clipFiles.indexOf(path);
      return { clipFiles: reordered(cast.clipFiles, at, at - 1) };
    });
  const name = (
    <label className={`studio-check${reason ? ' studio-bad' : ''}`} title={reason ?? path}>
      <input
        key={String(isUsed)}
        type="checkbox"
        disabled={path === model}
        defaultChecked={isUsed}
        onChange={({ target }) => tick(target.checked)}
      />
      <span>{path}</span>
    </label>
  );
  return (
    <Entry {...{ path, name }}>
      {clipFiles.indexOf(path) > 0 && (
        <Button
          aria-label={`Move ${path} up`}
          title="Of two clips with one name, the earlier file's keeps it"
          onClick={raise}
        >
          ↑
        </Button>
      )}
      <Button
        aria-label={`Use ${path} as the model`}
        aria-pressed={path === model}
        onClick={() => bench.recast('Choose model', () => ({ model: path }))}
      >
        Model
      </Button>
    </Entry>
  );
}

/** The controllers, characters, models and clip files at hand, and whatever else was dropped. */
export function Files(): ReactNode {
  const { bench, editor } = useStudio();
  const { library } = bench;
  const { model, clipFiles } = editor.setup;
  const [filter, setFilter] = useState('');
  const paths = [...library.files.keys()];
  const listOf = (kind: Parameters<typeof isKind>[0], first: Iterable<string>): string[] => [
    ...new Set([...first, ...paths.filter((path) => isKind(kind, path))]),
  ];
  const controllers = listOf('controller', editor.sheets.keys()).sort();
  const characters = listOf('characterFile', editor.characters.keys()).sort();
  const models = listOf('character', model === undefined ? clipFiles : [model, ...clipFiles]);
  const listed = new Set([...controllers, ...characters, ...models]);
  const others = [...library.dropped.keys()].filter((path) => !listed.has(path));
  const shown = (all: string[]): string[] =>
    all.filter((path) => path.toLowerCase().includes(filter.toLowerCase())).slice(0, MOST);
  return (
    <>
      {(filter || listed.size + others.length > 20) && (
        <input
          type="search"
          aria-label="Filter the files"
          placeholder={`Filter (up to ${MOST} of each are shown)`}
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      )}
      <h3>Controllers</h3>
      {shown(controllers).map((path) => (
        <DocumentEntry key={path} path={path} />
      ))}
      <h3>Characters</h3>
      {shown(characters).map((path) => (
        <DocumentEntry key={path} path={path} isCharacter />
      ))}
      <h3>Models and clips</h3>
      <p className="studio-quiet">
        {models.length > 0
          ? "A ticked file's clips play on the model."
          : 'There is no GLB, glTF, VRM, FBX or BVH file yet.'}
      </p>
      {shown(models).map((path) => (
        <ModelEntry key={path} path={path} />
      ))}
      {others.length > 0 && <h3>Other dropped files</h3>}
      {shown(others).map((path) => (
        <Entry key={path} path={path} name={<span>{path}</span>} />
      ))}
    </>
  );
}
