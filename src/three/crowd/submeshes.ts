// Reads a model's meshes into plain geometry whose every vertex follows the joints of an Armature.
import {
  BufferAttribute,
  BufferGeometry,
  type InstancedMesh,
  type Material,
  Matrix4,
  type Mesh,
  type Object3D,
  type SkinnedMesh,
  Vector3,
} from 'three';
import { FramechartError, quote } from '../../runtime/errors.js';
import { restMatrix } from '../humanoid/bind-pose.js';
import { listed, type Warn } from '../warnings.js';
import type { Armature } from './armature.js';

/** The triangles of one mesh that have one material. */
export interface Submesh {
  readonly source: Mesh;
  readonly material: Material;
  readonly geometry: BufferGeometry;
}

/** What three.js's own skinning reads. A submesh has `crowdJoints` and `crowdWeights` in their place. */
const SKIN = ['skinIndex', 'skinWeight'];

/** Copies the vertices that a range of a geometry's triangles use, as floats, with the morph targets as they are set. */
function extract({ geometry, morphTargetInfluences = [] }: Mesh, start: number, count: number): BufferGeometry {
  const { index, attributes, morphAttributes, morphTargetsRelative, drawRange } = geometry;
  const end = Math.min(start + count, drawRange.start + drawRange.count, (index ?? attributes.position).count);
  const places = new Map<number, number>();
  const corners: number[] = [];
  for (let i = Math.max(start, drawRange.start); i < end; i++) {
    const vertex = index ? index.getX(i) : i;
    if (!places.has(vertex)) places.set(vertex, places.size);
    corners.push(places.get(vertex) as number);
  }
  const copy = new BufferGeometry().setIndex(corners.slice(0, corners.length - (corners.length % 3)));
  for (const [name, attribute] of Object.entries(attributes)) {
    const { itemSize } = attribute;
    const values = new Float32Array(places.size * itemSize);
    const targets = (morphAttributes[name as 'position'] ?? []).flatMap((target, i) =>
      morphTargetInfluences[i] ? [{ target, influence: morphTargetInfluences[i] }] : [],
    );
    for (const [vertex, place] of places) {
      for (let i = 0; i < itemSize; i++) {
        const base = attribute.getComponent(vertex, i);
        let value = base;
        for (const { target, influence } of targets) {
          if (i < target.itemSize)
            value += (target.getComponent(vertex, i) - (morphTargetsRelative ? 0 : base)) * influence;
        }
        values[place * itemSize + i] = value;
      }
    }
    copy.setAttribute(name, new BufferAttribute(values, itemSize));
  }
  return copy;
}

/** Reads the meshes of a model, or of one of its levels of detail, whose nodes stand for their namesakes in the model. */
export class SubmeshReader {
  readonly submeshes: Submesh[] = [];
  private readonly undrawn: string[] = [];

  constructor(
    private readonly armature: Armature,
    private readonly root: Object3D,
    /** The model's nodes that each member may hide, by bit. */
    private readonly props: readonly Object3D[],
    private readonly title: string,
    warn: Warn,
  ) {
    this.visit(root, 0);
    if (this.undrawn.length === 0) return;
    warn(
      `${listed(this.undrawn)} in the model will not be drawn, since a crowd draws only plain and skinned meshes. Keep such things in the scene, and place them with a member's boneMatrix().`,
    );
  }

  private visit(node: Object3D, above: number): void {
    const bit = this.props.indexOf(this.counterpartOf(node) as Object3D);
    const props = bit < 0 ? above : above | (1 << bit);
    if (!node.visible && bit < 0 && node !== this.root) return;
    const mesh = node as InstancedMesh;
    if (mesh.isMesh && !mesh.isInstancedMesh && !('isBatchedMesh' in mesh)) this.read(mesh, props);
    else if ('material' in node || 'isLight' in node) this.undrawn.push(node.name || node.type);
    // Of a three.js LOD, all the levels are visible until it is first drawn.
    for (const child of 'isLOD' in node ? node.children.slice(0, 1) : node.children) this.visit(child, props);
  }

