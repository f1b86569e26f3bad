import { type AnimationClip, type KeyframeTrack, Matrix4, type Mesh, type Object3D, Quaternion, Vector3 } from 'three';
import { morphedMeshes } from '../three/property-accessor.js';
import { destinationsIn } from '../three/retarget/track-destination.js';
import { type Curve, curveOf } from './curves.js';
import type { Document } from './document.js';
import { type NodeIndices, nodeIndexOf } from './file-nodes.js';
import { type Animation, FLOAT, type Node } from './json.js';

const PATHS: Record<string, string | undefined> = { position: 'translation', quaternion: 'rotation', scale: 'scale' };
const TYPES: Record<string, [type: string, size: number]> = {
  translation: ['VEC3', 3],
  rotation: ['VEC4', 4],
  scale: ['VEC3', 3],
  weights: ['SCALAR', 1],
};

/** One property of one node. glTF moves all of a mesh's morph targets with one curve, where a clip may have one for each. */
interface Channel {
  node: number;
  path: string;
  parts: (KeyframeTrack | number)[];
}

/** A node that is animated may not have a matrix. */
function decompose(node: Node): void {
  if (!node.matrix) return;
  const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  new Matrix4().fromArray(node.matrix).decompose(position, rotation, scale);
  Object.assign(node, { translation: [...position], rotation: [...rotation.normalize()], scale: [...scale] });
  delete node.matrix;
}

function normalise({ values, interpolation }: Curve): void {
  if (interpolation === 'CUBICSPLINE') return;
  const turn = new Quaternion();
  for (let at = 0; at < values.length; at += 4) turn.fromArray(values, at).normalize().toArray(values, at);
}

/** Writes clips of a model into a file. */
export class AnimationWriter {
  readonly #destinationOf: ReturnType<typeof destinationsIn>;
  /** The accessor of each list of times, which many curves share. */
  readonly #inputs = new Map<string, number>();

  constructor(
    private readonly document: Document,
    model: Object3D,
    private readonly indices: NodeIndices,
  ) {
    this.#destinationOf = destinationsIn(model);
  }

  /** Adds a clip's data, and gives its animation, with the names of the tracks that glTF has no place for. */
  write(clip: AnimationClip): { animation: Animation; leftOut: string[] } {
    const channels = new Map<string, Channel>();
    const leftOut = clip.tracks.filter((track) => !this.#gather(track, channels)).map(({ name }) => name);
    const animation: Animation = { name: clip.name, channels: [], samplers: [] };
    for (const { node, path, parts } of channels.values()) {
      // An animation is as long as its longest curve.
      const curve = curveOf(parts, clip.duration, animation.channels.length === 0);
      if (path === 'rotation') normalise(curve);
      if (path !== 'weights') decompose(this.document.list('nodes')[node]);
      const { times, values, interpolation } = curve;
      const sampler = { input: this.#input(times), output: this.#accessor(values, ...TYPES[path]), interpolation };
      animation.channels.push({ sampler: animation.samplers.push(sampler) - 1, target: { node, path } });
    }
    return { animation, leftOut };
  }

  /** Puts a track in its channels, and says whether it has any. */
  #gather(track: KeyframeTrack, channels: Map<string, Channel>): boolean {
    const { node, property } = this.#destinationOf(track);
    const objects = node && property === 'morphTargetInfluences' ? morphedMeshes(node) : [node];
    return objects.map((object) => this.#gatherFor(object, track, channels)).includes(true);
  }

  #gatherFor(object: Object3D | undefined, track: KeyframeTrack, channels: Map<string, Channel>): boolean {
    const { property, index, isTransform } = this.#destinationOf(track);
    const { morphTargetInfluences: weights, morphTargetDictionary: names } = (object ?? {}) as Partial<Mesh>;
    const isMorph = property === 'morphTargetInfluences' && !!weights?.length;
    const node = isMorph ? nodeIndexOf(object, this.indices) : object && this.indices.get(object);
    const path = isMorph ? 'weights' : isTransform && index === undefined ? PATHS[property] : undefined;
    if (node === undefined || !path || track.times.length === 0) return false;
    const key = `${node} ${path}`;
    if (index === undefined || !weights) {
      channels.set(key, { node, path, parts: [track] });
      return true;
    }
    const place = names?.[index] ?? Number(index);
    const channel = channels.get(key) ?? { node, path, parts: [...weights] };
    if (!(place in weights) || channel.parts.length !== weights.length) return false;
    channel.parts[place] = track;
    channels.set(key, channel);
    return true;
  }

  #input(times: Float32Array): number {
    const key = times.join();
    if (!this.#inputs.has(key))
      this.#inputs.set(key, this.#accessor(times, 'SCALAR', 1, { min: [times[0]], max: [times[times.length - 1]] }));
    return this.#inputs.get(key) as number;
  }

  #accessor(values: Float32Array, type: string, size: number, bounds = {}): number {
    const bufferView = this.document.addView(values);
    return this.document.add('accessors', {
      bufferView,
      componentType: FLOAT,
      count: values.length / size,
      type,
      ...bounds,
    });
  }
}
