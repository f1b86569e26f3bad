import type { Object3D } from 'three';
import type { Document } from './document.js';
import { type NodeIndices, primitivesOf } from './file-nodes.js';
import { objectsIn } from './json.js';

/** Takes the meshes that are not visible within a model off their nodes, and says whether there were any. The nodes stay. */
export function removeHiddenMeshes(document: Document, model: Object3D, indices: NodeIndices): boolean {
  const isShown = (object: Object3D): boolean =>
    object === model || (object.visible && isShown(object.parent ?? model));
  const nodes = document.list('nodes');
  const emptied = new Set<number | undefined>();
  let found = false;
  for (const [object, index] of indices) {
    const node = nodes[index];
    const shown = primitivesOf(object, indices).map(isShown);
    if (node.mesh === undefined || !shown.includes(false)) continue;
    found = true;
    const mesh = document.list('meshes')[node.mesh];
    const primitives = mesh.primitives.filter((_, at) => shown[at]);
    if (primitives.length === 0) {
      for (const key of ['mesh', 'skin', 'weights'] as const) delete node[key];
      emptied.add(index);
    } else if (nodes.some((other) => other !== node && other.mesh === node.mesh)) {
      node.mesh = document.add('meshes', { ...mesh, primitives });
    } else mesh.primitives = primitives;
  }

  // Neither a clip nor a VRM's expression may drive a mesh that has gone.
  for (const animation of document.list('animations')) {
    animation.channels = animation.channels.filter(
      ({ target }) => target.path !== 'weights' || !emptied.has(target.node),
    );
  }
  document.json.animations = document.list('animations').filter(({ channels }) => channels.length > 0);
  for (const holder of objectsIn(document.json.extensions?.VRMC_vrm)) {
    for (const key of ['morphTargetBinds', 'meshAnnotations']) {
      const kept = (holder[key] as { node: number }[] | undefined)?.filter(({ node }) => !emptied.has(node));
      if (kept) holder[key] = kept.length > 0 ? kept : undefined;
    }
  }
  return found;
}
