import { ReactFlowProvider } from '@xyflow/react';
import { type ReactNode, useEffect, useMemo, useState, useSyncExternalStore } from 'react';
import { type Studio, StudioContext } from './context.js';
import { Button, each } from './fields.js';
import { droppedFiles } from './files/dropped-files.js';
import { addMember, layOut } from './graph/actions.js';
import { GraphView } from './graph/graph-view.js';
import { Inspector } from './inspector/inspector.js';
import { ClipShelf } from './panels/clip-shelf.js';
import { ChangedFiles, QuestionDialog } from './panels/question.js';
import { Sidebar } from './panels/sidebar.js';
import { Timeline } from './panels/timeline.js';
import { Toolbar } from './panels/toolbar.js';
import type { Player } from './preview/player.js';
import { Preview } from './preview/preview.js';
import { useTheme } from './theme.js';
import type { Workbench } from './work/workbench.js';

/** Takes files that are dropped anywhere, since one that misses its target would make the browser leave the page. */
function useFileDrops(bench: Workbench): boolean {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      const handle = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        setOver(type === 'dragover');
        if (type === 'drop') void bench.drop(droppedFiles(event.dataTransfer));
      };
      addEventListener(type, handle, { signal: listening.signal });
    }
    return () => listening.abort();
  }, [bench]);
  return isOver;
}

/** The whole editor. Until the user chooses a theme, it has `theme` or else the system's. */
export function StudioWindow({
  bench,
  player,
  theme,
}: {
  bench: Workbench;
  player: Player;
  theme?: 'light' | 'dark';
}): ReactNode {
  const { editor, busy } = bench;
  useSyncExternalStore(editor.subscribe, () => editor.revision);
  const [isDark, flipTheme] = useTheme(theme);
  const studio = useMemo(
    (): Studio => ({
      bench,
      editor,
      player,
    }),
    [bench, editor, player],
  );
  const isOver = useFileDrops(bench);
  const { layer, path } = editor.place;
  const trail = [editor.controller.layers[layer]?.name ?? 'No layer', ...path];

  return (
    <StudioContext value={studio}>
      <div className={`studio ${isDark ? 'dark' : 'light'}${isOver ? ' dragging' : ''}`}>
        <Toolbar isDark={isDark} flipTheme={flipTheme} />
        <Sidebar />
        <div className="studio-middle">
          <nav className="studio-row studio-trail" aria-label="Where the graph is">
            {each(trail, (name, depth) => (
              <Button
                key={depth}
                className="crumb"
                title={name}
                onClick={() => editor.go({ path: path.slice(0, depth) })}
              >
                {name}
              </Button>
            ))}
            <span />
            <Button label="Add a state" onClick={() => addMember(editor, 'state')}>
              + State
            </Button>
            <Button label="Add a blend tree" onClick={() => addMember(editor, 'blend')}>
              + Blend tree
            </Button>
            <Button label="Add a sub-machine" onClick={() => addMember(editor, 'machine')}>
              + Sub-machine
            </Button>
            <Button title="Arrange this machine's states (L)" onClick={() => layOut(editor)}>
              Lay out
            </Button>
          </nav>
          <ReactFlowProvider>
            <GraphView />
          </ReactFlowProvider>
          <div className="studio-notices">
            <p className="studio-busy" role="status" hidden={!busy}>
              {busy && <span key={busy.doing}>{busy.doing}…</span>}
              <progress value={busy?.fraction} />
            </p>
            <ChangedFiles />
            {player.failure && (
              <div className="studio-alert" role="alert">
                <p>{player.failure}</p>
              </div>
            )}
            <div className="studio-alert" hidden={editor.problems.length === 0}>
              <div role="alert" data-testid="studio-problem">
                {editor.problems.map((problem) => (
                  <p key={problem}>{problem}</p>
                ))}
              </div>
              <Button onClick={() => editor.report([])}>Dismiss</Button>
            </div>
          </div>
          <div className="studio-dock">
            <ClipShelf />
            <Timeline />
          </div>
        </div>
        <div className="studio-right">
          <Preview isDark={isDark} />
          <Inspector />
        </div>
        <QuestionDialog />
      </div>
    </StudioContext>
  );
}
