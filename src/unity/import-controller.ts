import type { Controller } from '../controller/controller.js';
import { parseController } from '../controller/parse-controller.js';
import { FramechartError, quote } from '../runtime/errors.js';
import { ANY, checkOptions } from '../runtime/options.js';
import { Conversion } from './conversion.js';
import { badFile, fileText } from './file-text.js';
import type { ImportedClip } from './keyframes.js';
import { layersOf } from './layers.js';
import type { FileContents, ImportOptions } from './options.js';
import { isContents } from './project.js';
import { readUnityFile, type UnityFile, type UnityObject } from './unity-file.js';

/** What `importController` returns. */
export interface ImportResult {
  /** Plain JSON for the Animator. It has `parameters`, and every layer has `states`, even when they are empty. */
  controller: Controller & Required<Pick<Controller, 'parameters'>>;
  /** The keyframes of the `.anim` files and embedded clips that it plays. Give each to `AnimationClip.parse`. */
  clips: ImportedClip[];
  /**
   * A sentence or two for each thing that was guessed, changed or left behind, naming its layer and state.
   *
   * Damage is mended in these ways:
   * - A transition with a condition on a deleted parameter, or one that cannot be expressed, is muted. A condition on a
   *   parameter whose type has changed reads true as 1 and false as 0.
   * - A blend tree whose parameter is deleted or is no number gets a new float. One in a file that was not passed gives
   *   way to a clip named after its state. A tree or a machine that holds itself is cut off where it repeats.
   * - A missing or stripped object, a transition to a deleted state, and an asset that cannot be read are left out.
   * - The second of two siblings of one name becomes `Name (2)`. Of a repeated parameter, file id or state, the first
   *   is kept.
   * - NaN, infinity or a number out of range gives way to the default, or to the nearest number that is allowed.
   *
   * A script is named if its `.meta` was passed. Transitions' names, and objects that no layer leads to, have no effect
   * in Unity, and get no warning.
   */
  warnings: string[];
}

const FILE = 'The controller file';

/**
 * Converts a Unity Animator Controller (a `.controller` file in Unity's text format) to a controller for the Animator.
 * For an `.overrideController`, pass the controller that it is based on among the assets.
 * Throws a `FramechartError`: `BAD_UNITY_FILE` for a file that cannot be read, `LIMIT_EXCEEDED` for one past the limits.
 */
export function importController(text: FileContents, options: ImportOptions = {}): ImportResult {
  checkOptions('importController', options, { assets: ANY, cuts: ANY, frameRate: ANY, clips: ANY });
  if (!isContents(text)) {
    throw new FramechartError(
      'BAD_ARGUMENT',
      `importController: pass the contents of a .controller file, as a string or a Uint8Array, not ${quote(text)}.`,
    );
  }
  const source = fileText(text, FILE);
  const file = readUnityFile(source, FILE);
  const [main, ...others] = controllersIn(file, source);
  const conversion = new Conversion(main, options ?? {});
  const { warnings, parameters } = conversion;
  const { base } = conversion.overrides;
  if (base !== main) checkLayout(base.file, base, base.origin.file);
  for (const doubt of file.doubts) warnings.add({}, doubt);
  for (const other of others) {
    warnings.add(
      {},
      `The file also holds the controller ${quote(other.fields.text('m_Name'))}, which is not imported.`,
    );
  }

  const layers = layersOf(base, conversion);
  if (layers.length === 0) {
    warnings.add({}, 'The controller has no layers, so an empty one is added.');
    layers.push({ name: 'Base Layer', states: [] });
  }
  const clips = conversion.clips.finish(options?.clips, (name) => parameters.has(name));
  const controller = { version: 1, name: main.fields.text('m_Name'), parameters: parameters.toJSON(), layers } as const;
  // The Animator has limits of its own, and it is better to learn of them now.
  parseController(controller);
  return { controller, clips, warnings: warnings.list() };
}

/** The file's controllers or else its override controllers, its main one first, or an error that says what it is instead. */
function controllersIn(file: UnityFile, text: string): UnityObject[] {
  const isMain = ({ id }: UnityObject): number => Number(id === '9100000' || id === '22100000');
  const objects = [...file.objects.values()].sort((a, b) => isMain(b) - isMain(a));
  const controllers = objects.filter(({ kind }) => kind === 'controller');
  checkLayout(file, controllers[0], FILE);
  const found = controllers.length > 0 ? controllers : objects.filter(({ kind }) => kind === 'override controller');
  if (found.length === 0) throw badFile(`${FILE} ${whatItIs(file, text)}`);
  return found;
}

function checkLayout({ objects }: UnityFile, controller: UnityObject | undefined, name: string): void {
  const fields = controller?.fields;
  const oldClass = [...objects.values()].some(({ className }) =>
    ['State', 'StateMachine', 'Transition'].includes(className),
  );
  if (oldClass || fields?.has('m_Layers') || fields?.has('m_AnimatorEvents')) {
    throw badFile(
      `${name} is from Unity 4, whose layout differs. Open the project in Unity 5 or later, change the controller ` +
        'and save it (or call AssetDatabase.ForceReserializeAssets), then import it again.',
    );
  }
  if (fields && !fields.has('m_AnimatorLayers')) {
    throw badFile(`${name} is cut short: its controller has no m_AnimatorLayers. Restore it from version control.`);
  }
}

function whatItIs({ firstClass, objects }: UnityFile, text: string): string {
  const start = text.trimStart();
  const fix = "Pass the contents of a .controller file from a Unity project's Assets folder.";
  if ([...objects.values()].some(({ kind }) => kind === 'state' || kind === 'transition' || kind === 'state machine')) {
    return 'has states or transitions, but no AnimatorController: it may be cut short. Restore it from version control.';
  }
  if (firstClass === 'AnimationClip')
    return 'holds a Unity AnimationClip, and no AnimatorController. For a clip alone, use importClip, or framechart import.';
  if (firstClass) return `holds a Unity ${firstClass}, and no AnimatorController. ${fix}`;
  if (start === '') return `is empty. ${fix}`;
  if ('%YAML'.startsWith(start.slice(0, 5))) return `holds no Unity objects: it may be cut short. ${fix}`;
  if (start.startsWith('fileFormatVersion:')) return 'is a .meta file. Pass the .controller file beside it.';
  if (start.startsWith('{')) return 'is JSON. A JSON controller needs no import: give it to the Animator.';
  if (start.startsWith('<')) return 'is a web page, as a server sends for a wrong address. Download the raw file.';
  if (/^.{0,500}\.controller$/.test(start)) return `is only a file's name. ${fix}`;
  return `holds no Unity objects. ${fix}`;
}
