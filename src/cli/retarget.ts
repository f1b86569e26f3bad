// The retarget command. It needs three.js, so what uses that is imported only once the command is run.
import { quote } from '../runtime/errors.js';
import { type Options, usageError } from './arguments.js';
import { printable } from './files.js';
import { needsThree } from './needs-three.js';
import { checkOutputs, writeOutputs } from './outputs.js';

function bonesOf(pairs: string[] | undefined): Record<string, string | null> | undefined {
  const entries = pairs?.map((pair) => {
    const [, bone, name] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!bone)
      throw usageError(`--bone is ${quote(pair)}. Write it as head=Skull, or as neck= if there is no such bone.`);
    return [bone, name || null];
  });
  return entries && Object.fromEntries(entries);
}

/** Writes the first file's model as a GLB, with its own clips and those of the other files, or the chosen ones. */
export async function retargetFiles(files: string[], options: Options): Promise<void> {
  const { out, force, bone, clip } = options;
  if (!out) throw usageError('retarget writes a GLB file. Name it with --out.');
  if (out !== '-' && !/\.(glb|vrm)$/i.test(out))
    throw usageError(`retarget writes a GLB file, so ${quote(out)} should end in .glb.`);
  if (files.includes('-')) throw usageError('retarget does not read standard input. Name the files.');
  const bones = bonesOf(bone);
  checkOutputs(files, options);
  const { characterAsGlb } = await import('./retarget-glb.js').catch(needsThree('retarget'));
  const { glb, messages } = await characterAsGlb(files, bones, undefined, clip);
  await writeOutputs([[out, glb]], force);
  for (const message of messages) console.error(printable(message));
}
