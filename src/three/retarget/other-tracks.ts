import { type KeyframeTrack, type Mesh, type Object3D, PropertyBinding } from 'three';
import { restOf } from '../rest-pose.js';
import { destinationOf } from './track-destination.js';

/** What a track must be called to reach a node: by name where that finds it, so that it plays on clones too. */
export function trackName(model: Object3D, node: Object3D, property: string): string {
  const name = `${node.name}.${property}`;
  return node.name && destinationOf({ name }, model).node === node ? name : `${node.uuid}.${property}`;
}

/** A copy of a track under another name. */
export function renamed(track: KeyframeTrack, name: string): KeyframeTrack {
  return Object.assign(track.clone(), { name });
}

/** A morph track's curves, each on every mesh of the target that has a morph target of its name. */
function morphTracks(track: KeyframeTrack, mesh: Mesh, index: string | undefined, target: Object3D): KeyframeTrack[] {
  const { morphTargetDictionary: dictionary = {} } = mesh;
  const twin = PropertyBinding.findNode(target, mesh.name) as Mesh | null;
  const isSame = JSON.stringify(twin?.morphTargetDictionary) === JSON.stringify(dictionary);
  if (twin && isSame) return [track.clone()];
  const tracks: KeyframeTrack[] = [];
  const size = track.getValueSize();
  const count = index === undefined ? Object.keys(dictionary).length : 1;
  // A cubic spline has a tangent on each side of its values.
  const parts = size === 3 * count ? 3 : 1;
  for (const [name, number] of Object.entries(dictionary)) {
    if ((index !== undefined && index !== name && index !== String(number)) || /^\d+$/.test(name)) continue;
    target.traverse((node) => {
      const own = (node as Mesh).morphTargetDictionary?.[name];
      if (typeof own !== 'number') return;
      const values = Float32Array.from(
        { length: track.times.length * parts },
        (_, at) => track.values[(at * size) / parts + (index === undefined ? number : 0)],
      );
      // A copy keeps the track's steps or its spline.
      tracks.push(Object.assign(renamed(track, trackName(target, node, `morphTargetInfluences[${own}]`)), { values }));
    });
  }
  return tracks;
}

/**
 * What a track that moves no humanoid bone becomes on the target: a face's morph targets go by their names, and a
 * tail or a prop turns if the target has one of that name which rests alike. Nothing, if it has no counterpart.
 */
export function counterparts(track: KeyframeTrack, source: Object3D, target: Object3D): KeyframeTrack[] {
  const { node, property, index, isTransform } = destinationOf(track, source);
  if (node && property === 'morphTargetInfluences') return morphTracks(track, node as Mesh, index, target);
  const twin = destinationOf(track, target).node;
  if (!twin || twin === target) return [];
  if (!isTransform) return [track.clone()];
  const isAlike =
    node &&
    node.parent?.name === twin.parent?.name &&
    restOf(node).quaternion.normalize().angleTo(restOf(twin).quaternion.normalize()) < 0.02;
  return isAlike && property === 'quaternion' ? [track.clone()] : [];
}
