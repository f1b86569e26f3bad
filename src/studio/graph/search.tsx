import { type ReactNode, useState } from 'react';
import { clipsOf, isSubMachine, membersOf } from '../../controller/edits/index.js';
import { useStudio } from '../context.js';
import { arrowStep, Button } from '../fields.js';
import type { Editor } from '../work/editor.js';
import { conditionsOf } from './scene.js';

const MOST = 30;

/** The states whose path, tag, clips or conditions hold every word, with those that have it in their name first. Then parameters. */
function search(editor: Editor, query: string): { name: string; where: string; go(): void }[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const fits = (text: string): boolean => words.length > 0 && words.every((word) => text.toLowerCase().includes(word));
  const { layers, parameters = {} } = editor.controller;
  const states = layers.flatMap((holder, layer) =>
    membersOf(holder).flatMap(({ path, member }) => {
      const own = isSubMachine(member)
        ? []
        : [member.tag, ...clipsOf({ version: 1, layers: [{ name: '', states: [member] }] })];
      if (!fits([...path, ...own, ...(member.transitions ?? []).map(conditionsOf)].join(' '))) return [];
      return {
        name: member.name,
        where: [holder.name, ...path.slice(0, -1)].join(' / '),
        go: () => editor.reveal({ layer, path }),
      };
    }),
  );
  const named = Object.keys(parameters)
    .filter(fits)
    .map((name) => ({ name, where: 'Parameter', go: () => editor.select({ kind: 'parameter', name }) }));
  const rank = ({ name }: { name: string }): number =>
    name.toLowerCase() === query.trim().toLowerCase() ? 0 : fits(name) ? 1 : 2;
  return [...states, ...named].sort((a, b) => rank(a) - rank(b));
}

/** A box that finds states and parameters in every layer. */
export function Search(): ReactNode {
  const { editor } = useStudio();
  const [query, setQuery] = useState('');
  const [active, setActive] = useState(0);
  const all = query.trim() ? search(editor, query) : [];
  const found = all.slice(0, MOST);
  const leave = (at: number): void => {
    found[at]?.go();
    document.querySelector<HTMLElement>('.studio-graph')?.focus();
  };
  const onKeyDown = (event: React.KeyboardEvent): void => {
    if (event.key === 'Enter' || event.key === 'Escape') leave(event.key === 'Enter' ? active : -1);
    setActive(Math.max(0, Math.min(found.length - 1, active + (arrowStep(event)?.[1] ?? 0))));
  };
  return (
    <div className="studio-search">
      <input
        type="search"
        aria-label="Search"
        placeholder="Search (Ctrl+F)"
        value={query}
        onKeyDown={onKeyDown}
        onBlur={() => setQuery('')}
        onChange={({ target }) => {
          setQuery(target.value);
          setActive(0);
        }}
      />
      {query.trim() && (
        <div className="studio-menu" role="listbox" aria-label="Found">
          {found.map(({ name, where }, at) => (
            <Button
              key={JSON.stringify([where, name])}
              role="option"
              tabIndex={-1}
              aria-selected={at === active}
              ref={(button) => void (at === active && button?.scrollIntoView({ block: 'nearest' }))}
              onPointerDown={(event) => event.preventDefault()}
              onClick={() => leave(at)}
            >
              {name} <small>{where}</small>
            </Button>
          ))}
          {(all.length === 0 || all.length > MOST) && (
            <small>{all.length === 0 ? 'Nothing has that name.' : `${all.length - MOST} more. Add a word.`}</small>
          )}
        </div>
      )}
    </div>
  );
}
