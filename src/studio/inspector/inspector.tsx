import type { ReactNode } from 'react';
import { isSame, sourceOf } from '../../controller/edits/index.js';
import { useStudio } from '../context.js';
import { Button } from '../fields.js';
import { addMember, listFrom } from '../graph/actions.js';
import { BOX_NAMES } from '../graph/scene.js';
import type { Editor } from '../work/editor.js';
import type { Remark } from '../work/findings.js';
import { LayerInspector } from './layer.js';
import { ParameterInspector } from './parameter.js';
import { StatesInspector } from './states.js';
import { TransitionInspector, TransitionList } from './transitions.js';

const ABOUT = {
  entry:
    'The first of these that holds decides where this machine starts. If none does, it starts in its default state.',
  anyState: 'These are tried first, whichever state of the layer is playing.',
  exit: "A transition that leads here goes on by the sub-machine's own transitions, or at the top, back to Entry.",
  parent: 'This stands for all that is outside the sub-machine. Drag a state onto it to move the state out.',
};

function concerns(
  { state, transition, parameter }: Remark,
  { controller, place: { layer, path, selection } }: Editor,
): boolean {
  if (selection?.kind === 'parameter') return parameter === selection.name;
  if (selection?.kind === 'transition') return isSame(transition, selection.at);
  const at = state ?? transition;
  if (at?.layer !== sourceOf(controller, layer)) return false;
  if (selection?.kind === 'box')
    return transition?.list === selection.box && (selection.box === 'anyState' || isSame(at.path, path));
  return selection?.kind === 'states' && selection.names.length === 1 && isSame(at.path, [...path, selection.names[0]]);
}

/** The settings of whatever is selected, under what the checker says of it. */
export function Inspector(): ReactNode {
  const { editor, player } = useStudio();
  const { selection } = editor.place;
  const from = selection?.kind === 'box' && listFrom(editor, { kind: selection.box, name: '' });
  const remarks = new Map(
    player.remarks.filter((remark) => concerns(remark, editor)).map(({ text, severity }) => [text, severity]),
  );
  return (
    <section className="studio-inspector" aria-label="Inspector">
      {[...remarks].map(([text, severity]) => (
        <p key={text} className={`studio-remark ${severity}`}>
          {text}
        </p>
      ))}
      {!selection && <LayerInspector />}
      {selection?.kind === 'states' && <StatesInspector names={selection.names} inside={selection.children ?? []} />}
      {selection?.kind === 'transition' && <TransitionInspector at={selection.at} />}
      {selection?.kind === 'parameter' && <ParameterInspector name={selection.name} />}
      {selection?.kind === 'box' && (
        <>
          <h2>{BOX_NAMES[selection.box]}</h2>
          <p className="studio-quiet">{ABOUT[selection.box]}</p>
        </>
      )}
      {from && <TransitionList from={from} />}
      {selection?.kind === 'clip' && (
        <section>
          <h2>{selection.name}</h2>
          <p className="studio-quiet">
            Drag it onto the graph to make a state, or onto a blend tree to add it there. A state's timeline can cut it
            and give it events.
          </p>
          <Button onClick={() => addMember(editor, { clip: selection.name })}>Make a state of it</Button>
        </section>
      )}
    </section>
  );
}
