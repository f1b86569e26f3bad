import { type ReactNode, useState } from 'react';
import { motionAt } from '../../controller/edits/index.js';
import { CLIP_DRAG, useStudio } from '../context.js';
import { arrowStep, Button } from '../fields.js';
import { addMember, giveClip, selectedNames } from '../graph/actions.js';

/** The character's clips, to drag onto the graph. */
export function ClipShelf(): ReactNode {
  const { editor } = useStudio();
  const { selection, layer, path } = editor.place;
  const [filter, setFilter] = useState('');
  const { clips } = editor.fitting;
  const shown = clips.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
  const onKeyDown = (event: React.KeyboardEvent, clip: string): void => {
    const step = arrowStep(event)?.[1];
    if (!step && event.key !== 'Enter') return;
    event.preventDefault();
    const { previousElementSibling: above, nextElementSibling: below } = event.currentTarget;
    const names = selectedNames(editor);
    const at = {
      layer,
      path: [...path, names[0]],
      children: (selection?.kind === 'states' && selection.children) || [],
    };
    if (step) ((step > 0 ? below : above) as HTMLElement | null)?.focus();
    else if (event.shiftKey && names.length === 1 && motionAt(editor.controller, at)) giveClip(editor, at, clip);
    else addMember(editor, { clip });
  };
  return (
    <section className="studio-shelf" aria-label="Clips to drag">
      <input
        type="search"
        aria-label="Filter the clips"
        placeholder={`Filter ${clips.length} clips`}
        value={filter}
        onChange={({ target }) => setFilter(target.value)}
      />
      <div>
        {shown.map(({ name, duration }, index) => (
          <Button
            key={name}
            className="studio-item"
            draggable
            tabIndex={index === 0 ? 0 : -1}
            data-clip={name}
            title={`${name}. Drag it onto the graph, or press Enter.`}
            aria-pressed={selection?.kind === 'clip' && selection.name === name}
            onDragStart={({ dataTransfer }) => dataTransfer.setData(CLIP_DRAG, name)}
            onClick={() => editor.select({ kind: 'clip', name })}
            onDoubleClick={() => addMember(editor, { clip: name })}
            onKeyDown={(event) => onKeyDown(event, name)}
          >
            <span>{name}</span> <small>{duration.toFixed(1)} s</small>
          </Button>
        ))}
        {clips.length === 0 && <p className="studio-quiet">No clips yet. Drop a character and its animations here.</p>}
      </div>
    </section>
  );
}
