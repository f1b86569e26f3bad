// How docs/api.md is written:
// - A `##` heading is an entry point.
// - In a table headed "Export", the first cell of a row names exports of that entry point.
// - In a table headed "Member of `A` and `B`", it names members that each of those has.
// - A class's members, and a type's options, are in such a table or else in its own row.
//   A row of options may name other types of options, and then has theirs.
import { beforeAll, describe, expect, test } from 'vitest';
import { allExports, type Export } from './exports.js';
import { type Page, parsePage, readPage } from './pages.js';

interface Row {
  entry: string;
  /** The exports that its table is about, if it is a table of members. */
  holders?: string[];
  /** The names in its first cell, and those in all of it. */
  names: string[];
  mentions: string[];
}

/** The name that each piece of inline code starts with, as `add` in `add(owner)`. */
function namesIn(text: string): string[] {
  return (text.match(/`[^`]+`/g) ?? []).flatMap((code) => /^`(?:new )?(\w+)/.exec(code)?.[1] ?? []);
}

function rowsOf({ prose }: Page): Row[] {
  const rows: Row[] = [];
  let entry = '';
  let heading: string | undefined;
  for (const line of prose) {
    if (line.startsWith('## ')) entry = line.slice(3);
    const cell = line.startsWith('|') ? line.split('|')[1].trim() : undefined;
    if (cell === undefined || heading === undefined) heading = cell;
    else if (/^(Export$|Member of )/.test(heading)) {
      const holders = heading === 'Export' ? undefined : namesIn(heading);
      rows.push({ entry, holders, names: namesIn(cell), mentions: namesIn(line) });
    }
  }
  return rows;
}

/** Each way in which a page and the source disagree, as a sentence. */
function faultsOf(page: Page, exports: Export[]): string[] {
  const rows = rowsOf(page);
  const find = (entry: string, name: string) => exports.find((each) => each.entry === entry && each.name === name);
  const ownRows = ({ entry, name }: Export) =>
    rows.filter((row) => row.entry === entry && !row.holders && row.names.includes(name));
  const isOptions = ({ name }: Export) => name.endsWith('Options');
  const membersOnPage = (holder: Export) => {
    const mentions = ownRows(holder).flatMap((row) => row.mentions);
    const included = exports.filter(
      (each) => isOptions(each) && each.name !== holder.name && mentions.includes(each.name),
    );
    const tables = rows.filter((row) => row.entry === holder.entry && row.holders?.includes(holder.name));
    return [
      ...mentions,
      ...tables.flatMap((row) => row.names),
      ...(isOptions(holder) ? included.flatMap((each) => each.members) : []),
    ];
  };

  const missing = exports.flatMap((each) => {
    if (ownRows(each).length === 0) return `${each.entry}: ${each.name} is missing.`;
    if (!each.isClass && !isOptions(each)) return [];
    const listed = exports.filter(({ origin }) => origin === each.origin).flatMap(membersOnPage);
    return each.members
      .filter((member) => !listed.includes(member))
      .map((member) => `${each.entry}: ${each.name}.${member} is missing.`);
  });
  const invented = rows.flatMap(({ entry, holders, names }) =>
    names.flatMap((name) => {
      if (!holders) return find(entry, name) ? [] : `${entry}: ${name} does not exist.`;
      return holders
        .filter((holder) => !find(entry, holder)?.members.includes(name))
        .map((holder) => `${entry}: ${holder}.${name} does not exist.`);
    }),
  );
  return [...missing, ...invented];
}

const page = readPage('docs/api.md');
const text = page.prose.join('\n');
let exports: Export[];
beforeAll(() => {
  exports = allExports();
}, 60_000);

test('the API reference has every export, member and option, and none that does not exist', () => {
  expect(faultsOf(page, exports)).toEqual([]);
});

test('the API reference has exactly the error codes that there are', () => {
  const codes = exports.find(({ name }) => name === 'FramechartErrorCode').strings;
  const listed = namesIn(text.split('\n## Error codes\n')[1]).filter((name) => /^[A-Z_]+$/.test(name));
  expect(listed.sort()).toEqual([...codes].sort());
});

test('every export has a doc comment', () => {
  expect(exports.filter(({ hasComment }) => !hasComment).map(({ entry, name }) => `${entry}: ${name}`)).toEqual([]);
});

describe('a reference that is out of date', () => {
  test.each([
    ['a function', '| `retarget(', '| `(', ['framechart/three: retarget is missing.']],
    ['a type', '| `Saved` ', '| ', ['framechart: Saved is missing.']],
    ['a method', '| `bone(', '| `(', ['framechart/three: Animator.bone is missing.']],
    ['a property', '| `size`, ', '| ', ['framechart: Crowd.size is missing.']],
    ['an option', '`generateCode: false`', '', ['framechart: CrowdOptions.generateCode is missing.']],
    [
      'an inherited member',
      '| `stop()` |',
      '| |',
      ['FSM', 'StateMachine', 'Runner'].map((name) => `framechart: ${name}.stop is missing.`),
    ],
  ])('is caught when it lacks %s', (_what, from, to, faults) => {
    const edited = parsePage('api.md', text.replace(from, to));
    expect(faultsOf(edited, exports)).toEqual(expect.arrayContaining(faults));
  });

  test.each([
    ['an export', '| `Saved` ', '| `Saved`, `Kept` ', 'framechart: Kept does not exist.'],
    ["another entry point's export", '| `Saved` ', '| `Saved`, `Animator` ', 'framechart: Animator does not exist.'],
    ['a member', '| `bone(', '| `bones`, `bone(', 'framechart/three: Animator.bones does not exist.'],
    ['a private member', '| `bone(', '| `performer`, `bone(', 'framechart/three: Animator.performer does not exist.'],
  ])('is caught when it invents %s', (_what, from, to, fault) => {
    expect(faultsOf(parsePage('api.md', text.replace(from, to)), exports)).toContain(fault);
  });
});
