import { Animator, type Controller } from 'framechart/three';
import type { Write } from '../files/folder.js';
import type { OpenPaths } from './editor.js';
import { fitController, refusalOf, withMatches } from './fitting.js';
import { rootNodeOf } from './measures.js';
import type { Export } from './saving.js';
import type { Workbench } from './workbench.js';

/** Makes the GLB of an export, with the clips that the controller plays and `extras`. It changes no document. */
export async function prepareExport(
  { editor, library, host }: Workbench,
  path: string,
  extras: readonly string[],
  onLeftOut: (text: string) => void,
  shown: OpenPaths = editor.shown,
): Promise<Export> {
  const { setup, character } = editor;
  const [sheet, { history }] = editor.sheetsOf(shown);
  if (history.present !== setup)
    throw new Error('Nothing was exported: another character has been opened since. Export again.');
  const { controller } = sheet.history.present;
  const fitting = fitController(controller, character, setup.choices, sheet.clips);
  if (host.folder && [setup.model, ...setup.clipFiles].includes(path))
    throw new Error(`${path} is one of the character's own files. Export under another name.`);
  if (library.failure && character.path !== setup.model) throw new Error(library.failure);
  const { matches, clips } = fitting;
  const played = matches.flatMap(({ name }) => clips.find((clip) => clip.name === name) ?? []);
  const standIns = fitting.played.filter((_, at) => matches[at].name === undefined);
  const all = [...played, ...standIns, ...clips.filter(({ name }) => extras.includes(name))];
  const unique = all.filter((clip, at) => all.findIndex(({ name }) => name === clip.name) === at);
  const { name, file, double = character.model } = character;
  try {
    const options = { rootMotion: rootNodeOf(character.model, fitting), onWarning: (): void => {} };
    new Animator<Controller>(double, unique, withMatches(controller, matches), options).dispose();
  } catch (cause) {
    throw new Error(`Nothing was exported, since a game could not play it. ${refusalOf(cause)}`, { cause });
  }
  const { writeGlb } = await import('../../glb/write-glb.js');
  const bytes = await writeGlb({ ...file, name, model: double }, unique, onLeftOut);
  const glb: Write = { path, contents: new Blob([bytes], { type: 'model/gltf-binary' }) };
  return { glb, matches };
}
