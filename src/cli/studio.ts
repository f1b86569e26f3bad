import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { FramechartError, quote } from '../runtime/errors.js';
import { type Options, usageError } from './arguments.js';
import { fileError, printable, reasonOf } from './files.js';
import { type StudioServer, serveStudio } from './studio-server.js';

/** A browser keeps unsaved work by port, so the usual one is tried first, and then the next few in order. */
const PORTS = Array.from({ length: 20 }, (_, step) => 4730 + step);

const EDITOR = fileURLToPath(new URL('../../dist/studio', import.meta.url));

async function start(folder: string, [port, ...others]: number[]): Promise<StudioServer> {
  try {
    return await serveStudio(folder, EDITOR, port);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE' && others.length > 0) return start(folder, others);
    throw new FramechartError(
      'BAD_ARGUMENT',
      `cannot listen on port ${port}: ${reasonOf(error)}. Give another with --port.`,
    );
  }
}

/** Serves the editor for a folder until the user stops it. */
export async function runStudio([folder = '.', ...extra]: string[], { port }: Options): Promise<void> {
  if (extra.length > 0) throw usageError(`studio opens one folder, and got ${extra.length + 1}.`);
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) <= 65_535)) {
    throw usageError(`--port is ${quote(port)}. Give a number up to 65535, or 0 for any free port.`);
  }
  if (!existsSync(folder)) throw fileError(folder, 'there is no such folder.');
  if (!statSync(folder).isDirectory()) throw fileError(folder, 'it is a file. Give the folder that holds it.');
  if (!existsSync(EDITOR)) throw new FramechartError('BAD_ARGUMENT', 'the editor is not built. Run "npm run build".');
  const server = await start(folder, port === undefined ? PORTS : [Number(port)]);
  console.log(printable(`The Studio is at ${server.url}\nIt reads and saves in ${resolve(folder)}. Ctrl+C stops it.`));
  await new Promise((stop) => process.once('SIGINT', stop).once('SIGTERM', stop));
  server.close();
}
