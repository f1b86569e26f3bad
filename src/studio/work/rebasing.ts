// A redo step holds a whole document. When something else changes the document, the step must take that change too.
import { type Controller, parseController } from 'framechart/three';
import { isSame, merged } from '../../controller/edits/index.js';
import type { Setup } from '../files/character-file.js';
import type { Draft } from './sheet.js';

/** `mine` with the changes from `base` to `theirs`. It `clashes` if it takes some of them back. */
export type Rebase<T> = (base: T, theirs: T, mine: T) => { document: T; clashes: boolean };

/** `merged`, unless that is no valid controller. */
export function validMerge(base: Controller, theirs: Controller, mine: Controller): Controller | undefined {
  try {
    return parseController(merged(base, theirs, mine));
  } catch {
    return undefined;
  }
}

/** A controller with its layers and states by name, so that their order does not count. */
function unordered(controller: Controller): unknown {
  const byName = (key: string, value: { name: string }[]): unknown =>
    /^(?:layers|states)$/.test(key) && Array.isArray(value)
      ? Object.fromEntries(value.map((each) => [each.name, each]))
      : value;
  return JSON.parse(JSON.stringify(controller, byName));
}

/** For a controller. A step that does not fit the change stays as it was. */
export const rebaseDraft: Rebase<Draft> = ({ controller: base }, { controller: theirs }, mine) => {
  const controller = validMerge(base, theirs, mine.controller);
  if (!controller) return { document: mine, clashes: true };
  const clashes = !isSame(unordered(controller), unordered(merged(base, controller, theirs)));
  return { document: { ...mine, controller }, clashes };
};

/** For a character. */
export const rebaseSetup: Rebase<Setup> = (base, theirs, mine) => {
  let clashes = false;
  const value = <T>(old: T, next: T, own: T): T => {
    if (isSame(old, own)) return next;
    clashes ||= !isSame(old, next) && !isSame(next, own);
    return own;
  };
  type Names = readonly string[];
  const names = (old: Names = [], next: Names = [], own: Names = []): Names =>
    isSame(old, own)
      ? next
      : [...new Set([...own, ...next])].filter(
          (name) => !old.includes(name) || (own.includes(name) && next.includes(name)),
        );
  const byKey = <T>(
    maps: ReadonlyMap<string, T>[],
    merge: (old?: T, next?: T, own?: T) => T | undefined,
  ): Map<string, T> =>
    new Map(
      [...new Set(maps.flatMap((map) => [...map.keys()]))].flatMap((key) => {
        const result = merge(...maps.map((map) => map.get(key)));
        return result === undefined ? [] : [[key, result] as const];
      }),
    );
  const model = value(base.model, theirs.model, mine.model);
  const document: Setup = {
    model,
    clipFiles: names(base.clipFiles, theirs.clipFiles, mine.clipFiles).filter((path) => path !== model),
    bones: byKey([base.bones, theirs.bones, mine.bones], (...rigs) =>
      Object.fromEntries(
        byKey(
          rigs.map((rig) => new Map(Object.entries(rig ?? {}))),
          value,
        ),
      ),
    ),
    choices: byKey([base.choices, theirs.choices, mine.choices], value),
    hiddenMeshes: byKey([base.hiddenMeshes, theirs.hiddenMeshes, mine.hiddenMeshes], names),
  };
  return { document, clashes };
};
