import { type ReactNode, useState } from 'react';
import { useStudio } from '../context.js';
import { Button } from '../fields.js';
import { ofKind } from '../files/studio-file.js';
import { isEdited } from '../work/sheet.js';

const MOST = 200;

/** The controllers, models and clip files at hand. */
export function Files(): ReactNode {
  const { bench, editor } = useStudio();
  const { library } = bench;
  const { model, clipFiles } = library.cast;
  const [filter, setFilter] = useState('');
  const files = [...library.files.values()];
  const controllers = [...new Set([...ofKind('controller', files).map(({ path }) => path), ...editor.sheets.keys()])];
  const characters = ofKind('character', files).map(({ path }) => path);
  const shown = (paths: string[]): string[] =>
    paths.filter((path) => path.toLowerCase().includes(filter.toLowerCase())).slice(0, MOST);
  const tick = (path: string, on: boolean): unknown =>
    bench.recast({ clipFiles: on ? [...clipFiles, path] : clipFiles.filter((each) => each !== path) });
  return (
    <>
      {controllers.length + characters.length > 20 && (
        <input
          type="search"
          aria-label="Filter the files"
          placeholder={`Filter (up to ${MOST} of each are shown)`}
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      )}
      <h3>Controllers</h3>
      {shown(controllers).map((path) => {
        const sheet = editor.sheets.get(path);
        const isUnsaved = sheet && isEdited(sheet);
        return (
          <div key={path} className="studio-row">
            <Button
              className="studio-item"
              title={path}
              aria-pressed={path === editor.sheet.path}
              onClick={() => bench.openController(path)}
            >
              <span>{path || 'Starter, from clip names'}</span> {isUnsaved && <small>unsaved</small>}
            </Button>
            {isUnsaved && path === editor.sheet.path && (
              <Button
                title="Goes back to the file. This can be undone."
                onClick={() => editor.edit('Revert', () => sheet.saved)}
              >
                Revert
              </Button>
            )}
          </div>
        );
      })}
      <h3>Models and clips</h3>
      <p className="studio-quiet">
        {characters.length > 0
          ? "A ticked file's clips play on the model."
          : 'There is no GLB, glTF, VRM, FBX or BVH file yet.'}
      </p>
      {shown(characters).map((path) => (
        <div key={path} className="studio-row">
          <label
            className={`studio-check${library.leftOut.has(path) ? ' studio-bad' : ''}`}
            title={library.leftOut.get(path) ?? path}
          >
            <input
              key={String(path === model || clipFiles.includes(path))}
              type="checkbox"
              disabled={path === model}
              defaultChecked={path === model || clipFiles.includes(path)}
              onChange={({ target }) => tick(path, target.checked)}
            />
            <span>{path}</span>
          </label>
          <Button
            aria-label={`Use ${path} as the model`}
            aria-pressed={path === model}
            onClick={() => bench.recast({ model: path })}
          >
            Model
          </Button>
        </div>
      ))}
    </>
  );
}
