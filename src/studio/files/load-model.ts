import { loadCharacter } from 'framechart/load';
import { decode } from '../../controller/text/decode.js';
import { load as loadKeepingFile } from '../../load/load-character.js';
import { type Character, meshesOf } from '../work/character.js';
import type { NamedBones } from './character-file.js';
import { fileName, type StudioFile } from './studio-file.js';

/** What a character is made from. */
export interface Recipe {
  model: StudioFile;
  clipFiles: readonly StudioFile[];
  /** Where its buffers and pictures are looked for. Nothing that a model names is fetched. */
  sideFiles: readonly StudioFile[];
  /** By the path of the model, or of a clip file. */
  bones: ReadonlyMap<string, NamedBones>;
}

type Source = { name: string; bytes: Blob };

const sourceOf = async (file: StudioFile): Promise<Source> => ({ name: file.path, bytes: await file.read() });

/** A source that is read only if the model asks for it, since a folder may hold thousands of pictures. */
function lazily(file: StudioFile, used?: Set<string>): Source {
  const arrayBuffer = async (): Promise<ArrayBuffer> => {
    used?.add(file.path);
    return (await file.read()).arrayBuffer();
  };
  const bytes = { size: file.size, arrayBuffer };
  return { name: file.path, bytes: bytes as Blob };
}

/** Whether a file has a body to show, rather than clips alone. One that cannot be made out is left for the loader to explain. */
export async function holdsMesh(file: StudioFile): Promise<boolean> {
  if (!/\.(?:fbx|glb|gltf)$/i.test(file.path)) return /\.vrm$/i.test(file.path);
  const text = await file.read().then(
    async (blob) => decode(new Uint8Array(await blob.slice(0, 2 ** 24).arrayBuffer())),
    () => '',
  );
  if (/^Kaydara FBX|FBXHeaderExtension/.test(text)) return text.includes('Vertices');
  return text.includes('"meshes"') || !text.includes('"animations"');
}

/** One file's skeleton, for correcting its bone map. */
export async function loadRig(file: StudioFile, sideFiles: readonly StudioFile[]): ReturnType<typeof loadCharacter> {
  return loadCharacter(
    await sourceOf(file),
    sideFiles.map((side) => lazily(side)),
  );
}

/** Loads a model with its clips. A clip file that cannot be used is given to `leaveOut`, and the rest still are. */
export async function loadModel(
  recipe: Recipe,
  leaveOut: (file: StudioFile, reason: string) => void,
): Promise<Character> {
  const { model: main, sideFiles, bones } = recipe;
  // The Studio names the file itself.
  const reasonOf = (error: unknown, file: StudioFile): string =>
    (error as Error).message.replace(`${fileName(file)}: `, '');
  const source = await sourceOf(main);
  const others = new Map<StudioFile, Source>();
  for (const file of recipe.clipFiles) {
    await sourceOf(file).then(
      (read) => others.set(file, read),
      (error) => leaveOut(file, reasonOf(error, file)),
    );
  }
  const used = new Set<string>();
  const sides = sideFiles.map((file) => lazily(file, used));
  const load = (sources: Iterable<Source>): ReturnType<typeof loadKeepingFile> => {
    const list = [...sources];
    const clipBones = list.map(({ name }) => bones.get(name));
    return loadKeepingFile(source, [...list, ...sides], { bones: bones.get(main.path), clipBones }, true);
  };
  const { model, clips, report, clone, gltf, sideFile } = await load(others.values()).catch(async (failure) => {
    await (others.size > 0 ? load([]) : Promise.reject(failure)).catch((cause) =>
      Promise.reject(new Error(reasonOf(cause, main), { cause })),
    );
    // The message names the file at fault, so each round finds one.
    for (;;) {
      try {
        return await load(others.values());
      } catch (error) {
        const files = [...others.keys()];
        const culprit = files.find((file) => (error as Error).message.startsWith(`${fileName(file)}: `)) ?? files[0];
        if (!others.delete(culprit)) throw error;
        leaveOut(culprit, reasonOf(error, culprit));
      }
    }
  });
  if (meshesOf(model).length === 0)
    throw new Error('it holds no mesh. Drop it together with the character that is to play it.');

  const notes = report.map(({ message }) => message);
  if (clips.length === 0) notes.push('The model has no clips, so it stands still. Drop its animations here.');
  return {
    name: fileName(main),
    path: main.path,
    sideFiles: used,
    model,
    double: clone(),
    clips,
    notes,
    file: { gltf, sideFile },
  };
}
