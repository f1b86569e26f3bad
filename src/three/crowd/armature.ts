import { type Matrix4, type Object3D, Sphere } from 'three';
import type { Channel } from '../../animation/clips/clip-track.js';
import { ROTATION, SCALE, STRIDE } from '../../animation/skeleton/pose.js';
import { restMatrix } from '../humanoid/bind-pose.js';
import type { ModelNodes } from '../model-nodes.js';
import type { Binding } from '../track-binder.js';

/** The parts of a bone's transform, in the order of its three texels, with where a SkeletonPose keeps each. */
export const PARTS: readonly { readonly property: string; readonly at: number; readonly size: number }[] = [
  { property: 'position', at: 0, size: 3 },
  { property: 'quaternion', at: ROTATION, size: 4 },
  { property: 'scale', at: SCALE, size: 3 },
];

/** One matrix that vertices follow: a node's place in the model, times an offset. */
export interface Joint {
  /** An index into the model's nodes. */
  readonly node: number;
  /** The bones from the model's top down to that node. */
  readonly chain: readonly number[];
  readonly offset: Matrix4;
  /** The bits of the props that it belongs to. A member that hides any of them hides it. */
  readonly props: number;
  /** Holds the vertices that follow it. */
  readonly bounds: Sphere;
}

/** The nodes that a crowd's meshes depend on, and no others: a rig's control bones cost nothing. */
export class Armature {
  /** For each bone, its index among the model's nodes. */
  readonly bones: number[] = [];
  readonly joints: Joint[] = [];
  /** By node and then by part, the channel that drives it. */
  readonly channels: (Channel | undefined)[][];
  /** The names of the tracks that drive anything else. */
  readonly unplayed: string[] = [];
  private readonly known = new Map<string, number>();

  constructor(
    readonly nodes: ModelNodes,
    channels: readonly Channel[],
    bindings: readonly (Binding | undefined)[],
  ) {
    this.channels = nodes.all.map(() => []);
    for (const channel of channels) {
      const { index, bone, offset, name } = channel;
      if (bone > 0 && bindings[index])
        this.channels[bone][PARTS.findIndex(({ at }) => at === offset % STRIDE)] = channel;
      else if (bindings[index]) this.unplayed.push(name);
    }
  }

  /** The texels in one pose. */
  get poseSize(): number {
    return Math.max(1, this.bones.length) * PARTS.length;
  }

  /** The nearest node at or above this one that clips move. It puts the still ones between them in front of `offset`. */
  animatedAncestorOf(node: Object3D, offset: Matrix4): number {
    const { parents } = this.nodes.skeleton;
    let ancestor = this.nodes.all.indexOf(node);
    for (; ancestor > 0 && this.channels[ancestor].length === 0; ancestor = parents[ancestor]) {
      offset.premultiply(restMatrix(this.nodes.all[ancestor]));
    }
    return Math.max(0, ancestor);
  }

  /** The index of the joint with these three, which is added if it is new. */
  jointOf(node: number, offset: Matrix4, props: number): number {
    const key = `${node} ${props} ${offset.elements}`;
    if (!this.known.has(key)) {
      this.known.set(
        key,
        this.joints.push({ node, chain: this.chainTo(node), offset, props, bounds: new Sphere() }) - 1,
      );
    }
    return this.known.get(key) as number;
  }

  private chainTo(node: number): number[] {
    if (node <= 0) return [];
    const above = this.chainTo(this.nodes.skeleton.parents[node]);
    if (!this.bones.includes(node)) this.bones.push(node);
    return [...above, this.bones.indexOf(node)];
  }
}
