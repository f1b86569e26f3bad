import {
  type AnimationClip,
  type Bone,
  type Camera,
  type Group,
  type Light,
  LoadingManager,
  type Object3D,
  type SkinnedMesh,
} from 'three';
import { FBXLoader } from 'three/addons/loaders/FBXLoader.js';
import type { ParsedFile } from './contents.js';
import { CLIP_RECORDS, fbxClips } from './fbx-clips.js';
import { binaryRecords, textRecords } from './fbx-records.js';
import { FbxTextures } from './fbx-textures.js';
import { cutShort, damaged, fileError } from './file-error.js';
import { type ReaderInput, textOf } from './reading.js';

function checkVersion(name: string, version: number, oldest: number): void {
  if (version < oldest)
    throw fileError(name, `it is FBX ${version / 1000}, from before 2011. Export it as FBX 2011 or later, or as glTF.`);
}

/** The loader reads as far as a file goes, so one that stops between its sections would pass for a smaller model. */
function checkedBinary({ name, bytes }: ReaderInput): ArrayBuffer {
  const view = new DataView(bytes.buffer);
  if (bytes.length < 27) throw cutShort(name);
  checkVersion(name, view.getUint32(23, true), 6400);
  // Each section starts with the place of its end, and a zero follows the last.
  for (let at = 27; ; ) {
    if (at + 13 > bytes.length) throw cutShort(name);
    const end = view.getUint32(at, true);
    if (end <= at) return bytes.buffer;
    at = end;
  }
}

function checkedText(reading: ReaderInput): string {
  const { name } = reading;
  const text = textOf(reading).replace(/\r\n?/g, '\n');
  checkVersion(name, Number(/FBXVersion: (\d+)/.exec(text)?.[1]), 7000);
  const structure = text.replace(/"[^"\n]*"|;.*/g, '');
  if (structure.split('{').length > structure.split('}').length || !/^Connections:/m.test(text)) throw cutShort(name);
  // The loader knows how deep a line lies only by its tabs, which an editor may have changed.
  let depth = 0;
  const lines = text.split('\n').map((raw) => {
    const line = raw.trim();
    if (line === '}') depth--;
    const indent = /^(\w+:|\})/.test(line) ? '\t'.repeat(Math.max(depth, 0)) : '';
    if (line.endsWith('{') && line[0] !== ';') depth++;
    return indent + line + (/^\w+: *,?$/.test(line) && raw.endsWith(' ') ? ' ' : '');
  });
  // It also refuses a file by chance, for the letters at certain places among the first 200.
  return `${';'.repeat(256)}\n${lines.join('\n')}`;
}

function parse(buffer: ArrayBuffer, textures: FbxTextures): Group {
  // The loader asks the window for its size when a file holds a camera.
  const lacksWindow = typeof window === 'undefined';
  if (lacksWindow) Object.assign(globalThis, { window: { innerWidth: 1, innerHeight: 1, URL } });
  try {
    return new FBXLoader(new LoadingManager().addHandler(/^/, textures)).parse(buffer, '');
  } finally {
    if (lacksWindow) Reflect.deleteProperty(globalThis, 'window');
  }
}

/** The loader gives a bone one copy for each further mesh that it moves. Here all meshes share the bone itself. */
function mergeDoubledBones(root: Object3D): void {
  const idOf = (node: Object3D | null): unknown => (node as { ID?: number } | null)?.ID;
  const isCopy = (node: Object3D): boolean =>
    (node as Bone).isBone && idOf(node) !== undefined && idOf(node) === idOf(node.parent);
  const original = (bone: Bone): Bone => (bone && isCopy(bone) ? original(bone.parent as Bone) : bone);
  const copies: Object3D[] = [];
  root.traverse((node) => {
    const { skeleton } = node as SkinnedMesh;
    if (skeleton) skeleton.bones = skeleton.bones.map(original);
    if (isCopy(node)) copies.push(node);
  });
  for (const copy of copies) copy.removeFromParent();
}

/** Reads an FBX file, binary or text. */
export async function readFbx(reading: ReaderInput): Promise<ParsedFile> {
  const textures = new FbxTextures();
  let root: Group;
  let clips: AnimationClip[];
  try {
    const text = reading.bytes[0] === 0x4b ? undefined : checkedText(reading);
    root = parse(text ? new TextEncoder().encode(text).buffer : checkedBinary(reading), textures);
    root.animations = [];
    mergeDoubledBones(root);
    const records = text ? textRecords(text, CLIP_RECORDS) : binaryRecords(reading.bytes, CLIP_RECORDS);
    clips = fbxClips(records, root, reading.note);
  } catch (error) {
    throw damaged(reading.name, 'FBX', error);
  }
  const scenery: Object3D[] = [];
  root.traverse((node) => {
    delete node.userData.transformData;
    if (((node as Light).isLight || (node as Camera).isCamera) && !node.children.length) scenery.push(node);
  });
  // Each clone would light the whole scene once more.
  for (const node of scenery) node.removeFromParent();
  if (scenery.some(({ name }) => name)) reading.note('skipped', 'its lights and cameras are left out.');
  await textures.fill(root, reading);
  return { root, clips, unit: (Number(root.userData.unitScaleFactor) || 1) / 100 };
}
