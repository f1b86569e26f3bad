import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseController } from '../controller/parse-controller.js';
import { type ChartSource, isController, isMachine } from '../inspect/charts.js';
import { isInspectable } from '../inspect/probe.js';
import { quote } from '../runtime/errors.js';
import type { Options } from './arguments.js';
import { fileError, readBytes } from './files.js';
import { isJson, parseJson } from './json-input.js';
import { importUnity } from './unity-input.js';

/** A chart or controller from a file, with its export's name if the file is a module. */
export interface Loaded {
  readonly name?: string;
  readonly source: ChartSource;
}

/** Runs a module. What it prints goes to standard error, since standard output is for the result. */
async function runModule(file: string): Promise<Record<string, unknown>> {
  const { write } = process.stdout;
  const { exit } = process;
  process.exit = () => {
    throw new Error('it calls process.exit(). Export the charts from a module that only defines them.');
  };
  process.stdout.write = process.stderr.write.bind(process.stderr);
  try {
    return await import(pathToFileURL(resolve(file)).href);
  } catch (error) {
    const { code, message = String(error) } = Object(error) as NodeJS.ErrnoException;
    const problem =
      code === 'ERR_UNKNOWN_FILE_EXTENSION'
        ? 'this Node cannot run TypeScript. Compile the file, or install tsx and set NODE_OPTIONS="--import tsx".'
        : `running it failed: ${message}`;
    throw fileError(file, problem);
  } finally {
    process.stdout.write = write;
    process.exit = exit;
  }
}

async function loadModule(file: string, only: string | undefined): Promise<Loaded[]> {
  const namespace = await runModule(file);
  const isChart = (value: unknown): value is ChartSource =>
    isMachine(value) || isController(value) || isInspectable(value);
  // CommonJS exports that Node cannot see by name are fields of the default export.
  const fields = isChart(namespace.default) ? [] : Object.entries(namespace.default ?? {});
  const all = [...Object.entries(namespace), ...fields].flatMap(([name, source]) =>
    isChart(source) ? [{ name, source }] : [],
  );
  if (!all.length) {
    throw fileError(file, "it exports no machine and no controller. Export the result of XState 5's createMachine().");
  }
  const chosen = all.filter(({ name }) => only === undefined || name === only);
  if (!chosen.length) {
    const names = [...new Set(all.map(({ name }) => quote(name)))].join(', ');
    throw fileError(file, `it exports no chart called ${quote(only)}. Give --export one of ${names}.`);
  }
  return chosen.filter(({ source }, index) => chosen.findIndex((other) => other.source === source) === index);
}

/** Everything in a file that can be checked or drawn. */
export async function loadSources(file: string, options: Options): Promise<Loaded[]> {
  const bytes = await readBytes(file);
  if (/\.[cm]?[jt]sx?$/i.test(file)) return loadModule(file, options.export);
  if (options.export !== undefined) throw fileError(file, '--export is for JavaScript modules, and this is not one.');
  if (!isJson(file, bytes)) return [{ source: (await importUnity(file, bytes, options)).controller }];
  const json = parseJson(file, bytes);
  if (!isController(json) && 'states' in Object(json)) {
    throw fileError(
      file,
      'it has "states" but no "layers", so it is no controller. Pass an XState machine in a JavaScript module.',
    );
  }
  try {
    return [{ source: parseController(json) }];
  } catch (error) {
    throw fileError(file, (error as Error).message);
  }
}
