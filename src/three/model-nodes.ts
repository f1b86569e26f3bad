import { type Bone, Matrix4, type Object3D, PropertyBinding, type SkinnedMesh } from 'three';
import { STRIDE, storeTransform, type Transform } from '../animation/skeleton/pose.js';
import { type HumanoidIndexes, Skeleton } from '../animation/skeleton/skeleton.js';
import { isHumanoidBone } from '../controller/humanoid-bones.js';
import { quote } from '../runtime/errors.js';
import { suggest } from '../runtime/suggestion.js';
import { findHumanoid, type Humanoid } from './humanoid/humanoid.js';
import { restOf } from './rest-pose.js';

/**
 * The skeleton of some nodes at rest, parents first. The first node is the space that it stands in, and one whose parent
 * is not among them hangs from that.
 */
export function skeletonOf(
  nodes: readonly Object3D[],
  transformOf: (node: Object3D) => Transform,
  findBones: () => HumanoidIndexes,
): Skeleton {
  const indexes = new Map<Object3D | null, number>(nodes.map((node, index) => [node, index]));
  const parents = Int32Array.from(nodes, (node, index) => {
    const parent = indexes.get(node.parent) ?? 0;
    return parent < index ? parent : Math.min(index - 1, 0);
  });
  const rest = new Float64Array(nodes.length * STRIDE);
  for (let bone = 1; bone < nodes.length; bone++) storeTransform(transformOf(nodes[bone]), rest, bone);
  const names = nodes.map((node, index) => (index > 0 ? node.name : ''));
  const isBone = Uint8Array.from(nodes, (node, index) => Number(index > 0 && (node as Bone).isBone === true));
  return new Skeleton(names, parents, isBone, rest, findBones);
}

/** Where a node outside a model stands in the model's space. */
function transformWithin(model: Object3D, node: Object3D): Transform {
  for (const each of [model, node]) each.updateWorldMatrix(true, false);
  const { position, quaternion, scale } = restOf(node);
  new Matrix4().copy(model.matrixWorld).invert().multiply(node.matrixWorld).decompose(position, quaternion, scale);
  return { position, quaternion, scale };
}

/** A model's nodes: by name, by humanoid name, and as a skeleton of arrays. */
export class ModelNodes {
  /**
   * The model and all below it, parents first. Bones come before the rest, so that a prop changes no bone's index. Last
   * are the bones that its meshes have elsewhere, up to what holds both them and the model.
   */
  readonly all: Object3D[];
  readonly indexes: ReadonlyMap<Object3D, number>;
  readonly byName = new Map<string, Object3D[]>();
  /** How many of `all` are the model's own. */
  readonly owned: number;
  /** The rest pose of `all`, in the same order. */
  readonly skeleton: Skeleton;
  private found: Humanoid | string | undefined = undefined;

  constructor(readonly model: Object3D) {
    const own: Object3D[] = [];
    const carriers = new Set([model]);
    model.traverse((node) => {
      own.push(node);
      for (let above = node; (node as Bone).isBone && !carriers.has(above); above = above.parent as Object3D)
        carriers.add(above);
    });
    const all = new Set([...own.filter((node) => carriers.has(node)), ...own]);
    this.owned = all.size;
    const holders = new Set<Object3D>();
    model.traverseAncestors((node) => holders.add(node));
    const adopt = (bone: Object3D): void => {
      if (!all.has(bone) && !holders.has(bone) && bone.parent) adopt(bone.parent);
      all.add(bone);
    };
    for (const node of own) (node as SkinnedMesh).skeleton?.bones.filter(Boolean).forEach(adopt);
    this.all = [...all];
    this.indexes = new Map(this.all.map((node, index) => [node, index]));
    for (const node of [...own, ...this.all.slice(this.owned)]) {
      if (node.name && !this.byName.get(node.name)?.push(node)) this.byName.set(node.name, [node]);
    }
    const transformOf = (node: Object3D): Transform =>
      (this.indexes.get(node.parent as Object3D) ?? Infinity) < (this.indexes.get(node) as number)
        ? restOf(node)
        : transformWithin(model, node);
    this.skeleton = skeletonOf(this.all, transformOf, () => {
      const bones = typeof this.humanoid === 'string' ? [] : Object.entries(this.humanoid);
      return Object.fromEntries(bones.map(([name, node]) => [name, this.indexes.get(node)]));
    });
  }

  /** The model's humanoid bones, or why it has none. */
  get humanoid(): Humanoid | string {
    this.found ??= findHumanoid(this.model);
    return this.found;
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
