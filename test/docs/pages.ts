import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The checkout. */
export const root = fileURLToPath(new URL('../..', import.meta.url));

/** A fenced block. `start` is the index of its first line of code in the page. */
export interface Block {
  info: string;
  start: number;
  lines: string[];
}

/** A Markdown page. In `prose`, the lines of the fenced blocks are empty. */
export interface Page {
  path: string;
  prose: string[];
  blocks: Block[];
}

/** Parts a page's text into its fenced blocks and the rest. */
export function parsePage(path: string, text: string): Page {
  const page: Page = { path, prose: [], blocks: [] };
  let open: { fence: string; indent: number; block: Block } | undefined;
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    const [, indent, fence, info] = /^(\s*)(`{3,}|~{3,})([^`]*)$/.exec(line) ?? [];
    page.prose.push(open || fence ? '' : line);
    if (open && fence?.startsWith(open.fence) && !info.trim()) open = undefined;
    else if (open) open.block.lines.push(line.slice(open.indent));
    else if (fence) {
      open = { fence, indent: indent.length, block: { info: info.trim(), start: index + 1, lines: [] } };
      page.blocks.push(open.block);
    }
  }
  if (open) throw new Error(`${path}:${open.block.start}: this block is never closed.`);
  return page;
}

/** Reads a page, by its path in the checkout. */
export function readPage(path: string): Page {
  return parsePage(path, readFileSync(join(root, path), 'utf8'));
}

function pagesIn(folder: string): Page[] {
  return readdirSync(join(root, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => readPage(folder + name));
}

/** The README and the manual. */
export function allPages(): Page[] {
  const folders = readdirSync(join(root, 'docs'), { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return ['', 'docs/', ...folders.map(({ name }) => `docs/${name}/`)].flatMap(pagesIn);
}

/** Names whose upgrade step, in the changelog, is to stop using them. The lines that do are left out. */
const REMOVED = ['fallbackReason'];

/** The examples of each release's README and manual, without their prose. They must go on working, and never change. */
export function releasedPages(): Page[] {
  const pages = ['pages', 'pages-92fb290'].flatMap((folder) => pagesIn(`test/released/fixtures/${folder}/`));
  const upgraded = (line: string): string => (REMOVED.some((name) => line.includes(name)) ? '' : line);
  return pages.map((page) => ({
    ...page,
    blocks: page.blocks.map((block) => ({ ...block, lines: block.lines.map(upgraded) })),
  }));
}
