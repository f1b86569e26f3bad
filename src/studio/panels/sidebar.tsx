import { type ReactNode, useMemo, useRef, useState } from 'react';
import { patched } from '../../controller/edits/index.js';
import { useStudio } from '../context.js';
import { arrowStep, Button } from '../fields.js';
import { download } from '../files/download.js';
import { chosenFiles } from '../files/dropped-files.js';
import { fileName } from '../files/studio-file.js';
import { withMatches } from '../work/fitting.js';
import { partsOf } from '../work/parts.js';
import { stemOf, textOf } from '../work/sheet.js';
import { BoneMap } from './bone-map.js';
import { ClipMatches, doubtOf } from './clip-matches.js';
import { Controls } from './controls.js';
import { Files } from './files.js';
import { Meshes } from './meshes.js';
import { Warnings, warningsOf } from './warnings.js';

const TABS = ['Controls', 'Files', 'Clips', 'Bones', 'Meshes', 'Warnings'] as const;

/** The column of files, tabs and, in the demo, its own actions. */
export function Sidebar(): ReactNode {
  const studio = useStudio();
  const { bench, editor, player } = studio;
  const { character, sheet, fitting } = editor;
  const [tab, setTab] = useState<(typeof TABS)[number]>('Controls');
  const picker = useRef<HTMLInputElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: these are what `warningsOf` reads through `studio`.
  const groups = useMemo(
    () => warningsOf(studio),
    [studio, fitting, player.remarks, player.warnings, player.warnings.length, sheet.warnings],
  );
  const counts: Record<string, number> = {
    Clips: fitting.matches.filter((match) => doubtOf(match) && !match.chosen).length,
    Warnings: groups.length,
  };
  const onKeyDown = (event: React.KeyboardEvent): void => {
    const step = arrowStep(event)?.[0];
    if (!step) return;
    const next = (TABS.indexOf(tab) + step + TABS.length) % TABS.length;
    setTab(TABS[next]);
    (event.currentTarget.children[next] as HTMLElement).focus();
  };
  const downloadFitted = (): void => {
    const layers = editor.controller.layers.map((layer, at) =>
      patched(layer, {
        mask: fitting.controller.layers[at].mask,
        maskExclude: fitting.controller.layers[at].maskExclude,
      }),
    );
    const text = textOf(withMatches({ ...editor.controller, layers }, fitting.matches));
    download(`${fileName({ path: stemOf(sheet) })}.controller.json`, text, 'application/json');
  };
  const play = (view: 'arena' | 'course'): void =>
    bench.host.play?.({ ...character, clips: fitting.clips }, partsOf(fitting, editor.draft.parts), view);
  return (
    <aside className="studio-side">
      <div className="studio-files">
        <div className="studio-row">
          <small>Model</small>
          <b data-testid="studio-model" title={character.name}>
            {character.name}
          </b>
          {bench.host.sample && !character.builtIn && (
            <Button title="Go back to the built-in knight and its starter" onClick={() => bench.reset()}>
              Reset
            </Button>
          )}
        </div>
        <div className="studio-row">
          <small>Controller</small>
          <b data-testid="studio-controller" title={sheet.path}>
            {fileName(sheet) || 'Starter, from clip names'}
          </b>
        </div>
        <div className="studio-row">
          <Button
            title="Or drop files or a folder anywhere. Nothing is uploaded."
            onClick={() => picker.current?.click()}
          >
            Choose files
          </Button>
          {sheet.path !== '' && (
            <Button
              title="Show the controller that is proposed from the model's clip names"
              onClick={() => bench.openController('')}
            >
              Use starter
            </Button>
          )}
          <input
            ref={picker}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              if (target.files?.length) void bench.drop(chosenFiles(target.files));
              target.value = '';
            }}
          />
        </div>
      </div>
      <div role="tablist" className="studio-tabs" onKeyDown={onKeyDown}>
        {TABS.map((name) => (
          <Button
            key={name}
            role="tab"
            aria-selected={name === tab}
            tabIndex={name === tab ? 0 : -1}
            onClick={() => setTab(name)}
          >
            {name}
            {counts[name] > 0 && <span className="studio-count">{counts[name]}</span>}
          </Button>
        ))}
      </div>
      <div role="tabpanel" aria-label={tab} className="studio-page">
        {tab === 'Controls' && <Controls />}
        {tab === 'Files' && <Files />}
        {tab === 'Clips' && <ClipMatches key={sheet.path} />}
        {tab === 'Bones' && <BoneMap key={editor.setup.model} />}
        {tab === 'Meshes' && <Meshes />}
        {tab === 'Warnings' && <Warnings groups={groups} />}
      </div>
      {bench.host.play && (
        <div className="studio-row studio-actions">
          <Button title="The controller, with the model's own names for its clips" onClick={downloadFitted}>
            Download JSON
          </Button>
          <Button className="primary" onClick={() => play('arena')}>
            Play in the Arena
          </Button>
          <Button onClick={() => play('course')}>Run the Course</Button>
        </div>
      )}
    </aside>
  );
}
