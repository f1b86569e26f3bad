// The retarget command. It alone needs three.js, so what uses that is imported only once the command is run.
import { FramechartError, quote } from '../runtime/errors.js';
import { type Options, usageError } from './arguments.js';
import { checkOutput, printable, writeResult } from './files.js';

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
  const { characterAsGlb } = await import('./retarget-glb.js').catch((error) => {
    if (error.code !== 'ERR_MODULE_NOT_FOUND' || !error.message.includes("'three'")) throw error;
    throw new FramechartError('BAD_ARGUMENT', 'retarget needs three.js. Run "npm install three", and try again.');
  });
  const { glb, messages } = await characterAsGlb(files, bones);
  writeResult(glb, out, force);
  for (const message of messages) console.error(printable(message));
}
