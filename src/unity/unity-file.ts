import { missingEnd, RESTORE } from './cut-short.js';
import { Fields, type Origin, onlyFields, valuesIn } from './fields.js';
import { badFile, lineAt } from './file-text.js';
import { count, MAX_FILE_VALUES, MAX_OBJECTS, tooLarge } from './limits.js';

/** The classes that the importer reads, by Unity's class id. */
const KINDS = {
  74: 'clip',
  91: 'controller',
  114: 'script',
  206: 'blend tree',
  221: 'override controller',
  319: 'mask',
  1011: 'mask',
  1101: 'transition',
  1102: 'state',
  1107: 'state machine',
  1109: 'transition',
} as const;

/** What an object is, in the words that messages use. */
export type Kind = (typeof KINDS)[keyof typeof KINDS];

const FIELDS_READ: Partial<Record<Kind, string[]>> = {
  clip: ['m_Name', 'm_AnimationClipSettings', 'm_Events'],
  script: ['m_Script'],
};

/** One object of a Unity file. */
export interface UnityObject {
  kind: Kind;
  id: string;
  /** Its class, as the file spells it. */
  className: string;
  fields: Fields;
  /** Its text and where that starts, for the fields that are parsed only when needed. */
  body: string;
  origin: Origin;
  /** The file in which its references without a guid are found. */
  file: UnityFile;
}

/** The objects of one of Unity's YAML files. */
export interface UnityFile {
  /** By file id. Stripped objects are left out: they stand for objects kept elsewhere, and hold nothing. */
  objects: Map<string, UnityObject>;
  /** The class of the first object, of whatever kind. */
  firstClass: string | undefined;
  /** Warnings of damage that does not keep it from being read. */
  doubts: string[];
}

/**
 * Splits a file at its `--- !u!` lines and parses each object alone. As one stream it is not valid YAML, since the
 * `%TAG` line holds only for the first document and `stripped` follows the anchor.
 */
export function readUnityFile(text: string, name: string): UnityFile {
  const headers: RegExpExecArray[] = [];
  for (const header of text.matchAll(/^---(?: +!u!(\d{1,20}) +&(-?\d{1,100})( +stripped)?[ \t]*$|(?= +!u!))/gm)) {
    if (header[1] === undefined) {
      throw badFile(
        `${name}, line ${lineAt(text, header.index)}: this object's "--- !u!" line is damaged or cut short.`,
      );
    }
    if (headers.push(header) > MAX_OBJECTS) {
      throw tooLarge(`${name} holds more than the limit of ${count(MAX_OBJECTS)} objects.`);
    }
  }

  let values = 0;
  const texts = headers.map((header, index) => {
    const [whole, classId, id, stripped] = header;
    const body = text.slice(header.index + whole.length, headers[index + 1]?.index);
    const kind = stripped ? undefined : (KINDS[Number(classId) as keyof typeof KINDS] as Kind | undefined);
    const keys = kind && FIELDS_READ[kind];
    const yaml = keys ? onlyFields(body, keys) : body;
    if (kind) values += valuesIn(yaml);
    if (values > MAX_FILE_VALUES)
      throw tooLarge(`${name} holds more than the limit of ${count(MAX_FILE_VALUES)} values.`);
    return { classId, id, kind, body, yaml };
  });
  const last = texts.at(-1);
  const sibling = texts.find((other) => other.kind && other.classId === last?.classId && other !== last);
  const missing = last?.kind && missingEnd(last, sibling);
  if (missing?.sure) throw badFile(`${name} is cut short: its last object stops before ${missing.field}. ${RESTORE}`);

  const file: UnityFile = { objects: new Map(), firstClass: undefined, doubts: [] };
  if (missing) file.doubts.push(`${name} may be cut short: its last object stops before ${missing.field}.`);
  const bodies = new Map<string, string>();
  let line = lineAt(text, headers[0]?.index ?? 0);
  for (const object of texts) {
    const { id, kind, body, yaml } = object;
    const origin = { file: name, line, unfinished: object === last && !body.endsWith('\n') };
    line += lineAt(body, body.length) - 1;

    const className = /^(\w{1,100}):/m.exec(body)?.[1];
    file.firstClass ??= className;
    if (!kind) continue;
    const earlier = bodies.get(id);
    if (earlier !== undefined) {
      if (earlier.trim() !== body.trim()) {
        file.doubts.push(`${name} has two objects with the file id ${id}, as after a bad merge. The first is used.`);
      }
      continue;
    }
    bodies.set(id, body);
    const root = Fields.parse(yaml, origin);
    if (className === undefined || root.keys().length !== 1) {
      throw badFile(`${name}, line ${origin.line}: this ${kind} is cut short or has lost its indentation.`);
    }
    file.objects.set(id, { kind, id, className, fields: root.child(className), body, origin, file });
  }
  return file;
}
