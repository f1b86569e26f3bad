import { importClip } from '../unity/index.js';
import { type Options, usageError } from './arguments.js';
import { fileError, readBytes } from './files.js';
import { isJson } from './json-input.js';
import { checkOutputs, type Output, writeOutputs } from './outputs.js';
import { importUnity, warn } from './unity-input.js';

/** Does the work of `framechart import`. */
export async function importFile(file: string, options: Options): Promise<void> {
  const { out = '-', keyframes, force } = options;
  checkOutputs([file], options);
  const bytes = await readBytes(file);
  if (isJson(file, bytes)) throw fileError(file, "it is JSON. import reads Unity's .controller and .anim files.");
  if (/\.anim$/i.test(file)) return writeOutputs([[out, clipText(file, bytes, options)]], force);
  const { controller, clips } = await importUnity(file, bytes, options);
  const outputs: Output[] = [[out, `${JSON.stringify(controller, null, 2)}\n`]];
  // One clip a line: indented, each number would take a line.
  if (keyframes !== undefined)
    outputs.push([keyframes, `[\n${clips.map((clip) => JSON.stringify(clip)).join(',\n')}\n]\n`]);
  else if (clips.some(({ tracks }) => tracks.length > 0)) {
    warn(file, 'The keyframes of its .anim clips are not written. Add --keyframes <file.json> to get them.');
  }
  await writeOutputs(outputs, force);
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
