import { execFile, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { writeExampleFiles } from '../load/writers.js';
import { allPages, parsePage, releasedPages, root } from './pages.js';
import { allPrograms, brokenPromises, bundle, programsOf } from './programs.js';

const programs = allPrograms();
let folder: string;

beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), 'framechart-docs-'));
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'), 'junction');
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  writeExampleFiles(folder);
  writeFileSync(
    join(folder, 'log-at.js'),
    `import { writeFileSync } from 'node:fs';
    import { format } from 'node:util';
    const printed = [];
    globalThis.logAt = (line) => (...values) => void printed.push([line, format(...values)]);
    process.on('exit', () => writeFileSync(process.argv[1] + '.json', JSON.stringify(printed)));`,
  );
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('the README and the manual have examples', () => {
  expect(programs.filter(({ title }) => title.startsWith('README.md'))).not.toEqual([]);
  expect(programs.filter(({ title, browser }) => title.startsWith('docs/') && !browser)).not.toEqual([]);
});

test('the released examples are among them, those that the manual has since changed too', () => {
  const titles = programs.map(({ title }) => title);
  const text = ({ lines }) => lines.filter(Boolean).join('\n');
  const current = new Set(allPages().flatMap(programsOf).map(text));
  const released = releasedPages().flatMap(programsOf);
  const changed = released.filter((program) => !current.has(text(program)));
  expect([released.length > 15, changed.length > 0]).toEqual([true, true]);
  expect(titles.filter((title) => title.includes('released')).length).toBe(new Set(changed.map(text)).size);
});

test('every example compiles under strict tsc', () => {
  for (const { file, lines } of programs) writeFileSync(join(folder, file), lines.join('\n'));
  const config = {
    extends: join(root, 'tsconfig.json'),
    compilerOptions: { moduleDetection: 'force', rootDirs: [folder, root] },
    include: [],
    files: programs.map(({ file }) => file),
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config));
  const { stdout, status } = spawnSync('npx --no -- tsc', { cwd: folder, shell: true, encoding: 'utf8' });
  expect(stdout).toBe('');
  expect(status).toBe(0);
});

describe('in Node', () => {
  for (const program of programs.filter(({ browser }) => !browser)) {
    test(`${program.title} runs to its end, and prints what its comments say`, async () => {
      const script = join(folder, `${program.file}.js`);
      writeFileSync(script, await bundle(program));
      await promisify(execFile)(process.execPath, ['--import', './log-at.js', script], {
        cwd: folder,
        timeout: 30_000,
      });
      expect(brokenPromises(program, JSON.parse(readFileSync(`${script}.json`, 'utf8')))).toEqual([]);
    });
  }
});

describe('reading a page', () => {
  const read = (...lines) => programsOf(parsePage('page.md', lines.join('\n')));

  test('a continued block joins the previous program, and each line keeps its number', () => {
    const [first, second] = read('```ts', 'a;', '```', '```ts continued', 'b;', '```', '```ts browser', 'c;', '```');
    expect(first).toMatchObject({ lines: ['', 'a;', '', '', 'b;'], browser: false });
    expect(second).toMatchObject({ title: 'page.md:8', browser: true });
  });

  test('a block cannot escape by its fence', () => {
    expect(() => read('```typescript', 'a;', '```')).toThrow('page.md:2');
    expect(() => read('```ts skip', 'a;', '```')).toThrow('page.md:2');
    expect(() => read('```ts', 'a;')).toThrow('never closed');
    expect(read('1. A step:', '   ~~~ts', '   a;', '   ~~~')).toHaveLength(1);
  });

  test.each([
    ['// idle 2', ['idle 2'], 0],
    ['// idle 2', ['idle 20'], 1],
    ['// idle 2', [], 1],
    ['// 0.5', ['005'], 1],
    ['// a, b', ['a', 'b'], 0],
    ['\n// a\n// b', ['a', 'c'], 1],
    ['// { a: 1, ... }', ['{\n  a: 1,\n  b: 2\n}'], 0],
    ['// Only a remark.', ['anything'], 0],
  ])('the comment %j against the prints %j is %i broken promises', (comment, texts, count) => {
    const [program] = read('```ts', `console.log(x); ${comment}`.replace(' \n', '\n'), '```');
    const printed = texts.map((text) => [2, text]);
    expect(brokenPromises(program, printed)).toHaveLength(count);
  });
});
