import { fileName, isJson, isKind, type StudioFile } from '../files/studio-file.js';
import type { Editor } from './editor.js';
import type { Library } from './library.js';

/** Says what became of each file of a drop that is not in use. Those with the same reason share a message. */
export function unusedFiles(
  files: readonly StudioFile[],
  library: Library,
  { setup: cast, sheet, character }: Editor,
): string[] {
  const { leftOut } = library;
  const hasUnity = sheet.path !== '' && !isJson(sheet.path);
  const is = (kind: Parameters<typeof isKind>[0], { path }: StudioFile): boolean => isKind(kind, path);
  const all = library.files;
  const reasonOf = (file: StudioFile): string | undefined => {
    const { path } = file;
    if (path === cast.model) return undefined;
    // The importer reads what its controller leads to, and says itself what it missed.
    if (hasUnity && is('unity', file) && (all.has(`${path}.meta`) || !/controller$|fbx$/i.test(path))) return undefined;
    if (is('controller', file)) return 'only one controller is open at a time. Choose another in the Files tab.';
    if (is('characterFile', file)) return 'only one character is open at a time. Choose another in the Files tab.';
    if (is('character', file)) {
      if (!all.has(path)) return undefined;
      if (cast.model === undefined)
        return 'clips need a model. Drop the character that is to play them, or choose it in the Files tab.';
      return (
        leftOut.get(path) ?? (cast.clipFiles.includes(path) ? undefined : 'tick it in the Files tab to use its clips.')
      );
    }
    if (is('unity', file)) return 'such files describe clips. Now drop the .controller that uses them.';
    if (character.sideFiles?.has(path)) return undefined;
    if (is('side', file))
      return /\.(?:gltf|fbx)$/i.test(cast.model ?? '')
        ? `${character.name} asks for no file of that name.`
        : 'such files belong to a .gltf or .fbx model. Now drop that.';
    if (/\.(?:blend|dae|obj)$/i.test(path))
      return "it is not glTF or FBX. Export it as .glb, from Blender or with Unity's glTFast.";
    return 'the Studio opens .glb, .gltf, .vrm, .fbx, .bvh, .controller and .json files.';
  };
  const groups = new Map<string, string[]>();
  for (const file of files) {
    const reason = reasonOf(file);
    if (reason !== undefined && !groups.get(reason)?.push(fileName(file))) groups.set(reason, [fileName(file)]);
  }
  return [...groups].map(
    ([reason, names]) => `${names.join(', ')} ${names.length > 1 ? 'were' : 'was'} not used: ${reason}`,
  );
}
