import type { Write } from '../files/folder.js';
import type { Export } from './saving.js';
import type { Workbench } from './workbench.js';

/** Makes the GLB of an export, with the clips that the controller plays and `extras`. It changes no document. */
export async function prepareExport(
  { editor, library, host }: Workbench,
  path: string,
  extras: readonly string[],
  onLeftOut: (text: string) => void,
): Promise<Export> {
  const { setup, character, fitting } = editor;
  if (host.folder && [setup.model, ...setup.clipFiles].includes(path))
    throw new Error(`${path} is one of the character's own files. Export under another name.`);
  if (library.failure && character.path !== setup.model) throw new Error(library.failure);
  const { matches, clips } = fitting;
  const played = matches.map(({ name }, at) => clips.find((clip) => clip.name === name) ?? fitting.played[at]);
  const chosen = clips.filter(({ name }) => extras.includes(name));
  const byName = new Map([...chosen, ...played].map((clip) => [clip.name, clip]));
  const ordered = [...new Set([...played, ...chosen].map(({ name }) => name))].flatMap(
    (name) => byName.get(name) ?? [],
  );
  const { writeGlb } = await import('../../glb/write-glb.js');
  const { name, file, double = character.model } = character;
  const bytes = await writeGlb({ ...file, name, model: double }, ordered, onLeftOut);
  const glb: Write = { path, contents: new Blob([bytes], { type: 'model/gltf-binary' }) };
  return { glb, matches };
}
