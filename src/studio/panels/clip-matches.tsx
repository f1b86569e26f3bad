import { type ReactNode, useState } from 'react';
import { useStudio } from '../context.js';
import { Button, CheckField, Menu, named } from '../fields.js';
import { download } from '../files/download.js';
import { fileName } from '../files/studio-file.js';
import { ROLES } from '../work/clip-names.js';
import type { ClipMatch } from '../work/fitting.js';
import { partsOf } from '../work/parts.js';
import { stemOf } from '../work/sheet.js';

/** 0 for a sure match, 1 for a guess, and 2 for none. */
export const doubtOf = ({ name, guess }: ClipMatch): number => (name === undefined ? 2 : Number(guess));

/** For each clip that the controller names, a menu of the model's. */
export function ClipMatches(): ReactNode {
  const { bench, editor } = useStudio();
  const { fitting, sheet, draft } = editor;
  const { matches, imported } = fitting;
  const options = named(fitting.clips.map(({ name }) => name));
  // Those that need a look come first, and keep their places once they have had it.
  const [first] = useState(() => new Map(matches.map((match) => [match.wanted, doubtOf(match)])));
  const rank = (match: ClipMatch): number => first.get(match.wanted) ?? doubtOf(match);
  const parts = bench.host.play && partsOf(fitting, draft.parts);
  const saveClips = (): void =>
    download(`${fileName({ path: stemOf(sheet) })}.clips.json`, `${JSON.stringify(imported)}\n`, 'application/json');
  return (
    <>
      {sheet.cuts !== undefined && <CutsBox key={sheet.path} cuts={sheet.cuts} />}
      {imported.length > 0 && <Button onClick={saveClips}>Download .anim clips</Button>}
      {matches.length === 0 && <p className="studio-quiet">This controller plays no clips.</p>}
      {matches.some(doubtOf) && (
        <p className="studio-quiet">
          Amber is a guess. Red has no match: the idle stands in for it here, and the controller keeps its name.
        </p>
      )}
      {matches.some(({ name, wanted }) => name !== undefined && name !== wanted) && (
        <Button onClick={() => editor.adoptMatches(matches)}>Use the model's names</Button>
      )}
      {matches
        .toSorted((a, b) => rank(b) - rank(a))
        .map((match) => (
          <div key={match.wanted} className="studio-field" data-match={['sure', 'guess', 'none'][doubtOf(match)]}>
            <span title={match.wanted}>{match.wanted}</span>
            <Menu<string | null>
              bare
              label={`Clip for ${match.wanted}`}
              value={match.name ?? null}
              options={[[null, 'No match'], ...options]}
              onChange={(name) => editor.choose(match.wanted, name)}
            />
          </div>
        ))}
      {parts && <h3>Parts in the Arena and the Course</h3>}
      {parts &&
        ROLES.map((role) => (
          <Menu<string | undefined>
            key={role}
            label={`As ${role}`}
            value={parts[role]}
            options={parts[role] === undefined ? [[undefined, '(Borrowed)'], ...options] : options}
            onChange={(name) =>
              name !== undefined &&
              editor.editDraft('Cast part', (old) => ({ parts: new Map(old.parts).set(role, name) }))
            }
          />
        ))}
    </>
  );
}

function CutsBox({ cuts }: { cuts: boolean | 'default' }): ReactNode {
  const { bench, editor } = useStudio();
  // By default, the importer cuts only where a clip is part of a take.
  const isOn = cuts === 'default' ? JSON.stringify(editor.sheet.saved).includes('"range":[') : cuts;
  const [asked, setAsked] = useState<boolean>();
  const ask = (on: boolean): void => {
    setAsked(on);
    void bench.openController(editor.sheet.path, { cuts: on }).then(() => setAsked(undefined));
  };
  return <CheckField label="Cut whole takes as Unity does" value={asked ?? isOn} onChange={ask} />;
}
