import { meshesOf } from '../work/character.js';
import { readCharacter } from './character-file.js';
import { loadController } from './load-controller.js';
import { loadRig } from './load-model.js';
import { fileName, isJson, isKind, type StudioFile } from './studio-file.js';
import { checkUnityFile } from './unity-faults.js';

/** What a file must hold, since the one that it would replace does. */
export interface Needs {
  mesh?: boolean;
  picture?: boolean;
  /** That file, to compare one of Unity's with. */
  earlier?: StudioFile;
}

async function open(file: StudioFile, sideFiles: readonly StudioFile[], needs: Needs): Promise<void> {
  const { path } = file;
  if (file.size === 0) throw new Error('it is empty. Copy, download or export it again.');
  if (isKind('characterFile', path)) await readCharacter(file);
  else if (isJson(path)) await loadController(file, [], undefined, () => {});
  else if (isKind('character', path)) {
    const { model } = await loadRig(file, sideFiles);
    if (needs.mesh && meshesOf(model).length === 0) throw new Error('it holds no mesh, unlike the model of that name.');
  } else if (needs.earlier && isKind('unity', path)) await checkUnityFile(file, needs.earlier);
  else if (needs.picture) {
    const picture = await createImageBitmap(await file.read()).catch((cause) => {
      throw new Error('it is damaged, or not a picture. Export it again.', { cause });
    });
    picture.close();
  }
}

/** Why a file cannot be used, if it cannot, in a sentence that starts with "it". */
export function faultOf(file: StudioFile, sideFiles: readonly StudioFile[], needs: Needs): Promise<string | undefined> {
  return open(file, sideFiles, needs).then(
    () => undefined,
    (error: Error) => error.message.replace(`${fileName(file)}: `, ''),
  );
}
