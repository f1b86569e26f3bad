// glTF must be UTF-8. BVH and text FBX name no encoding, and older exporters write their system's, which nothing in the file tells.
import type { Mesh } from 'three';
import { SAVE_AS_UTF8 } from '../controller/text/decode.js';
import { FramechartError, quote } from '../runtime/errors.js';
import type { ParsedFile } from './contents.js';
import { fileError } from './file-error.js';
import { LOST, type ReaderInput } from './reading.js';

/** The reader of one format. */
export type Reader = (reading: ReaderInput) => ParsedFile | Promise<ParsedFile>;

/** Of the names that a game or a controller asks for, the first that has lost a letter. */
function garbledName({ root, clips }: ParsedFile): string | undefined {
  const names = clips.map(({ name }) => name);
  root.traverse((node) => {
    for (const name of [node.name, ...Object.keys((node as Mesh).morphTargetDictionary ?? {})]) names.push(name);
  });
  return names.find((name) => String(name).includes(LOST));
}

/**
 * Reads a file with `read`, and tells of text that is not UTF-8. A text file whose names it garbles is refused, since
 * any editor mends that. A binary file, and one that has lost only a comment or a path, loads with a note.
 */
export async function readWithEncodingCheck(
  reading: ReaderInput,
  isBinary: boolean,
  read: Reader,
): Promise<ParsedFile> {
  const fix = isBinary ? 'Export it again, with names and paths in UTF-8 or in ASCII.' : SAVE_AS_UTF8;
  let contents: ParsedFile;
  try {
    contents = await read(reading);
  } catch (error) {
    // A buffer whose name is garbled is not found, for one.
    if (!reading.misread || !(error instanceof FramechartError) || error.message.includes('cut short')) throw error;
    const message = `${error.message} The cause may be that it is not UTF-8, at ${quote(reading.misread)}. ${fix}`;
    throw new FramechartError(error.code, message, { cause: error.cause });
  }
  const name = isBinary || reading.misread ? garbledName(contents) : undefined;
  if (name !== undefined) {
    const problem = `the name ${quote(name)} has lost letters that were not UTF-8. ${fix}`;
    if (!isBinary) throw fileError(reading.name, problem);
    reading.note('skipped', problem);
  } else if (reading.misread) {
    reading.note(
      'skipped',
      `letters that are not UTF-8 are left out at ${quote(reading.misread)}, but from no node's or clip's name. ${fix}`,
    );
  }
  return contents;
}
