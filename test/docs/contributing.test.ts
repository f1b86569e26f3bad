import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readPage, root } from './pages.js';

const { prose, blocks } = readPage('docs/contributing.md');
const code = [...(prose.join('\n').match(/`[^`]+`/g) ?? []), ...blocks.flatMap(({ lines }) => lines)];

test('every path that the page for contributors names exists', () => {
  const paths = code.flatMap((text) => text.match(/[\w.-]+\/[\w./-]*/g) ?? []);
  expect(paths).toEqual(expect.arrayContaining(['src/index.ts', '.ci/run']));
  expect(paths.filter((path) => !existsSync(join(root, path)))).toEqual([]);
});
