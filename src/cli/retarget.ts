// The retarget command. It needs three.js, so what uses that is imported only once the command is run.
import { quote } from '../runtime/errors.js';
import { type Options, usageError } from './arguments.js';
import { checkOutput, printable, writeResult } from './files.js';
import { needsThree } from './needs-three.js';

function bonesOf(pairs: string[] | undefined): Record<string, string | null> | undefined {
  const entries = pairs?.map((pair) => {
    const [, bone, name] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!bone)
      throw usageError(`--bone is ${quote(pair)}. Write it as head=Skull, or as neck= if there is no such bone.`);
    return [bone, name || null];
  });
  return entries && Object.fromEntries(entries);
}

/** Writes the first file's model as a GLB, with its own clips and those of the other files. */
export async function retargetFiles(files: string[], { out, force, bone }: Options): Promise<void> {
  if (!out) throw usageError('retarget writes a GLB file. Name it with --out.');
  if (out !== '-' && !/\.(glb|vrm)$/i.test(out))
    throw usageError(`retarget writes a GLB file, so ${quote(out)} should end in .glb.`);
  if (files.includes('-')) throw usageError('retarget does not read standard input. Name the files.');
  const bones = bonesOf(bone);
  for (const file of files) checkOutput(out, force, file);
  const { characterAsGlb } = await import('./retarget-glb.js').catch(needsThree('retarget'));
  const { glb, messages } = await characterAsGlb(files, bones);
  writeResult(glb, out, force);
  for (const message of messages) console.error(printable(message));
}
