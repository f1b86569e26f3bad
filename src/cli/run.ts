import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import type { ChartSource } from '../inspect/charts.js';
import { check, type Finding } from '../inspect/check/index.js';
import { type SvgOptions, toSvg } from '../inspect/diagram/index.js';
import { toMermaid } from '../inspect/export/mermaid.js';
import { toStatelyConfig } from '../inspect/export/stately-config.js';
import { quote } from '../runtime/errors.js';
import { type Options, parseArguments, usageError } from './arguments.js';
import { checkOptionsOf } from './check-options.js';
import { displayName, fileError, printable } from './files.js';
import { HELP } from './help.js';
import { importFile } from './import-file.js';
import { newGame } from './new-game.js';
import { checkOutputs, writeOutputs } from './outputs.js';
import { retargetFiles } from './retarget.js';
import { loadSources } from './sources.js';
import { runStudio } from './studio.js';

const DONE = 0;
const FAULTS_FOUND = 1;
const FAILED = 2;

const WRITERS = { svg: toSvg, mermaid: (source: ChartSource) => toMermaid(source), stately: toStatelyConfig };
const FORMATS: Record<string, string> = {
  '.mmd': 'mermaid',
  '.mermaid': 'mermaid',
  '.js': 'stately',
  '.mjs': 'stately',
  '.ts': 'stately',
  '.svg': 'svg',
  '': 'svg',
};

function complain(error: unknown): number {
  console.error(printable(`framechart: ${error instanceof Error ? error.message : String(error)}`));
  return FAILED;
}

async function runImport(file: string, options: Options): Promise<number> {
  await importFile(file, options);
  return DONE;
}

async function runCheck(files: string[], options: Options): Promise<number> {
  const findings: ({ file: string; export?: string } & Finding)[] = [];
  let status = DONE;
  let checked = 0;
  const against = await checkOptionsOf(options);
  // One file that cannot be read does not keep the others from being checked.
  for (const file of files) {
    try {
      for (const { name, source } of await loadSources(file, options)) {
        for (const finding of check(source, against))
          findings.push({ file: displayName(file), export: name, ...finding });
        checked++;
      }
    } catch (error) {
      const { message } = error as Error;
      const isNamed = message.includes(displayName(file));
      status = complain(isNamed ? error : fileError(file, message));
    }
  }
  const faults = findings.filter(({ severity }) => severity !== 'info').length;
  const lines = findings.map(
    (each) => `${each.file}${each.export ? ` (${each.export})` : ''}: ${each.severity} ${each.code}: ${each.message}\n`,
  );
  const plural = (count: number, noun: string): string => `${count || 'No'} ${noun}${count === 1 ? '' : 's'}`;
  if (checked) lines.push(`${plural(faults, 'fault')} in ${plural(checked, 'chart')}.\n`);
  await writeOutputs([['-', options.json ? `${JSON.stringify(findings, null, 2)}\n` : printable(lines.join(''))]]);
  return status || (faults ? FAULTS_FOUND : DONE);
}

async function runGraph(file: string, options: Options): Promise<number> {
  const { out, force, theme } = options;
  const format = options.format?.toLowerCase() ?? FORMATS[extname(out ?? '').toLowerCase()];
  if (!format || !Object.hasOwn(WRITERS, format)) {
    const problem = format ? `There is no format ${quote(format)}` : `${quote(out)} does not say which format to write`;
    throw usageError(`${problem}. Give --format svg, mermaid or stately.`);
  }
  if (theme !== undefined && format !== 'svg') throw usageError('--theme is for SVG only.');
  checkOutputs([file], options);
  const loaded = await loadSources(file, options);
  if (loaded.length > 1) {
    const names = loaded.map(({ name }) => quote(name)).join(', ');
    throw fileError(file, `it exports ${loaded.length} charts. Give --export one of ${names}.`);
  }
  const text = await WRITERS[format as keyof typeof WRITERS](loaded[0].source, { theme } as SvgOptions);
  await writeOutputs([[out ?? '-', text]], force);
  return DONE;
}

/** Runs the `framechart` command, and returns its exit code. Every failure is a message, never a stack trace. */
export async function run(args: string[]): Promise<number> {
  try {
    const { command, files, options } = parseArguments(args);
    if (options.help || options.version) {
      const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
      await writeOutputs([['-', options.help ? HELP : `${version}\n`]]);
      return DONE;
    }
    if (command === 'check') return await runCheck(files, options);
    if (command === 'new') return await newGame(files).then(() => DONE);
    if (command === 'studio') return await runStudio(files, options).then(() => DONE);
    if (command === 'retarget') return await retargetFiles(files, options).then(() => DONE);
    return await (command === 'import' ? runImport : runGraph)(files[0], options);
  } catch (error) {
    return complain(error);
  }
}
