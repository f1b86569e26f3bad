import type { Controller } from '../controller/controller.js';
import { parseController } from '../controller/parse-controller.js';
import { FramechartError, quote } from '../runtime/errors.js';
import { Conversion } from './conversion.js';
import { badFile, fileText } from './file-text.js';
import { layersOf } from './layers.js';
import type { FileContents, ImportOptions } from './options.js';
import { isContents } from './project.js';
import { readUnityFile, type UnityFile, type UnityObject } from './unity-file.js';

/** What `importController` returns. */
export interface ImportResult {
  /** Plain JSON for the Animator. It has `parameters`, and every layer has `states`, even when they are empty. */
  controller: Controller & Required<Pick<Controller, 'parameters'>>;
  /** A sentence or two for each thing that was guessed, changed or left behind, naming its layer and state. */
  warnings: string[];
}

const FILE = 'The controller file';

/**
 * Converts a Unity Animator Controller (a `.controller` file in Unity's text format) to a controller for the Animator.
 * Throws a `FramechartError`: `BAD_UNITY_FILE` for a file that cannot be read, `LIMIT_EXCEEDED` for one past the limits.
 */
export function importController(text: FileContents, options: ImportOptions = {}): ImportResult {
  if (!isContents(text)) {
    throw new FramechartError(
      'BAD_ARGUMENT',
      `importController: pass the contents of a .controller file, as a string or a Uint8Array, not ${quote(text)}.`,
    );
  }
  const source = fileText(text, FILE);
  const file = readUnityFile(source, FILE);
  const [main, ...others] = controllersIn(file, source);
  const conversion = new Conversion(main.fields, options?.assets);
  const { warnings, parameters } = conversion;
  for (const doubt of file.doubts) warnings.add({}, doubt);
  for (const other of others) {
    warnings.add(
      {},
      `The file also holds the controller ${quote(other.fields.text('m_Name'))}, which is not imported.`,
    );
  }

  const layers = layersOf(main, conversion);
  if (layers.length === 0) {
    warnings.add({}, 'The controller has no layers, so an empty one is added.');
    layers.push({ name: 'Base Layer', states: [] });
  }
  conversion.clips.name(options?.clips, (name) => parameters.has(name));
  const controller = { version: 1, name: main.fields.text('m_Name'), parameters: parameters.toJSON(), layers } as const;
  // The Animator has limits of its own, and it is better to learn of them now.
  parseController(controller);
  return { controller, warnings: warnings.list() };
}

/** The file's controllers, its main one first, or an error that says what the file is instead. */
function controllersIn(file: UnityFile, text: string): UnityObject[] {
  const objects = [...file.objects.values()];
  const controllers = objects.filter(({ kind }) => kind === 'controller');
  controllers.sort((a, b) => Number(b.id === '9100000') - Number(a.id === '9100000'));
  const fields = controllers[0]?.fields;

  const oldClass = objects.some(({ className }) => ['State', 'StateMachine', 'Transition'].includes(className));
  if (oldClass || fields?.has('m_Layers') || fields?.has('m_AnimatorEvents')) {
    throw badFile(
      `${FILE} is from Unity 4, whose layout differs. Open the project in Unity 5 or later, change the controller ` +
        'and save it (or call AssetDatabase.ForceReserializeAssets), then import it again.',
    );
  }
  if (fields?.has('m_AnimatorLayers')) return controllers;
  if (fields)
    throw badFile(`${FILE} is cut short: its controller has no m_AnimatorLayers. Restore it from version control.`);

  const override = objects.find(({ kind }) => kind === 'override controller');
  if (override) {
    const guid = override.fields.reference('m_Controller')?.guid;
    throw badFile(
      `${FILE} is an Animator Override Controller, which holds no states. Import the controller that it is based on` +
        `${guid ? ` (its .meta has the guid ${guid})` : ''}, and swap the clips with the clip mapping.`,
    );
  }
  throw badFile(`${FILE} ${whatItIs(file, text)}`);
}

function whatItIs({ firstClass, objects }: UnityFile, text: string): string {
  const start = text.trimStart();
  const fix = "Pass the contents of a .controller file from a Unity project's Assets folder.";
  if ([...objects.values()].some(({ kind }) => kind === 'state' || kind === 'transition' || kind === 'state machine')) {
    return 'has states or transitions, but no AnimatorController: it may be cut short. Restore it from version control.';
  }
  if (firstClass) return `holds a Unity ${firstClass}, and no AnimatorController. ${fix}`;
  if (start === '') return `is empty. ${fix}`;
  if ('%YAML'.startsWith(start.slice(0, 5))) return `holds no Unity objects: it may be cut short. ${fix}`;
  if (start.startsWith('fileFormatVersion:')) return 'is a .meta file. Pass the .controller file beside it.';
  if (start.startsWith('{')) return 'is JSON. A JSON controller needs no import: give it to the Animator.';
  if (start.startsWith('<')) return 'is a web page, as a server sends for a wrong address. Download the raw file.';
  if (/^.{0,500}\.controller$/.test(start)) return `is only a file's name. ${fix}`;
  return `holds no Unity objects. ${fix}`;
}
