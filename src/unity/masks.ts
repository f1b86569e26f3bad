import type { Layer } from '../controller/controller.js';
import { quote } from '../runtime/errors.js';
import type { Conversion } from './conversion.js';
import type { Reference } from './fields.js';
import type { UnityObject } from './unity-file.js';
import type { Place } from './warnings.js';

/** The order of the words in a mask's `m_Mask`. */
const BODY_PARTS = [
  ...['root', 'body', 'head', 'left leg', 'right leg', 'left arm', 'right arm', 'left fingers', 'right fingers'],
  ...['left foot IK', 'right foot IK', 'left hand IK', 'right hand IK'],
];

/** An Avatar Mask's transforms, as the fewest node names that say the same. Its humanoid part gets a warning. */
export function maskOf(
  reference: Reference | undefined,
  controller: UnityObject,
  place: Place,
  conversion: Conversion,
): Pick<Layer, 'mask' | 'maskExclude'> {
  if (!reference) return {};
  const warn = (message: string): void => conversion.warnings.add(place, message);
  const object = conversion.project.find(reference, controller.file);
  if (object?.kind !== 'mask') {
    warn(
      `its Avatar Mask (${reference.guid ? `guid ${reference.guid}` : `file id ${reference.fileID}`}) was not found, so ` +
        'it moves every node. Pass the .mask file and its .meta as assets, or list the bones in the layer\'s "mask".',
    );
    return {};
  }
  const name = quote(object.fields.text('m_Name'));
  const words = object.fields.text('m_Mask').match(/.{8}/g) ?? [];
  if (words.some((word) => word === '00000000')) {
    const parts = BODY_PARTS.filter((_, index) => words[index] && words[index] !== '00000000').join(', ') || 'nothing';
    warn(
      `the humanoid part of the mask ${name} (${parts}) is not carried over. List those bones in the layer's "mask".`,
    );
  }

  const elements = object.fields.list('m_Elements');
  conversion.spend(elements.length);
  const weights = new Map(elements.map((element) => [element.text('m_Path'), element.flag('m_Weight')]));
  weights.delete('');
  if (![...weights.values()].includes(false)) return {};

  const mask = new Set<string>();
  const maskExclude = new Set<string>();
  const byName = new Map<string, Set<boolean>>();
  for (const [path, on] of weights) {
    const cut = path.lastIndexOf('/');
    const node = path.slice(cut + 1);
    byName.set(node, (byName.get(node) ?? new Set<boolean>()).add(on));
    const inherited = cut !== -1 && (weights.get(path.slice(0, cut)) ?? false);
    if (on !== inherited) (on ? mask : maskExclude).add(node);
  }
  for (const node of [...mask, ...maskExclude]) {
    if (byName.get(node)?.size === 2)
      warn(`the mask ${name} treats two nodes called ${quote(node)} differently. Rename one.`);
  }
  for (const node of mask) maskExclude.delete(node);
  return { mask: [...mask], ...(maskExclude.size > 0 && { maskExclude: [...maskExclude] }) };
}
