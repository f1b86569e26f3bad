import { createContext, useContext, useSyncExternalStore } from 'react';
import type { Player } from './preview/player.js';
import type { Editor } from './work/editor.js';
import type { Workbench } from './work/workbench.js';

/** What every part of the window works on. */
export interface Studio {
  readonly bench: Workbench;
  readonly editor: Editor;
  readonly player: Player;
}

/** Holds the `Studio`. The window draws itself again from the top after each change, so the value never changes. */
export const StudioContext = createContext(undefined as unknown as Studio);

/** The Studio that a component is in. */
export function useStudio(): Studio {
  return useContext(StudioContext);
}

/** A value that is read after every frame. The component is drawn again only when it differs. */
export function useLive<T extends string | number | boolean | undefined>(read: (player: Player) => T): T {
  const { player } = useStudio();
  return useSyncExternalStore(player.watch, () => read(player));
}

/** The type under which a dragged clip carries its name. */
export const CLIP_DRAG = 'application/x-framechart-clip';

/** Makes an element a place where a clip can be dropped. */
export function clipTarget(
  take: (clip: string, event: React.DragEvent) => void,
): Pick<React.DOMAttributes<Element>, 'onDragOver' | 'onDrop'> {
  return {
    onDragOver: (event) => event.dataTransfer.types.includes(CLIP_DRAG) && event.preventDefault(),
    onDrop(event) {
      if (!event.dataTransfer.types.includes(CLIP_DRAG)) return;
      event.preventDefault();
      event.stopPropagation();
      take(event.dataTransfer.getData(CLIP_DRAG), event);
    },
  };
}
