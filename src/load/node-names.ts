import type { Bone, Mesh, Object3D } from 'three';
import { quote } from '../runtime/errors.js';
import { destinationOf } from '../three/retarget/track-destination.js';
import type { ParsedFile } from './contents.js';
import type { AddToReport } from './report.js';

/**
 * Gives each node that a track may want a name of its own. A mixer takes the first node of a name, and a track that
 * goes by a node's UUID finds nothing in a clone. Bones keep their names before meshes do.
 */
export function nameNodes({ root, clips }: ParsedFile, note: AddToReport): void {
  const nodes: Object3D[] = [];
  root.traverse((node) => nodes.push(node));
  const ordered = [...nodes.filter((node) => (node as Bone).isBone), ...nodes.filter((node) => !(node as Bone).isBone)];
  const namesakes = new Map<string, Object3D[]>();
  for (const node of ordered) namesakes.set(node.name, [...(namesakes.get(node.name) ?? []).slice(0, 8), node]);
  const destinations = clips.flatMap(({ tracks }) =>
    tracks.map((track) => {
      const { node, isTransform } = destinationOf(track, root);
      const rivals = node?.name ? (namesakes.get(node.name) as Object3D[]) : [];
      return {
        track,
        before: node?.name || node?.uuid,
        node: (isTransform ? rivals[0] : rivals.find((each) => (each as Mesh).morphTargetInfluences)) ?? node,
      };
    }),
  );

  const taken = new Set<string>();
  let number = 0;
  for (const node of ordered) {
    if (node === root && !node.name) continue;
    const { name } = node;
    while (!node.name || taken.has(node.name) || (node.name !== name && namesakes.has(node.name)))
      node.name = `${name || 'node'}_${++number}`;
    taken.add(node.name);
    if (name && node.name !== name)
      note('renamed', `two nodes are called ${quote(name)}, so one is now ${quote(node.name)}.`);
  }
  for (const { track, before, node } of destinations) {
    if (node?.name && before && track.name.startsWith(`${before}.`))
      track.name = node.name + track.name.slice(before.length);
  }
}
