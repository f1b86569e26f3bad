import { type ReactNode, useEffect, useState } from 'react';
import { useStudio } from '../context.js';
import { Button, Dialog } from '../fields.js';
import { download } from '../files/download.js';
import { fileName } from '../files/studio-file.js';
import { Search } from '../graph/search.js';
import { characterPath, contentsOf, save as saveAll, saveStatus } from '../work/saving.js';
import { stemOf } from '../work/sheet.js';
import { ExportDialog } from './export-dialog.js';

/** The bar of what applies to the whole controller, and the keys for it. */
export function Toolbar({ isDark, flipTheme }: { isDark: boolean; flipTheme(): void }): ReactNode {
  const { bench, editor } = useStudio();
  const { sheet } = editor;
  const [toUndo, toRedo] = [editor.nextStep('undo'), editor.nextStep('redo')];
  const [dialog, setDialog] = useState<'name' | 'export'>();
  const close = (): void => setDialog(undefined);
  const hasFile = sheet.inFolder && /\.json$/i.test(sheet.path);
  const ownName = /\.json$/i.test(sheet.path) ? sheet.path : `${stemOf(sheet)}.controller.json`;
  const proposed = sheet.path === '' && editor.setup.model ? bench.freePath('.controller.json') : ownName;
  const saveAs = (path: string): unknown =>
    bench.runOnShown((shown) => saveAll(bench, path, undefined, shown).then(() => []));
  const save = (): unknown => {
    if (!bench.host.folder) return download(fileName({ path: proposed }), contentsOf(editor.sheet), 'application/json');
    return hasFile ? saveAs(sheet.path) : setDialog('name');
  };

  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const target = event.target as HTMLElement;
      const key = event.key.toLowerCase();
      if (target.closest('dialog')) return;
      if (key === 'escape' && !target.closest('.studio-graph'))
        document.querySelector<HTMLElement>('.studio-graph')?.focus();
      // While there is typing to take back, undo is the field's own.
      if (!(event.ctrlKey || event.metaKey) || (/^[zy]$/.test(key) && target.matches('[data-typing], [type=search]')))
        return;
      if (key === 'z' || key === 'y') editor.step(key === 'z' && !event.shiftKey ? 'undo' : 'redo');
      else if (key === 'f') document.querySelector<HTMLElement>('.studio-search input')?.focus();
      else if (key === 's') {
        // Leaving a field enters what was typed in it.
        target.blur();
        target.focus();
        save();
      } else return;
      event.preventDefault();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  });

  const onSubmit = (event: React.FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const name = String(new FormData(event.currentTarget).get('name')).trim();
    close();
    saveAs(/\.json$/i.test(name) ? name : `${name.replace(/\.controller$/i, '')}.controller.json`);
  };
  return (
    <header className="studio-toolbar">
      {bench.folder && (
        <b className="studio-brand">
          framechart Studio <small>{bench.folder.name}</small>
        </b>
      )}
      <Button title="Start an empty controller" onClick={() => bench.newController()}>
        New
      </Button>
      <Button title={`Undo ${toUndo?.label ?? ''} (Ctrl+Z)`} disabled={!toUndo} onClick={() => editor.step('undo')}>
        Undo
      </Button>
      <Button
        title={`Redo ${toRedo?.label ?? ''} (Ctrl+Shift+Z)`}
        disabled={!toRedo}
        onClick={() => editor.step('redo')}
      >
        Redo
      </Button>
      <Search />
      <span className="studio-quiet studio-saved" data-testid="studio-saved">
        {saveStatus(bench)}
      </span>
      <Button onClick={flipTheme}>{isDark ? 'Light' : 'Dark'}</Button>
      <Button onClick={() => setDialog('export')}>Export…</Button>
      {hasFile && <Button onClick={() => setDialog('name')}>Save as…</Button>}
      <Button className={bench.host.folder ? 'primary' : ''} title="Ctrl+S" onClick={save}>
        Save
      </Button>
      {dialog === 'export' && <ExportDialog close={close} />}
      {dialog === 'name' && (
        <Dialog title="Save the controller" onClose={close}>
          <form onSubmit={onSubmit}>
            <label className="studio-field">
              <span>File name</span>
              <input
                type="text"
                name="name"
                required
                defaultValue={proposed}
                onFocus={({ target }) => target.select()}
              />
            </label>
            {characterPath(bench) && (
              <p className="studio-quiet">The character is saved with it, in {characterPath(bench)}.</p>
            )}
            <div className="studio-row end">
              <Button onClick={close}>Cancel</Button>
              <button type="submit" className="primary">
                Save
              </button>
            </div>
          </form>
        </Dialog>
      )}
    </header>
  );
}
