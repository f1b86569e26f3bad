import type { Layer } from '../controller/controller.js';
import { quote } from '../runtime/errors.js';
import type { Conversion } from './conversion.js';
import type { Reference } from './fields.js';
import { humanoidMask } from './humanoid-mask.js';
import type { UnityObject } from './unity-file.js';
import type { Place } from './warnings.js';

type MaskLists = Pick<Layer, 'mask' | 'maskExclude' | 'maskExtraBones'>;

/** An Avatar Mask, as the fewest names of nodes or of humanoid bones that say the same. */
export function maskOf(
  reference: Reference | undefined,
  controller: UnityObject,
  place: Place,
  conversion: Conversion,
): MaskLists & Pick<Layer, 'maskTransformsOnly'> {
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
  const lists = listsOf(object, conversion, warn);
  // Unity's masks hold back no blend shapes.
  return Object.keys(lists).length > 0 ? { ...lists, maskTransformsOnly: true } : {};
}

function listsOf({ fields }: UnityObject, conversion: Conversion, warn: (message: string) => void): MaskLists {
  const name = quote(fields.text('m_Name'));
  const elements = fields.list('m_Elements');
  conversion.spend(elements.length);
  const weights = new Map(elements.map((element) => [element.text('m_Path'), element.flag('m_Weight')]));
  weights.delete('');
  const hasTransforms = [...weights.values()].includes(false);
  const humanoid = humanoidMask(fields.text('m_Mask'));

  // Unity masks a Humanoid's bones by body part, and all other nodes by transform.
  const { rigs } = conversion;
  if (rigs.has(true)) {
    // With no body part off, a transform that is on changes nothing.
    const extra = [...weights]
      .filter(([, on]) => humanoid || !on)
      .map(([path, on]) => [path.replace(/^.*\//s, ''), on]);
    return { ...humanoid?.lists, ...(extra.length > 0 && { maskExtraBones: Object.fromEntries(extra) }) };
  }
  if (!humanoid) return hasTransforms ? transformMask(weights, name, warn) : {};
  const parts = `the humanoid part of the mask ${name} (${humanoid.parts.join(', ') || 'nothing'})`;
  if (hasTransforms) {
    if (!rigs.has(false)) warn(`${parts} is left out for its transforms, as no file shows the clips to be Humanoid.`);
    return transformMask(weights, name, warn);
  }
  if (rigs.has(false) && rigs.size === 1) {
    warn(`${parts} is left out: as in Unity, it does nothing to clips that are not Humanoid.`);
    return {};
  }
  return humanoid.lists;
}

function transformMask(weights: Map<string, boolean>, name: string, warn: (message: string) => void): MaskLists {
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
