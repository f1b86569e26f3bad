import { type AnimationClip, type KeyframeTrack, LinearInterpolant, Matrix3, PropertyBinding, Vector3 } from 'three';
import type { ModelNodes } from '../../three/model-nodes.js';

/** A track that moves a node's position. */
export interface PositionTrack {
  readonly track: KeyframeTrack;
  readonly bone: number;
  /** From the space of the node's parent, at rest, to the model's. */
  readonly toModel: Matrix3;
  /** The node's position at rest. */
  readonly rest: Vector3;
  readonly at: (time: number) => Vector3;
}

/** How a clip carries a model's body about, in the model's space. */
export class BodyPath {
  /** The tracks that no other carries along: the root's or the hips', and those of feet that hang beside the hips. */
  readonly topmost: readonly PositionTrack[];
  /** Those that move the trunk, from the top down. */
  readonly trunk: readonly PositionTrack[];

  constructor(clip: AnimationClip, nodes: ModelNodes) {
    const { skeleton } = nodes;
    const all = clip.tracks.flatMap((track) => positionTrackOf(track, nodes) ?? []).sort((a, b) => a.bone - b.bone);
    const sizes = all.map(({ bone }) => [...skeleton.below(bone)].length);
    const carries = (above: PositionTrack, below: PositionTrack): boolean =>
      above !== below && skeleton.hangsFrom(below.bone, above.bone);
    this.topmost = all.filter((each) => !all.some((other) => carries(other, each)));
    const largest = Math.max(...sizes);
    const last = all.findLast((_, i) => sizes[i] >= 0.8 * largest);
    this.trunk = all.filter((each) => last && (each === last || carries(each, last)));
  }

  /** How far the trunk is from where it rests. */
  offsetAt(time: number): Vector3 {
    return this.trunk.reduce(
      (sum, { at, rest, toModel }) => sum.add(at(time).sub(rest).applyMatrix3(toModel)),
      new Vector3(),
    );
  }
}

/** Undefined for a track of anything else, and for one that stands still. */
function positionTrackOf(track: KeyframeTrack, nodes: ModelNodes): PositionTrack | undefined {
  const { name, times, values } = track;
  if (!name.endsWith('.position') || values.length !== 3 * times.length) return undefined;
  if (values.every((value, i) => Math.abs(value - values[i % 3]) < 1e-5)) return undefined;
  const { nodeName, objectName, objectIndex } = PropertyBinding.parseTrackName(name);
  const [node] = nodes.named(objectName === 'bones' ? objectIndex : (nodeName ?? ''));
  const bone = nodes.indexes.get(node);
  if (!bone) return undefined;
  const { rest, parents } = nodes.skeleton;
  const parent = rest.matrixOf(parents[bone]);
  const interpolant = new LinearInterpolant(times, values, 3);
  return {
    track,
    bone,
    toModel: new Matrix3().setFromMatrix4(parent),
    rest: rest.getWorldPosition(bone, new Vector3()).applyMatrix4(parent.clone().invert()),
    at: (time) => new Vector3().fromArray(interpolant.evaluate(time)),
  };
}
