import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';
import type { AnimationClip, Object3D } from 'three';
import type { BoneMap } from '../three/humanoid/corrections.js';
import { cutShort, fileError } from './file-error.js';
import type { GltfFile } from './gltf-file.js';
import type { GltfLoaderSettings } from './gltf-settings.js';
import type { Note } from './report.js';
import type { ReadSideFile } from './side-files.js';

/** What a format's reader is given. */
export interface Reading {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
  sideFile: ReadSideFile;
  note: Note;
  /** Whether to decode textures, which a file that only gives clips has no use for. */
  textures: boolean;
  configureGltf?: (loader: GltfLoaderSettings) => void;
}

/** What a file holds, in its own units and axes. */
export interface Contents {
  root: Object3D;
  clips: AnimationClip[];
  /** Metres in one of the file's units, if the format says. */
  unit?: number;
  /** The file's own map of its humanoid bones. */
  bones?: BoneMap;
  /** A glTF file as it was read. Its nodes' numbers are never changed, so that clips can be written back into it. */
  gltf?: GltfFile;
  /** What GLTFLoader's plugins made, such as three-vrm's avatar. */
  userData?: object;
}

/** A file's text. */
export function textOf(bytes: Uint8Array): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8').decode(bytes);
}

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
export async function readContents(reading: Reading): Promise<Contents> {
  const { name, bytes } = reading;
  const start = textOf(bytes.subarray(0, 2048)).trimStart();
  if (!start) throw fileError(name, 'it is empty. Copy, download or export it again.');
  if (/^(glTF|\{)/.test(start)) return (await import('./gltf.js')).readGltf(reading);
  if (/^(Kaydara FBX Binary|; *FBX|FBXHeaderExtension)|\nFBXHeaderExtension/.test(start))
    return (await import('./fbx.js')).readFbx(reading);
  if (/^HIERARCHY/i.test(start)) return (await import('./bvh.js')).readBvh(reading);
  if (['glTF', 'Kaydara FBX Binary', 'HIERARCHY'].some((mark) => mark.startsWith(start))) throw cutShort(name);
  const mistake = MISTAKES.find(([pattern]) => pattern.test(start));
  throw fileError(name, mistake?.[1] ?? 'it is not a GLB, glTF, VRM, FBX or BVH file. Export it as one of these.');
}
