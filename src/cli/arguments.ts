import { parseArgs } from 'node:util';
import { FramechartError, quote } from '../runtime/errors.js';

const OPTIONS = {
  out: { type: 'string', short: 'o' },
  force: { type: 'boolean' },
  assets: { type: 'string' },
  clips: { type: 'string' },
  clip: { type: 'string', multiple: true },
  cuts: { type: 'boolean' },
  'no-cuts': { type: 'boolean' },
  'frame-rate': { type: 'string' },
  keyframes: { type: 'string' },
  bone: { type: 'string', multiple: true },
  controller: { type: 'string' },
  model: { type: 'string', multiple: true },
  json: { type: 'boolean' },
  format: { type: 'string', short: 'f' },
  theme: { type: 'string' },
  export: { type: 'string' },
  port: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const;

/** The options given, by their long names. */
export type Options = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];

const UNITY = ['assets', 'clips', 'clip', 'cuts', 'no-cuts', 'frame-rate'];
const COMMANDS = new Map([
  ['import', [...UNITY, 'out', 'force', 'keyframes']],
  ['check', [...UNITY, 'json', 'export', 'controller', 'model']],
  ['graph', [...UNITY, 'out', 'force', 'format', 'theme', 'export']],
  ['retarget', ['out', 'force', 'bone', 'clip']],
  ['studio', ['port']],
  ['new', []],
]);

/** The error for a command line that makes no sense. */
export function usageError(problem: string): FramechartError {
  return new FramechartError('BAD_ARGUMENT', `${problem}\nRun "framechart --help" for the commands and options.`);
}

function split(args: string[]): { values: Options; positionals: string[] } {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw usageError((error as Error).message.replace(/ To specify a positional argument.*/s, ''));
  }
}

/** Reads a command line. Unless it asks for help or the version, the command is valid and has its files. */
export function parseArguments(args: string[]): { command: string; files: string[]; options: Options } {
  const { values: options, positionals } = split(args);
  const [command, ...files] = positionals;
  if (command === 'help') options.help = true;
  if (options.help || options.version) return { command, files, options };
  const allowed = COMMANDS.get(command);
  if (!allowed) {
    const problem = command === undefined ? 'No command given' : `There is no command ${quote(command)}`;
    throw usageError(`${problem}. Use new, import, check, graph, retarget or studio.`);
  }
  const stray = Object.keys(options).find((name) => !allowed.includes(name));
  if (stray) throw usageError(`${command} does not take --${stray}.`);
  const empty = Object.entries(options).find(([, value]) => value === '');
  if (empty) throw usageError(`--${empty[0]} needs a value.`);
  if (command === 'studio' || command === 'new') return { command, files, options };
  if (!files.length) throw usageError(`${command} needs a file to read.`);
  if (files.length > 1 && command !== 'check' && command !== 'retarget') {
    throw usageError(`${command} reads one file, and got ${files.length}. Name the file to write with --out.`);
  }
  return { command, files, options };
}
