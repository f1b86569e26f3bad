import '@xyflow/react/dist/base.css';
import './studio.css';
import './graph/graph.css';
import { createRoot } from 'react-dom/client';
import { Player } from './preview/player.js';
import { StudioWindow } from './window.js';
import type { Workbench } from './work/workbench.js';

/** Shows the editor in an element, and gives the function that takes it away. The work stays on the bench. */
export function mountStudio(element: HTMLElement, bench: Workbench, theme?: 'light' | 'dark'): () => void {
  const player = new Player(bench.editor);
  const root = createRoot(element);
  root.render(<StudioWindow {...{ bench, player, theme }} />);
  return () => {
    root.unmount();
    player.dispose();
  };
}
