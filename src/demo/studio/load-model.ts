import { type AnimationClip, LoadingManager } from 'three';
import dracoWasm from 'three/examples/jsm/libs/draco/gltf/draco_decoder.wasm?url';
import dracoWrapper from 'three/examples/jsm/libs/draco/gltf/draco_wasm_wrapper.js?url';
import { MeshoptDecoder } from 'three/examples/jsm/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/examples/jsm/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';
import { type Character, meshesOf } from './character.js';
import type { DroppedFile } from './dropped-files.js';

const MAX_MODEL_BYTES = 512 * 2 ** 20;

/** One white pixel, for a texture that is not at hand. */
const BLANK = 'data:image/gif;base64,R0lGODlhAQABAIAAAP///wAAACH5BAAAAAAALAAAAAABAAEAAAICRAEAOw==';

interface GltfJson {
  extensionsRequired?: string[];
  buffers?: { uri?: string }[];
  images?: { uri?: string }[];
}

/** Loads a `.glb`, or a `.gltf` whose side files are among `others`. Nothing that it names is ever fetched. */
export async function loadModel(main: DroppedFile, others: readonly DroppedFile[]): Promise<Character> {
  if (main.file.size > MAX_MODEL_BYTES) throw new Error('it is larger than the limit of 512 MiB.');
  const bytes = await main.file.arrayBuffer();
  checkStart(bytes);

  const notes = new Set<string>();
  const urls: string[] = [];
  const localise = (uri: string): string | undefined => {
    if (/^data:/i.test(uri)) return uri;
    const file = sideFile(uri, main, others);
    return file && urls[urls.push(URL.createObjectURL(file)) - 1];
  };
  const prepare = (json: GltfJson): void => {
    if (json.extensionsRequired?.includes('KHR_texture_basisu')) {
      throw new Error('its textures are KTX2, which the Studio does not read. Export it with PNG, JPEG or WebP.');
    }
    for (const buffer of json.buffers ?? []) {
      const { uri } = buffer;
      if (uri === undefined) continue;
      buffer.uri = localise(String(uri));
      if (!buffer.uri) throw new Error(`it needs "${uri}". Drop that file together with it: nothing is downloaded.`);
    }
    for (const image of json.images ?? []) {
      const { uri } = image;
      if (uri === undefined) continue;
      image.uri = localise(String(uri)) ?? BLANK;
      if (image.uri === BLANK) notes.add(`The texture "${uri}" was not dropped with the model, so it is blank.`);
    }
  };

  // Whatever else a file or an extension may ask for, only what is already in this page can be reached.
  const manager = new LoadingManager().setURLModifier((url) => (/^(?:data|blob):/i.test(url) ? url : BLANK));
  manager.onError = () => notes.add('A texture could not be decoded, so it is left out.');
  const draco = new DRACOLoader().setDecoderPath({ js: dracoWrapper, wasm: dracoWasm });
  const loader = new GLTFLoader(manager).setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder);
  loader.register((parser) => ({ name: 'dropped_files', beforeRoot: async () => prepare(parser.json) }));
  try {
    const { scene, animations } = await loader.parseAsync(bytes, '');
    if (!scene || meshesOf(scene).length === 0)
      throw new Error('it holds no mesh. Export the character with its clips.');
    if (animations.length === 0)
      notes.add('The model has no clips, so it stands still. Export it with its animations.');
    separateNames(animations, notes);
    return { name: main.file.name, model: scene, clips: animations, notes: [...notes] };
  } catch (error) {
    // The loader's own failures speak of its variables, not of the file.
    if (error instanceof Error && error.name === 'Error' && !error.message.startsWith('THREE.')) throw error;
    const detail = (error as { message?: string; error?: string }).message ?? (error as { error?: string }).error;
    throw new Error(`it is damaged, or not glTF 2.0. Export it again. (${detail})`, { cause: error });
  } finally {
    draco.dispose();
    for (const url of urls) URL.revokeObjectURL(url);
  }
}

function checkStart(bytes: ArrayBuffer): void {
  const start = new TextDecoder().decode(bytes.slice(0, 200)).trimStart();
  if (start.startsWith('version https://git-lfs')) {
    throw new Error('it is a Git LFS pointer, not the model. Run "git lfs pull" in its repository.');
  }
  if (!/^(?:glTF|\{)/.test(start)) throw new Error(bytes.byteLength ? 'it is not a glTF file.' : 'it is empty.');
  if (start[0] === 'g' && (bytes.byteLength < 12 || new DataView(bytes).getUint32(8, true) > bytes.byteLength)) {
    throw new Error('it is cut short. Copy or export it again.');
  }
}

/** The file at the URI's place beside the model or else, since chosen files come with no folders, the one of its name. */
function sideFile(uri: string, main: DroppedFile, others: readonly DroppedFile[]): File | undefined {
  const plain = (path: string): string => {
    const slashed = path.replaceAll('\\', '/').normalize().toLowerCase();
    try {
      return decodeURIComponent(slashed).toLowerCase();
    } catch {
      return slashed;
    }
  };
  const parts = plain(main.path).split('/').slice(0, -1);
  for (const part of plain(uri).split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '.') parts.push(part);
  }
  const exact = others.find(({ path }) => plain(path) === parts.join('/'));
  return (exact ?? others.find(({ file }) => plain(file.name) === parts.at(-1)))?.file;
}

function separateNames(clips: AnimationClip[], notes: Set<string>): void {
  const taken = new Set<string>();
  for (const clip of clips) {
    const { name } = clip;
    for (let number = 2; taken.has(clip.name); number++) clip.name = `${name} (${number})`;
    if (clip.name !== name) notes.add(`Several clips are called "${name}", so they are numbered here. Rename them.`);
    taken.add(clip.name);
  }
}
