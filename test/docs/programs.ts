// How examples are written:
// - A `ts` or `tsx` block is a whole program, for Node. `ts browser` is one for Chromium.
// - `ts continued` carries on the page's previous program.
// - A comment after a one-line `console.log(...)`, or on the lines straight below it, is what that call prints.
//   Spacing is ignored, `...` stands for anything, and several prints may be parted by commas.
//   A comment that is a sentence, with a capital and a full stop, is only a remark.
import { join } from 'node:path';
import { build } from 'esbuild';
import { allPages, type Page, releasedPages, root } from './pages.js';

/** One example. Each line of `lines` is where it is in the page, so that errors point into the page. */
export interface Program {
  /** The page and the first line, as in `docs/guide.md:12`. */
  title: string;
  file: string;
  browser: boolean;
  lines: string[];
}

/** What each line of a program printed, by its number. */
export type Printed = [line: number, text: string][];

/** The programs of a page. A TypeScript block that could not be run is an error. */
export function programsOf({ path, blocks }: Page): Program[] {
  const programs: Program[] = [];
  for (const { info, start, lines } of blocks) {
    if (!/^(tsx?|typescript)\b/i.test(info)) continue;
    const title = `${path}:${start + 1}`;
    const [language, ...words] = info.split(/\s+/);
    if (!/^tsx?$/.test(language) || words.some((word) => word !== 'browser' && word !== 'continued')) {
      throw new Error(`${title}: write ts or tsx, then browser or continued if need be, and not "${info}".`);
    }
    if (!words.includes('continued')) {
      programs.push({ title, file: `${title.replace(/\W+/g, '-')}.${language}`, browser: false, lines: [] });
    }
    const program = programs.at(-1);
    if (!program) throw new Error(`${title}: there is no block for this one to continue.`);
    program.browser ||= words.includes('browser');
    program.lines.push(...Array(start - program.lines.length).fill(''), ...lines);
  }
  return programs;
}

/** The examples of today's pages, and those of the released pages that have since been changed or removed, each once. */
export function allPrograms(): Program[] {
  const textOf = ({ lines }: Program): string => lines.filter(Boolean).join('\n');
  const byText = new Map<string, Program>();
  for (const program of [...allPages(), ...releasedPages()].flatMap(programsOf)) {
    if (!byText.has(textOf(program))) byText.set(textOf(program), program);
  }
  return [...byText.values()];
}

/** What the comments say is printed, by line number. */
function promisesOf({ lines }: Program): Map<number, string> {
  const promises = new Map<number, string>();
  for (const [index, line] of lines.entries()) {
    const call = /console\.log\(.*\)[;,]?(?:\s*\/\/ (.*))?$/.exec(line);
    if (!call) continue;
    const comments = call[1] ? [call[1]] : [];
    for (let next = index + 1; !call[1] && /^\s*\/\/ /.test(lines[next] ?? ''); next++) {
      comments.push(lines[next].trim().slice(3));
    }
    const comment = comments.join(' ');
    if (comment && !/^[A-Z].*[^.]\.$/.test(comment)) promises.set(index + 1, comment);
  }
  return promises;
}

/** The places where a program did not print what its comments say. */
export function brokenPromises(program: Program, printed: Printed): string[] {
  const squeeze = (text: string): string => text.replace(/\s+/g, '');
  return [...promisesOf(program)].flatMap(([line, comment]) => {
    const pieces = comment.split('...').map((piece) => squeeze(piece).replace(/\W/g, '\\$&'));
    const pattern = new RegExp(`^${pieces.join('.*')}$`);
    const texts = printed.filter(([from]) => from === line).map(([, text]) => text);
    if (texts.length > 0 && [' ', ','].some((between) => pattern.test(squeeze(texts.join(between))))) return [];
    return `Line ${line} says "${comment}", but printed ${JSON.stringify(texts)}.`;
  });
}

/** A program as one module of JavaScript, in which each `console.log` that makes a promise calls `logAt(line)`. */
export async function bundle(program: Program): Promise<string> {
  const promises = promisesOf(program);
  const lines = program.lines.map((line, index) =>
    promises.has(index + 1) ? line.replace('console.log(', `logAt(${index + 1})(`) : line,
  );
  const { outputFiles } = await build({
    stdin: { contents: lines.join('\n'), resolveDir: root, loader: program.file.endsWith('x') ? 'tsx' : 'ts' },
    tsconfig: join(root, 'tsconfig.json'),
    bundle: true,
    format: 'esm',
    jsx: 'automatic',
    write: false,
    logLevel: 'silent',
    ...(program.browser ? { platform: 'browser' } : { platform: 'node', packages: 'external' }),
  });
  return outputFiles[0].text;
}
