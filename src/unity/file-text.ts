import { decode } from '../controller/text/decode.js';
import { FramechartError } from '../runtime/errors.js';
import { MAX_FILE_SIZE, tooLarge } from './limits.js';
import type { FileContents } from './options.js';

/** The error for a file that cannot be imported. */
export function badFile(message: string, cause?: unknown): FramechartError {
  return new FramechartError('BAD_UNITY_FILE', message, cause === undefined ? undefined : { cause });
}

/** The line, from 1, that holds a position of a text. */
export function lineAt(text: string, position: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at !== -1 && at < position; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** A file's contents as text. A string is left as it is. */
export function textOf(contents: FileContents): string {
  return typeof contents === 'string' ? contents : decode(contents);
}

/**
 * A Unity text file with plain line ends and no byte order mark. What is no such file gets an error that names the
 * cause and the way out. `file` starts its sentence.
 */
export function fileText(contents: FileContents, file: string): string {
  if (contents.length > MAX_FILE_SIZE) {
    throw tooLarge(`${file} is larger than the limit of ${MAX_FILE_SIZE / 2 ** 20} MiB. Split it in Unity.`);
  }
  const text = textOf(contents)
    .replace(/^(?:\uFEFF|\u00EF\u00BB\u00BF)+/, '')
    .replace(/\r+\n?/g, (ends) => (ends.endsWith('\n') ? '\n' : '\n'.repeat(ends.length)));
  const head = text.slice(0, 200);

  if (/^\s*version https:\/\/(?:git-lfs|hawser)/.test(head)) {
    throw badFile(`${file} is a Git LFS pointer, not the file itself. Run "git lfs pull" in its repository.`);
  }
  if (head.includes('\0')) {
    if (head.replaceAll('\0', '').includes('%YAML')) {
      throw badFile(`${file} is UTF-16 that was read as UTF-8. Pass the file's bytes instead, or save it as UTF-8.`);
    }
    const version = /\d+\.\d+\.\d+[abfp]\d+/.exec(head)?.[0];
    throw badFile(
      `${file} is binary${version ? `, from Unity ${version}` : ''}, and only Unity's text format can be read. ` +
        'In Unity, set Edit > Project Settings > Editor > Asset Serialization to Force Text, then save the project.',
    );
  }
  const conflict = /^(?:<{7}|>{7}|={7}$|\|{7})/m.exec(text);
  if (conflict) {
    throw badFile(
      `${file} has merge conflict marks, from line ${lineAt(text, conflict.index)}. ` +
        'Resolve the conflict, with UnityYAMLMerge or by keeping one side, then import it again.',
    );
  }
  return text;
}
