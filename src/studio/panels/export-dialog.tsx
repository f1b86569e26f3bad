import { type ReactNode, useState } from 'react';
import { useStudio } from '../context.js';
import { Button, CheckField, Dialog } from '../fields.js';
import { download } from '../files/download.js';
import { snippet } from '../files/snippet.js';
import { fileName } from '../files/studio-file.js';
import type { OpenPaths } from '../work/editor.js';
import { prepareExport } from '../work/exporting.js';
import { characterPath, contentsOf, save } from '../work/saving.js';
import { stemOf } from '../work/sheet.js';

/** Writes all that a game needs: the controller, a GLB with the chosen clips, and the code that runs them. */
export function ExportDialog({ close }: { close(): void }): ReactNode {
  const { bench, editor, player } = useStudio();
  const { sheet, fitting, character } = editor;
  const served = !!bench.host.folder;
  const modelStem = character.name.replace(/\.\w+$/, '');
  const [stem, setStem] = useState(sheet.path ? stemOf(sheet) : modelStem);
  const [extras, setExtras] = useState<readonly string[]>([]);
  const [done, setDone] = useState<string>();
  const used = new Set(fitting.matches.flatMap(({ name }) => name ?? []));
  const unmatched = fitting.matches.filter(({ name }) => name === undefined).map(({ wanted }) => wanted);
  const place = (path: string): string => (served ? path : fileName({ path }));
  const json = place(stem === stemOf(sheet) && /\.json$/i.test(sheet.path) ? sheet.path : `${stem}.controller.json`);
  // Not the model's own name, which would put the export in the place of its source.
  const glb = place(`${stem}.character.glb`);
  const code = snippet(editor.controller, glb, json, player.setup);

  const write = async (shown: OpenPaths): Promise<string[]> => {
    setDone(undefined);
    player.endAudition();
    const leftOut: string[] = [];
    const exported = await prepareExport(bench, glb, extras, (text) => leftOut.push(`${glb}: ${text}`), shown);
    if (served) {
      if ((await save(bench, json, exported, shown)).length === 0) {
        setDone('Nothing was written.');
        return [];
      }
    } else {
      editor.adoptMatches(exported.matches, shown);
      download(json, contentsOf(editor.sheetsOf(shown)[0]), 'application/json');
      download(glb, exported.glb.contents, exported.glb.contents.type);
    }
    setDone(`${json} and ${glb} are ${served ? 'saved' : 'downloaded'}.`);
    return leftOut;
  };
  return (
    <Dialog title="Export for a game" onClose={close}>
      <label className="studio-field">
        <span>Name</span>
        <input type="text" value={stem} onChange={({ target }) => setStem(target.value)} />
      </label>
      <p>
        This writes <b>{json}</b>, with the model's names for its clips, and <b>{glb}</b>, with the visible meshes and
        the {used.size === 1 ? 'clip' : `${used.size} clips`} that it plays.
        {served && characterPath(bench) && ` The character is saved too, in ${characterPath(bench)}.`}
      </p>
      {unmatched.length > 0 && (
        <p className="studio-remark warning">
          The idle is written in place of these, which have no match: {unmatched.join(', ')}.
        </p>
      )}
      {fitting.notes
        .filter((note) => note.startsWith('Layer'))
        .map((note) => (
          <p key={note} className="studio-remark warning">
            {note} Mend the mask, or the game's Animator will refuse it.
          </p>
        ))}
      <details>
        <summary>More clips for the GLB ({extras.length} chosen)</summary>
        <div className="studio-tree">
          {fitting.clips
            .filter(({ name }) => !used.has(name))
            .map(({ name }) => (
              <CheckField
                key={name}
                label={name}
                value={extras.includes(name)}
                onChange={(on) => setExtras(on ? [...extras, name] : extras.filter((each) => each !== name))}
              />
            ))}
        </div>
      </details>
      <pre data-testid="studio-code">{code}</pre>
      {editor.problems.map((problem) => (
        <p key={problem} className="studio-bad">
          {problem}
        </p>
      ))}
      <div className="studio-row end">
        <span role="status">{done}</span>
        <Button
          onClick={() =>
            navigator.clipboard.writeText(code).then(
              () => setDone('The code is copied.'),
              () => setDone('Select the code, and copy it.'),
            )
          }
        >
          Copy the code
        </Button>
        <Button onClick={close}>Close</Button>
        <Button
          className="primary"
          disabled={!character.double || !stem.trim()}
          onClick={() => bench.runOnShown(write)}
        >
          {served ? 'Save both' : 'Download both'}
        </Button>
      </div>
    </Dialog>
  );
}
