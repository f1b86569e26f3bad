import { type Object3D, PropertyBinding, type SkinnedMesh } from 'three';
import {
  type HumanoidIndexes,
  ROTATION,
  SCALE,
  type Skeleton,
  SkeletonPose,
  STRIDE,
} from '../animation/skeleton/skeleton.js';
import { isHumanoidBone } from '../controller/humanoid-bones.js';
import { suggest } from '../controller/suggestion.js';
import { quote } from '../runtime/errors.js';
import { findHumanoid, type Humanoid } from './humanoid/humanoid.js';
import { restOf } from './rest-pose.js';

/** A model's nodes: by name, by humanoid name, and as a skeleton of arrays. */
export class ModelNodes {
  /** The model and all below it, parents first. Then the bones that its meshes have elsewhere. */
  readonly all: Object3D[] = [];
  readonly byName = new Map<string, Object3D[]>();
  /** How many of `all` are the model's own. */
  readonly owned: number;
  private found: Humanoid | string | undefined = undefined;
  private arrays: Skeleton | undefined = undefined;

  constructor(readonly model: Object3D) {
    const { all, byName } = this;
    model.traverse((node) => all.push(node));
    this.owned = all.length;
    const seen = new Set(all);
    const adopt = (bone: Object3D): void => {
      if (seen.has(bone)) return;
      if (bone.parent) adopt(bone.parent);
      seen.add(bone);
      all.push(bone);
    };
    for (const node of all.slice()) (node as SkinnedMesh).skeleton?.bones.filter(Boolean).forEach(adopt);
    for (const node of all) {
      if (node.name && !byName.get(node.name)?.push(node)) byName.set(node.name, [node]);
    }
  }

  /** The model's humanoid bones, or why it has none. */
  get humanoid(): Humanoid | string {
    this.found ??= findHumanoid(this.model);
    return this.found;
  }

  /** The indexes of those bones in `skeleton`. It is empty for any other model. */
  get humanoidIndexes(): HumanoidIndexes {
    const bones = typeof this.humanoid === 'string' ? [] : Object.entries(this.humanoid);
    return Object.fromEntries(bones.map(([name, node]) => [name, this.all.indexOf(node)]));
  }

  /** The rest pose of `all`, in the same order. */
  get skeleton(): Skeleton {
    if (this.arrays) return this.arrays;
    const { all } = this;
    const indexes = new Map<Object3D | null, number>(all.map((node, index) => [node, index]));
    const parents = Int32Array.from(all, (node, index) => {
      const parent = indexes.get(node.parent) ?? 0;
      return parent < index ? parent : -1;
    });
    const local = new Float64Array(all.length * STRIDE);
    // The model's own transform is the game's, and no part of the skeleton.
    for (let i = 1; i < all.length; i++) {
      const { position, quaternion, scale } = restOf(all[i]);
      position.toArray(local, i * STRIDE);
      quaternion.toArray(local, i * STRIDE + ROTATION);
      scale.toArray(local, i * STRIDE + SCALE);
    }
    this.arrays = {
      names: all.map((node, i) => (i > 0 ? node.name : '')),
      parents,
      rest: new SkeletonPose(parents, local),
    };
    return this.arrays;
  }

  /** The nodes with a name: as written, as three.js's loaders rewrite it, or else as a humanoid bone's. */
  named(name: string): Object3D[] {
    const own = this.byName.get(name) ?? this.byName.get(PropertyBinding.sanitizeNodeName(name));
    const bone = !own && isHumanoidBone(name) && typeof this.humanoid !== 'string' && this.humanoid[name];
    return own ?? (bone ? [bone] : []);
  }

  /** The sentences for a name that `named` finds nothing for. */
  missing(name: string): string {
    const { humanoid } = this;
    const start = `the model has no node ${quote(name)}`;
    if (typeof humanoid !== 'string') {
      if (isHumanoidBone(name)) return `${start}. Its humanoid bones are ${Object.keys(humanoid).join(', ')}.`;
      return `${start}. ${suggest(name, [...this.byName.keys(), ...Object.keys(humanoid)])}`;
    }
    return `${start}${isHumanoidBone(name) ? `, and is not a humanoid: ${humanoid}` : ''}. ${suggest(name, this.byName.keys())}`;
  }
}
