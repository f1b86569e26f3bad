import { decode } from '../controller/text/decode.js';
import type { ParsedFile } from './contents.js';
import { type Reader, readWithEncodingCheck } from './encoding.js';
import { cutShort, fileError } from './file-error.js';
import type { ReaderInput } from './reading.js';

const MISTAKES: [RegExp, string][] = [
  [/^version https:\/\/git-lfs/, 'it is a Git LFS pointer, not the model. Run "git lfs pull" in its repository.'],
  [
    /^<(!doctype html|html|head|!--)/i,
    'it is a web page, not a model. The address is probably wrong, and the server sent its own page instead.',
  ],
  [/^PK/, 'it is a ZIP archive. Unpack it, and load the model inside.'],
  [/^BLENDER/, "it is Blender's own file. Export it as glTF or FBX."],
  [/^%YAML/, "it is one of Unity's own files. Convert it with framechart/unity."],
];

/** Reads a file with the loader that its contents call for, whatever its name. Only that loader is downloaded. */
export async function readContents(reading: ReaderInput): Promise<ParsedFile> {
  const { name, bytes } = reading;
  const start = decode(bytes.subarray(0, 2048)).trimStart();
  if (!start) throw fileError(name, 'it is empty. Copy, download or export it again.');
  const read = async (reader: Reader): Promise<ParsedFile> => {
    await reading.turn();
    return readWithEncodingCheck(reading, /^(glTF|Kaydara)/.test(start), reader);
  };
  if (/^(glTF|\{)/.test(start)) return read((await import('./gltf.js')).readGltf);
  if (/^(Kaydara FBX Binary|; *FBX|FBXHeaderExtension)|\nFBXHeaderExtension/.test(start))
    return read((await import('./fbx.js')).readFbx);
  if (/^HIERARCHY/i.test(start)) return read((await import('./bvh.js')).readBvh);
  if (['glTF', 'Kaydara FBX Binary', 'HIERARCHY'].some((mark) => mark.startsWith(start))) throw cutShort(name);
  const mistake = MISTAKES.find(([pattern]) => pattern.test(start));
  throw fileError(name, mistake?.[1] ?? 'it is not a GLB, glTF, VRM, FBX or BVH file. Export it as one of these.');
}
