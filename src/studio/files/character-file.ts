// `<name>.character.json`: all that the Studio knows of a character. Its paths start at its own folder.
import * as v from 'valibot';
import { HUMANOID_BONES, type HumanoidBone } from '../../controller/edits/index.js';
import { readJson } from './load-controller.js';
import type { StudioFile } from './studio-file.js';

/** Corrections to one rig's bone map: a node's name, or `null` for a bone that it lacks. */
export type NamedBones = { readonly [bone in HumanoidBone]?: string | null };

/** What the user has chosen for each clip that a controller names, latest first, so that every model keeps its own. */
export type Choices = ReadonlyMap<string, readonly (string | null)[]>;

/** What a character is made from. Its paths start at the served folder. */
export interface Setup {
  readonly model?: string;
  /** In order: of two clips with one name, the earlier keeps it. */
  readonly clipFiles: readonly string[];
  /** By the path of a model or clip file. */
  readonly bones: ReadonlyMap<string, NamedBones>;
  readonly choices: Choices;
  /** By the path of a model. */
  readonly hiddenMeshes: ReadonlyMap<string, readonly string[]>;
}

/** A character with no files. */
export const NO_SETUP: Setup = { clipFiles: [], bones: new Map(), choices: new Map(), hiddenMeshes: new Map() };

/** An object as a map. Valibot's own record would pass over a clip that is called "constructor". */
function mapOf<Value>(value: v.GenericSchema<unknown, Value>): v.GenericSchema<unknown, Map<string, Value>> {
  const isObject = (input: unknown): boolean => typeof input === 'object' && !!input && !Array.isArray(input);
  const entries = v.transform((input: object) => new Map(Object.entries(input)));
  return v.optional(v.pipe(v.custom<object>(isObject), entries, v.map(v.string(), value)), {});
}

const FILE = v.strictObject({
  version: v.literal(1),
  model: v.optional(v.string()),
  clipFiles: v.optional(v.array(v.string()), []),
  bones: mapOf(v.record(v.picklist(HUMANOID_BONES), v.nullable(v.string()))),
  clipMatches: mapOf(v.array(v.nullable(v.string()))),
  hiddenMeshes: mapOf(v.array(v.string())),
});

const EXPECTED: Record<string, string> = {
  version: 'must be 1. A later version needs a later framechart',
  model: 'must be the path of a file',
  clipFiles: 'must be a list of paths',
  bones: 'must give, for each file, humanoid bones such as "leftHand" with the names of their nodes',
  clipMatches: "must give, for each of a controller's clips, a list of the model's",
  hiddenMeshes: 'must give, for each model, a list of names',
};

function withPaths(setup: Setup, change: (path: string) => string): Setup {
  const rekeyed = <T>(map: ReadonlyMap<string, T>): Map<string, T> =>
    new Map([...map].map(([path, value]) => [path && change(path), value]));
  return {
    model: setup.model && change(setup.model),
    clipFiles: [...new Set(setup.clipFiles.map(change))],
    bones: rekeyed(setup.bones),
    choices: setup.choices,
    hiddenMeshes: rekeyed(setup.hiddenMeshes),
  };
}

const folderOf = (path: string): string[] => path.split('/').slice(0, -1);

function resolved(path: string, from: string): string {
  const parts = folderOf(from);
  for (const part of path.split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '.') parts.push(part);
  }
  return parts.join('/');
}

function relative(path: string, from: string): string {
  const [folder, parts] = [folderOf(from), path.split('/')];
  while (folder.length > 0 && folder[0] === parts[0]) for (const list of [folder, parts]) list.shift();
  return [...folder.map(() => '..'), ...parts].join('/');
}

/** Reads a character's file. The message of its error starts with "it" or "its". */
export async function readCharacter(file: StudioFile): Promise<Setup> {
  const json = await readJson(file);
  const fields = Object.keys(Object(json));
  if (fields.includes('layers'))
    throw new Error('it is a controller, and .character.json is for characters. Rename it to end in .controller.json.');
  const isOwn = fields.some((field) => field !== 'version' && Object.hasOwn(EXPECTED, field));
  if (!isOwn && fields.join() !== 'version')
    throw new Error(
      "it is not one of the Studio's characters, though it is named like one. Rename it, or leave it be.",
    );
  const result = v.safeParse(FILE, json);
  if (!result.success) {
    const field = String(result.issues[0].path?.[0].key ?? 'version');
    const expected = Object.hasOwn(EXPECTED, field) ? EXPECTED[field] : 'is not a field of a character. Remove it';
    throw new Error(`its "${field}" ${expected}.`);
  }
  const { clipMatches: choices, ...rest } = result.output;
  return withPaths({ ...rest, choices }, (path) => resolved(path, file.path));
}

/** A character as the text of the file at `path`. Keys are sorted, so that version control shows only what has changed. */
export function characterText(setup: Setup, path: string): string {
  const { model, clipFiles, bones, choices, hiddenMeshes } = withPaths(setup, (each) => relative(each, path));
  const sorted = (map: ReadonlyMap<string, object>): object | undefined => {
    const entries = [...map].filter(([, value]) => Object.keys(value).length > 0);
    return entries.length > 0 ? Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1))) : undefined;
  };
  const maps = { bones: sorted(bones), clipMatches: sorted(choices), hiddenMeshes: sorted(hiddenMeshes) };
  return `${JSON.stringify({ version: 1, model, clipFiles, ...maps }, null, 2)}\n`;
}
