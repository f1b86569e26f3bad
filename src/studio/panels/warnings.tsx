import { type ReactNode, useState } from 'react';
import type { Studio } from '../context.js';
import { useStudio } from '../context.js';
import { Button, each } from '../fields.js';
import { grouped, type MessageGroup, type Remark } from '../work/findings.js';

type Warning = Pick<Remark, 'message'> & Partial<Remark>;

/** A group is folded away unless it has only this few messages, and each is this short. */
const FEW = 3;
const SHORT = 320;

/** What the checker, the Animator, the loader and the importer have said, in groups. */
export function warningsOf({ bench, editor, player }: Studio): MessageGroup<Warning>[] {
  const leftOut = [...bench.library.leftOut].map(([path, reason]) => `${path}: it gives no clips, since ${reason}`);
  const notes = [
    ...player.warnings,
    ...(player.failure ? [player.failure] : []),
    ...leftOut,
    ...editor.character.notes,
    ...editor.fitting.notes,
    ...editor.sheet.warnings,
  ];
  return grouped<Warning>([
    ...player.remarks.filter(({ severity }) => severity !== 'info'),
    ...[...new Set(notes)].map((message) => ({ message })),
  ]);
}

function Line({ message, state, transition, parameter }: Warning): ReactNode {
  const { editor } = useStudio();
  const [isWhole, setWhole] = useState(false);
  const go = (): void => {
    if (parameter !== undefined) editor.select({ kind: 'parameter', name: parameter });
    else if (state) editor.reveal(state);
    else if (transition)
      editor.go({
        layer: transition.layer,
        path: transition.path.slice(0, transition.list === 'entry' ? undefined : -1),
        selection: { kind: 'transition', at: transition },
      });
  };
  const isCut = message.length > SHORT && !isWhole;
  return (
    <li>
      {isCut ? `${message.slice(0, SHORT / 2)}… ` : message}{' '}
      {isCut && <Button onClick={() => setWhole(true)}>More</Button>}
      {(state ?? transition ?? parameter) !== undefined && <Button onClick={go}>Show</Button>}
    </li>
  );
}

function Group({ title, items }: MessageGroup<Warning>): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const lines = (): ReactNode => each(items, (item, index) => <Line key={index} {...item} />);
  if (items.length <= FEW && items.every(({ message }) => message.length <= SHORT)) return lines();
  return (
    <li>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          {title} <span className="studio-count">{items.length}</span>
        </summary>
        {isOpen && <ul>{lines()}</ul>}
      </details>
    </li>
  );
}

/** The Warnings tab. */
export function Warnings({ groups }: { groups: readonly MessageGroup<Warning>[] }): ReactNode {
  if (groups.length === 0)
    return <p className="studio-quiet">The checker finds nothing, and nothing was left out or changed.</p>;
  return (
    <ul className="studio-warnings">
      {groups.map((group) => (
        <Group key={group.title} {...group} />
      ))}
    </ul>
  );
}
