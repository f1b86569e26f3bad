import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { allPages, type Page, readPage, root } from './pages.js';

/** The relative targets of a page's links and images, in Markdown and in HTML. */
function targetsOf({ prose }: Page): string[] {
  const text = prose.join('\n').replace(/(`+).+?\1/g, 'code');
  const links = text.matchAll(/\]\(<?([^)\s>]+)|\b(?:src|srcset|href)="([^"]+)"|^\[[^\]^]+\]:\s+(\S+)/gm);
  return [...links].map((link) => link[1] ?? link[2] ?? link[3]).filter((target) => !/^[a-z]+:/i.test(target));
}

/** The anchors that GitHub gives a page's headings. */
function anchorsOf({ prose }: Page): string[] {
  const anchors = prose
    .flatMap((line) => /^#+ (.*)/.exec(line)?.[1] ?? [])
    .map((heading) => heading.replace(/\]\([^)]*\)|[^\p{L}\p{N} _-]/gu, ''))
    .map((heading) => heading.toLowerCase().replaceAll(' ', '-'));
  return anchors.map((anchor, index) => {
    const earlier = anchors.slice(0, index).filter((other) => other === anchor).length;
    return earlier > 0 ? `${anchor}-${earlier}` : anchor;
  });
}

const pages = allPages();
const links = pages.flatMap((page) =>
  targetsOf(page).map((target) => {
    const [file, anchor] = decodeURI(target).split('#');
    return { from: page.path, target, anchor, path: file ? posix.join(posix.dirname(page.path), file) : page.path };
  }),
);

test('every relative link and image leads to a file in the project, and to a heading that it has', () => {
  const broken = links.filter(({ path, anchor }) => {
    if (path.startsWith('..') || !existsSync(join(root, path))) return true;
    return anchor && path.endsWith('.md') && !anchorsOf(readPage(path)).includes(anchor);
  });
  expect(links.length).toBeGreaterThan(0);
  expect(broken.map(({ from, target }) => `${from}: ${target}`)).toEqual([]);
});

test('every page of the manual can be reached from the README', () => {
  const reached = new Set(['README.md']);
  for (const page of reached) for (const { from, path } of links) if (from === page) reached.add(path);
  expect(pages.map(({ path }) => path).filter((path) => path.startsWith('docs/') && !reached.has(path))).toEqual([]);
});
