// The new command. All is read and checked before anything is written.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { quote } from '../runtime/errors.js';
import { usageError } from './arguments.js';
import { fileError, printable } from './files.js';
import { projectFiles } from './new-project.js';
import { writeOutputs } from './outputs.js';

const KNIGHT = fileURLToPath(new URL('../../dist/cli/knight.glb', import.meta.url));
const EXAMPLE_CALL = '"framechart new my-game hero.fbx Idle.fbx"';

function checkFolder(folder: string): void {
  const [sign] = new RegExp(`[#?${delimiter}]`).exec(resolve(folder)) ?? [];
  if (sign)
    throw fileError(resolve(folder), `Vite cannot run in a folder with "${sign}" in its path. Name one without it.`);
  if (!existsSync(folder)) return;
  if (!statSync(folder).isDirectory())
    throw fileError(folder, `it is a file. Name a new folder first, as in ${EXAMPLE_CALL}.`);
  const [entry] = readdirSync(folder);
  if (entry !== undefined)
    throw fileError(folder, `it already holds files, such as ${quote(entry)}. Name a new or an empty folder.`);
}

/** A path as one word of a shell's command. */
function shellWord(path: string): string {
  if (/^[\p{L}\p{N}_./-]+$/u.test(path)) return path;
  return process.platform === 'win32' ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}

/** Writes a game into the folder that is named first, with the character of the other files or else our knight. */
export async function newGame([folder, ...files]: string[]): Promise<void> {
  if (!folder) throw usageError(`new needs a folder to write, as in ${EXAMPLE_CALL}.`);
  if ([folder, ...files].includes('-')) throw usageError('new does not use standard input. Name the folder and files.');
  checkFolder(folder);
  const { readHero } = await import('./new-hero.js');
  const hero = await readHero(files.length ? files : [KNIGHT]);
  // Reading can take a while.
  checkFolder(folder);
  const project = Object.entries(projectFiles(basename(resolve(folder)), hero));
  await writeOutputs(project.map(([name, contents]) => [resolve(folder, name), contents]));

  for (const warning of hero.warnings) console.error(printable(`warning: ${warning}`));
  const plays = Object.entries(hero.plays).map(([part, clip]) => `  ${part.padEnd(8)}${clip ?? '(none)'}`);
  const steps = [`cd ${shellWord(folder)}`, 'npm install', 'npm start'].map((step) => `  ${step}`);
  const lines = [`Wrote ${resolve(folder)}. Its hero plays these clips:`, '', ...plays, '', 'To play:', '', ...steps];
  console.log(printable(lines.join('\n')));
}
