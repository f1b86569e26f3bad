import { LoadingManager, type Object3D } from 'three';
import { GLTFLoader, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { quote } from '../runtime/errors.js';
import type { ParsedFile } from './contents.js';
import { awaitDecoder, dracoDecoder } from './draco.js';
import { damaged, fileError } from './file-error.js';
import { keepPlayableChannels, POINTER } from './gltf-channels.js';
import { type GltfFile, type GltfJson, readGltfFile } from './gltf-file.js';
import { ensureScene } from './gltf-scene.js';
import type { GltfLoaderSettings } from './gltf-settings.js';
import type { ReaderInput } from './reading.js';
import { vrmBones } from './vrm.js';

/** One white pixel, for a texture that is not at hand. */
const BLANK = 'data:image/gif;base64,R0lGODlhAQABAIAAAP///wAAACH5BAAAAAAALAAAAAABAAEAAAICRAEAOw==';

/** Points each picture at a copy in memory. Returns the copies' URLs. */
async function localiseImages(json: GltfJson, { sideFile, note }: ReaderInput): Promise<string[]> {
  const urls: string[] = [];
  const images = (json.images ?? []).filter(({ uri }) => uri !== undefined && !/^data:/i.test(uri));
  const files = await Promise.all(images.map(({ uri }) => sideFile(String(uri))));
  images.forEach((image, index) => {
    const bytes = files[index];
    if (!bytes) note('skipped', `the texture ${quote(image.uri)} was not found with the model, so it is blank.`);
    image.uri = bytes ? urls[urls.push(URL.createObjectURL(new Blob([bytes]))) - 1] : BLANK;
  });
  return urls;
}

/** Reads a GLB, glTF, VRM or VRM animation. */
export async function readGltf(reading: ReaderInput): Promise<ParsedFile> {
  const { name, note, textures } = reading;
  const read = async (): Promise<GltfFile> => {
    const file = await readGltfFile(reading);
    ensureScene(file.json);
    return file;
  };
  const file = await read().catch((error) => {
    throw error.name === 'AbortError' ? error : damaged(name, 'glTF 2.0', error);
  });
  // The loader writes in what it is given. A copy doubles the memory, so it is made only for a writer.
  const json = reading.keepsJson ? structuredClone(file.json) : file.json;
  // The loader knows the indices only of the nodes in the last scene that it makes.
  Object.assign(json, { scenes: [ensureScene(json)], scene: 0 });
  const uses = (pattern: RegExp): boolean => pattern.test(String([json.extensionsUsed, json.extensionsRequired]));

  // Whatever else a file or an extension may ask for, only what is already in memory can be reached.
  const manager = new LoadingManager().setURLModifier((url) => (/^(data|blob):/i.test(url) ? url : BLANK));
  manager.onError = () => note('skipped', 'a texture could not be decoded, so it is left out.');
  const loader = new GLTFLoader(manager);
  if (uses(/meshopt/))
    loader.setMeshoptDecoder((await import('three/addons/libs/meshopt_decoder.module.js')).MeshoptDecoder);
  reading.configureGltf?.(loader as unknown as GltfLoaderSettings);
  const draco = uses(/draco/) && !loader.dracoLoader ? await dracoDecoder() : undefined;
  if (draco) loader.setDRACOLoader(draco);
  if (textures && !loader.ktx2Loader && json.extensionsRequired?.includes('KHR_texture_basisu')) {
    throw fileError(
      name,
      'its textures are KTX2. Give the loader a KTX2Loader in the option "configureGltf", or export it with PNG, JPEG or WebP.',
    );
  }
  let lengths: number[] = [];
  loader.register((parser: GLTFParser) => {
    parser.loadBuffer = async (index) => file.buffers[index]?.buffer as ArrayBuffer;
    if (!textures) parser.assignTexture = async () => null;
    const beforeRoot = (): null => {
      lengths = keepPlayableChannels(json, POINTER in parser.plugins, note);
      return null;
    };
    return { name: 'framechart_files', beforeRoot };
  });

  const urls = textures ? await localiseImages(json, reading) : [];
  try {
    if (uses(/draco/) && loader.dracoLoader) await awaitDecoder(name, loader.dracoLoader);
    await reading.turn();
    const { scene, animations, parser, userData } = await loader.parseAsync(json as unknown as string, '');
    scene.traverse((node: Object3D) => {
      const index = parser.associations.get(node)?.nodes;
      if (index !== undefined) file.indices.set(node, index);
    });
    for (const [index, clip] of animations.entries()) clip.duration = Math.max(clip.duration, lengths[index] ?? 0);
    file.clips = animations;
    return { root: scene, clips: animations, unit: 1, bones: vrmBones(file), gltf: file, userData };
  } catch (error) {
    throw damaged(name, 'glTF 2.0', error);
  } finally {
    draco?.dispose();
    for (const url of urls) URL.revokeObjectURL(url);
  }
}
