import { type AnimationClip, InterpolateDiscrete, type KeyframeTrack, type Mesh, type Object3D } from 'three';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
import { aimOf } from '../three/retarget/aim.js';
import type { Document } from './retarget-document.js';

const PATHS: Record<string, [path: string, type: string, size: number]> = {
  position: ['translation', 'VEC3', 3],
  quaternion: ['rotation', 'VEC4', 4],
  scale: ['scale', 'VEC3', 3],
  morphTargetInfluences: ['weights', 'SCALAR', 1],
};
const FLOAT = 5126;

function interpolationOf(track: KeyframeTrack): string {
  const { createInterpolant } = track as unknown as { createInterpolant: object };
  if ('isInterpolantFactoryMethodGLTFCubicSpline' in createInterpolant) return 'CUBICSPLINE';
  return track.getInterpolation() === InterpolateDiscrete ? 'STEP' : 'LINEAR';
}

/** glTF animates all of a mesh's morph targets with one curve, where FBX has one for each. */
function withWholeMorphs(clip: AnimationClip, model: Object3D): AnimationClip {
  const { Utils } = GLTFExporter as unknown as {
    Utils: { mergeMorphTargetTracks(clip: AnimationClip, root: Object3D): AnimationClip };
  };
  return clip.tracks.some(({ name }) => name.includes('.morphTargetInfluences['))
    ? Utils.mergeMorphTargetTracks(clip, model)
    : clip;
}

/** Adds a clip of `model` to a file, in which its nodes have these indices. Returns whether it had anything to add. */
export function addAnimation(
  document: Document,
  clip: AnimationClip,
  model: Object3D,
  indices: Map<Object3D, number>,
): boolean {
  const accessor = (values: Float32Array, type: string, size: number, bounds = {}): number =>
    document.add('accessors', {
      bufferView: document.addView(values),
      componentType: FLOAT,
      count: values.length / size,
      type,
      ...bounds,
    });
  const inputs = new Map<string, number>();
  const channels = new Map<string, object>();
  const samplers: object[] = [];
  for (const track of withWholeMorphs(clip, model).tracks) {
    const { node, property } = aimOf(track, model);
    // A mesh of several materials is one node in the file, and a group of meshes here.
    const index =
      node && (indices.get(node) ?? ((node as Mesh).isMesh ? indices.get(node.parent as Object3D) : undefined));
    if (!node || index === undefined || !PATHS[property] || channels.has(`${index} ${property}`)) continue;
    const [path, type, size] = PATHS[property];
    const entry = document.list<Record<string, unknown>>('nodes')[index];
    if (entry.matrix && path !== 'weights') {
      // A node that is animated may not have a matrix.
      Object.assign(entry, {
        matrix: undefined,
        translation: [...node.position],
        rotation: [...node.quaternion],
        scale: [...node.scale],
      });
    }
    const { times, values } = track;
    const key = times.join();
    if (!inputs.has(key)) inputs.set(key, accessor(times, 'SCALAR', 1, { min: [times[0]], max: [times.at(-1)] }));
    const sampler = {
      input: inputs.get(key),
      output: accessor(values, type, size),
      interpolation: interpolationOf(track),
    };
    channels.set(`${index} ${property}`, { sampler: samplers.push(sampler) - 1, target: { node: index, path } });
  }
  if (channels.size) document.add('animations', { name: clip.name, channels: [...channels.values()], samplers });
  return channels.size > 0;
}
