import { resolve } from 'node:path';
import { importClip } from '../unity/index.js';
import { type Options, usageError } from './arguments.js';
import { checkOutput, fileError, readBytes, writeResult } from './files.js';
import { isJson } from './json-input.js';
import { importUnity, warn } from './unity-input.js';

/** Does the work of `framechart import`. */
export async function importFile(file: string, options: Options): Promise<void> {
  const { out = '-', keyframes, force } = options;
  checkOutput(out, force, file);
  checkOutput(keyframes, force, file, '--keyframes');
  if (keyframes !== undefined && resolve(keyframes) === resolve(out)) {
    throw usageError('--keyframes needs a file of its own, apart from the controller.');
  }
  const bytes = await readBytes(file);
  if (isJson(file, bytes)) throw fileError(file, "it is JSON. import reads Unity's .controller and .anim files.");
  if (/\.anim$/i.test(file)) {
    writeResult(clipText(file, bytes, options), out, force);
    return;
  }
  const { controller, clips } = await importUnity(file, bytes, options);
  // One clip a line: indented, each number would take a line.
  if (keyframes !== undefined)
    writeResult(`[\n${clips.map((clip) => JSON.stringify(clip)).join(',\n')}\n]\n`, keyframes, force);
  else if (clips.some(({ tracks }) => tracks.length > 0)) {
    warn(file, 'The keyframes of its .anim clips are not written. Add --keyframes <file.json> to get them.');
  }
  writeResult(`${JSON.stringify(controller, null, 2)}\n`, out, force);
}

function clipText(file: string, bytes: Buffer, options: Options): string {
  const stray = Object.keys(options).find((name) => name !== 'out' && name !== 'force');
  if (stray) throw usageError(`--${stray} is for controllers, and this is a clip.`);
  try {
    const { clip, warnings } = importClip(bytes);
    for (const warning of warnings) warn(file, warning);
    return `${JSON.stringify(clip)}\n`;
  } catch (error) {
    throw fileError(file, (error as Error).message);
  }
}