  private read(source: Mesh, props: number): void {
    const { material: materials, geometry: whole } = source;
    if (!whole.attributes.position) return;
    const groups = Array.isArray(materials) ? whole.groups : [{ start: 0, count: Infinity, materialIndex: 0 }];
    for (const { start, count, materialIndex = 0 } of groups) {
      const material = [materials].flat()[materialIndex];
      const geometry = extract(source, start, count);
      if (!material || !geometry.index?.count) continue;
      const skinned = (source as SkinnedMesh).skeleton && SKIN.every((name) => geometry.hasAttribute(name));
      if (skinned) this.skin(source as SkinnedMesh, geometry, props);
      else this.bindRigid(source, geometry, props);
      for (const name of SKIN) geometry.deleteAttribute(name);
      if (this.isInsideOut(source)) {
        const corners = geometry.index.array;
        for (let i = 0; i < corners.length; i += 3) [corners[i], corners[i + 2]] = [corners[i + 2], corners[i]];
      }
      this.measure(geometry);
      this.submeshes.push({ source, material, geometry });
    }
  }

  private skin({ skeleton, bindMatrix, name }: SkinnedMesh, geometry: BufferGeometry, props: number): void {
    const { skinIndex, skinWeight } = geometry.attributes;
    const joints: number[] = [];
    const jointOf = (bone: number): number => {
      const node = skeleton.bones[bone];
      if (!node || !this.counterpartOf(node)) {
        const problem = node
          ? `follows the bone ${quote(node.name)}, which the model lacks. Give every level the model's own bones`
          : `follows bone ${bone}, and its skeleton has ${skeleton.bones.length}. Export it again`;
        throw new FramechartError('BAD_ARGUMENT', `${this.title}: the mesh ${quote(name)} ${problem}.`);
      }
      const offset = skeleton.boneInverses[bone].clone().multiply(bindMatrix);
      return this.armature.jointOf(this.animatedAncestorOf(node, offset), offset, props);
    };
    for (let i = 0; i < skinIndex.array.length; i++) {
      const bone = skinIndex.array[i];
      if (skinWeight.array[i] !== 0) joints[bone] ??= jointOf(bone);
      skinIndex.array[i] = joints[bone] ?? 0;
    }
    geometry.setAttribute('crowdJoints', skinIndex).setAttribute('crowdWeights', skinWeight);
  }

  /** Makes a rigid mesh follow one joint. It is moved into its animated ancestor's space, where its normals need no more care. */
  private bindRigid(source: Mesh, geometry: BufferGeometry, props: number): void {
    const offset = new Matrix4();
    const joint = this.armature.jointOf(this.animatedAncestorOf(source, offset), new Matrix4(), props);
    const { count } = geometry.applyMatrix4(offset).attributes.position;
    const firstOfFour = (value: number): BufferAttribute =>
      new BufferAttribute(
        Float32Array.from({ length: count * 4 }, (_, i) => (i % 4 === 0 ? value : 0)),
        4,
      );
    geometry.setAttribute('crowdJoints', firstOfFour(joint)).setAttribute('crowdWeights', firstOfFour(1));
  }

  private measure({ attributes: { position, crowdJoints, crowdWeights } }: BufferGeometry): void {
    const vertex = new Vector3();
    for (let i = 0; i < crowdJoints.array.length; i++) {
      if (crowdWeights.array[i] === 0) continue;
      this.armature.joints[crowdJoints.array[i]].bounds.expandByPoint(vertex.fromBufferAttribute(position, i >> 2));
    }
  }

  /** three.js turns a mirrored mesh's faces round as it draws it, which it cannot do for a part of one draw. */
  private isInsideOut(node: Object3D | null): boolean {
    if (!node || node === this.root) return false;
    return restMatrix(node).determinant() < 0 !== this.isInsideOut(node.parent);
  }

  private counterpartOf(node: Object3D): Object3D | undefined {
    const { model, all, byName } = this.armature.nodes;
    if (node === this.root) return model;
    return all.includes(node) ? node : byName.get(node.name)?.[0];
  }

  private animatedAncestorOf(node: Object3D, offset: Matrix4): number {
    const counterpart = this.counterpartOf(node);
    if (counterpart) return this.armature.animatedAncestorOf(counterpart, offset);
    return this.animatedAncestorOf(node.parent as Object3D, offset.premultiply(restMatrix(node)));
  }
}
