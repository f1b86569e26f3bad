// The one GLB writer, for the command line and the Studio.
import type { AnimationClip, Object3D } from 'three';
import { fileError } from '../load/file-error.js';
import type { GltfFile } from '../load/gltf-file.js';
import type { ReadSideFile } from '../load/side-files.js';
import { quote } from '../runtime/errors.js';
import { AnimationWriter } from './animation.js';
import { Document } from './document.js';
import { exportModel } from './export-model.js';
import type { NodeIndices } from './file-nodes.js';
import { removeHiddenMeshes } from './hidden-meshes.js';
import { addPicture } from './pictures.js';
import { prune } from './prune.js';
import { mendSkins } from './skins.js';

/** A model to write. */
export interface GlbSource {
  /** Its file, as messages name it. */
  name: string;
  /** The model as it was loaded, or a copy, at rest. Meshes that are not visible are left out. */
  model: Object3D;
  /** The glTF file that it came from, if it did, as `load` keeps it. */
  gltf?: GltfFile;
  sideFile?: ReadSideFile;
}

/** The keys of a node's `userData` that hold corrections to the bone map. */
const BONE_MAP = ['humanoidBone', 'humanoidLacks'];

/** A glTF model's own file, with its pictures inside it and its bone map in its nodes' extras. */
async function reopen(
  { name, model, sideFile }: GlbSource,
  gltf: GltfFile,
): Promise<{ document: Document; indices: NodeIndices }> {
  const document = new Document(gltf.json, gltf.buffers);
  for (const image of document.list('images')) {
    if (image.uri === undefined) continue;
    const picture = await sideFile?.(image.uri);
    if (!picture)
      throw fileError(
        name,
        `it needs the texture ${quote(image.uri.slice(0, 200))}. Put that file beside it, or name it after the model.`,
      );
    Object.assign(image, addPicture(document, picture));
  }
  // The loader has given each node a name of its own, which a copy has too.
  const byName = new Map([...gltf.indices].map(([node, index]) => [node.name, index]));
  const indices = new Map<Object3D, number>();
  model.traverse((object) => {
    const index = byName.get(object.name);
    if (index === undefined) return;
    indices.set(object, index);
    const node = document.list('nodes')[index];
    for (const key of BONE_MAP) {
      if (key in object.userData || key in Object(node.extras))
        node.extras = { ...node.extras, [key]: object.userData[key] };
    }
  });
  return { document, indices };
}

/**
 * A model with just these clips, as a GLB. A glTF or VRM model keeps all else that its file had, and its own clips keep
 * their data. `warn` is told of what is left out. Nothing that is given is changed.
 */
export async function writeGlb(
  source: GlbSource,
  clips: readonly AnimationClip[],
  warn: (text: string) => void,
): Promise<Uint8Array<ArrayBuffer>> {
  const { model, gltf } = source;
  const { document, indices } = await (gltf ? reopen(source, gltf) : exportModel(model, warn));
  mendSkins(document);
  // A clip under another name still has the same tracks.
  const own = new Map(gltf?.clips.map(({ tracks }, index) => [tracks, document.list('animations')[index]]));
  const writer = new AnimationWriter(document, model, indices);
  document.json.animations = clips.flatMap((clip) => {
    const { name, tracks } = clip;
    if (own.has(tracks)) return { ...own.get(tracks), name };
    const { animation, leftOut } = writer.write(clip);
    if (animation.channels.length === 0) warn(`the clip ${quote(name)} moves nothing, so it is left out.`);
    else if (leftOut.length > 0) {
      const some = leftOut.slice(0, 3).map(quote).join(', ') + (leftOut.length > 3 ? ' and more' : '');
      warn(`the clip ${quote(name)} is written without ${some}, which a GLB has no place for.`);
    }
    return animation.channels.length > 0 ? animation : [];
  });
  const written = new Set(clips.map(({ tracks }) => tracks));
  if (removeHiddenMeshes(document, model, indices) || [...own.keys()].some((tracks) => !written.has(tracks)))
    prune(document, warn);
  return document.toGlb();
}
