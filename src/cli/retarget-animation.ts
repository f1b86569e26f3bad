import {
  type AnimationClip,
  InterpolateDiscrete,
  type KeyframeTrack,
  type Mesh,
  NumberKeyframeTrack,
  type Object3D,
} from 'three';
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

/** glTF animates all of a mesh's morph targets with one curve, where a clip may have one for each, by its number. */
function withWholeMorphs({ tracks }: AnimationClip, model: Object3D): KeyframeTrack[] {
  const whole: KeyframeTrack[] = [];
  const parts = new Map<Mesh, Map<number, KeyframeTrack>>();
  for (const track of tracks) {
    const { node, property, index } = aimOf(track, model);
    if (!node || property !== 'morphTargetInfluences' || index === undefined) whole.push(track);
    else parts.set(node as Mesh, (parts.get(node as Mesh) ?? new Map()).set(Number(index), track));
  }
  for (const [{ name, morphTargetInfluences = [] }, curves] of parts) {
    const times = [...new Set([...curves.values()].flatMap((curve) => [...curve.times]))].sort((a, b) => a - b);
    const readers = morphTargetInfluences.map((_, index) => curves.get(index)?.InterpolantFactoryMethodLinear());
    const values = times.flatMap((time) =>
      morphTargetInfluences.map((rest, index) => readers[index]?.evaluate(time)[0] ?? rest),
    );
    whole.push(new NumberKeyframeTrack(`${name}.morphTargetInfluences`, times, values));
  }
  return whole;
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
  for (const track of withWholeMorphs(clip, model)) {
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
