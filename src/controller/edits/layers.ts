// Edits to layers and their masks.
import { quote } from '../../runtime/errors.js';
import type { Controller, Layer } from '../controller.js';
import { freeName, type Patch, patched, refusal, reordered } from './copying.js';
import { checkName } from './naming.js';
import { sourceOf, withLayer } from './tree.js';

/** Puts layers in the order of these old indexes, with each synced one still following its source. */
function relisted(controller: Controller, order: readonly number[], layers = controller.layers): Controller {
  const listed = order.map((old) => layers[old]);
  return patched(controller, {
    layers: listed.map((layer, at) => {
      if (!layer.sync) return layer;
      const source = order.indexOf(sourceOf(controller, order[at]));
      const { name } = listed[source];
      const byName =
        typeof layer.sync.layer === 'string' && listed.findIndex((each) => each.name === name && !each.sync) === source;
      return patched(layer, { sync: patched(layer.sync, { layer: byName ? name : source }) });
    }),
  });
}

function checkNoFollower(controller: Controller, index: number): void {
  const follower = controller.layers.find((layer, at) => layer.sync && sourceOf(controller, at) === index);
  if (follower)
    throw refusal(`The layer ${quote(follower.name)} is synced to this one. Remove it, or end its sync, first.`);
}

/** Adds an empty layer, on top. If its name is taken, it is numbered. */
export function addLayer(controller: Controller, wanted: string): Controller {
  const name = freeName(
    wanted,
    controller.layers.map((layer) => layer.name),
  );
  return { ...controller, layers: [...controller.layers, { name, states: [] }] };
}

/** Removes a layer that none is synced to. */
export function removeLayer(controller: Controller, index: number): Controller {
  checkNoFollower(controller, index);
  return relisted(
    controller,
    [...controller.layers.keys()].filter((at) => at !== index),
  );
}

/** Gives a layer another place in the order. */
export function moveLayer(controller: Controller, index: number, to: number): Controller {
  return relisted(controller, reordered([...controller.layers.keys()], index, to));
}

/** Renames a layer, also in those that are synced to it. */
export function renameLayer(controller: Controller, index: number, name: string): Controller {
  if (controller.layers[index]?.name === name) return controller;
  checkName(
    'layer',
    name,
    controller.layers.toSpliced(index, 1).map((layer) => layer.name),
  );
  const { layers } = withLayer(controller, index, (layer) => ({ ...layer, name }));
  return relisted(controller, [...layers.keys()], layers);
}

/** Changes a layer's settings. */
export function updateLayer(
  controller: Controller,
  index: number,
  patch: Patch<Pick<Layer, 'weight' | 'blending' | 'mask' | 'maskExclude' | 'maskExtraBones' | 'sync'>>,
): Controller {
  return withLayer(controller, index, (layer) => patched(layer, patch));
}

/** Makes an empty layer follow another or, with no `source`, ends that. */
export function syncLayer(controller: Controller, index: number, source: number | undefined): Controller {
  if (source === undefined) return updateLayer(controller, index, { sync: undefined });
  const { layers } = controller;
  if (source === index || !layers[source] || layers[source].sync) {
    throw refusal('A layer can be synced only to another layer that is not synced itself.');
  }
  if (source === sourceOf(controller, index)) return controller;
  if (layers[index]?.states?.length)
    throw refusal('A synced layer has no states of its own. Remove them, or sync a new layer.');
  checkNoFollower(controller, index);
  const { name } = layers[source];
  const isUnique = layers.filter((layer) => layer.name === name).length === 1;
  const sync = { layer: isUnique ? name : source };
  return withLayer(controller, index, (layer) =>
    patched(layer, { sync, initial: undefined, entry: undefined, anyState: undefined }),
  );
}

/** A node of a model, and whether a layer may move it. */
export interface MaskNode {
  /** What to call it in the mask. */
  readonly name: string;
  readonly on: boolean;
  readonly children: readonly MaskNode[];
}

/** Gives a layer the shortest mask that lets just these nodes move. Its entries in `foreign`, for other models, stay. */
export function setMask(
  controller: Controller,
  index: number,
  roots: readonly MaskNode[],
  foreign: (name: string) => boolean = () => false,
): Controller {
  return withLayer(controller, index, (layer) => {
    const [mask, maskExclude] = [layer.mask, layer.maskExclude].map((names) => names?.filter(foreign) ?? []);
    const isOpen = mask.length === 0 && roots.every(({ on }) => on);
    const visit = ({ name, on, children }: MaskNode, inherited: boolean): void => {
      if (on !== inherited) (on ? mask : maskExclude).push(name);
      for (const child of children) visit(child, on);
    };
    for (const root of roots) visit(root, isOpen);
    // Once there is a `mask`, what it does not name is out.
    if (isOpen && mask.length > 0) mask.unshift(...roots.map(({ name }) => name));
    return patched(layer, {
      mask: isOpen && mask.length === 0 ? undefined : mask,
      maskExclude: maskExclude.length > 0 ? maskExclude : undefined,
      // The two lists now say it of every node.
      maskExtraBones: undefined,
    });
  });
}
