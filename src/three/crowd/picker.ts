import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  type Intersection,
  Matrix4,
  Mesh,
  Ray,
  type Raycaster,
  Sphere,
  Vector3,
} from 'three';
import { CORE } from '../../animation/controls.js';
import type { Names } from '../../controller/names.js';
import type { Batch } from './batches.js';
import type { AnimatorCrowdMember } from './member.js';
import { HIDDEN, SIZE } from './member-keys.js';
import type { SharedModel } from './shared-model.js';

/** Where a ray first meets one member. `object` is the crowd's. */
export interface CrowdHit<N extends Names = Names> extends Pick<Intersection, 'distance' | 'point' | 'object' | 'uv'> {
  member: AnimatorCrowdMember<N>;
}

const ray = new Ray();
const sphere = new Sphere();
const box = new Box3();
const corner = new Box3();
const place = new Matrix4();
const vertex = new Vector3();
const moved = new Vector3();
const sum = new Vector3();

/** Tests rays against members as they are posed: first their bounding spheres, then a box round their limbs, then their triangles. */
export class Picker {
  /** Each joint's world matrix, for the member that is being tested. */
  private readonly matrices: Matrix4[];
  /** For each of the model's batches, a mesh to hold that member's vertices, so that three.js tests the triangles. */
  private readonly posedMeshes: Mesh[];

  constructor(private readonly shared: SharedModel) {
    this.matrices = shared.armature.joints.map(() => new Matrix4());
    this.posedMeshes = shared.levels[0].map(({ geometry: { index, attributes }, material }) => {
      const geometry = new BufferGeometry().setIndex(index);
      geometry.setAttribute('position', new BufferAttribute(attributes.position.array.slice(), 3));
      if (attributes.uv) geometry.setAttribute('uv', attributes.uv);
      geometry.boundingSphere = new Sphere();
      return new Mesh(geometry, material);
    });
  }

  /** Adds a hit for each member that the ray meets. */
  cast(raycaster: Raycaster, members: readonly (AnimatorCrowdMember | undefined)[], hits: CrowdHit[]): void {
    const { object, baked, levels } = this.shared;
    object.updateWorldMatrix(true, false);
    ray.copy(raycaster.ray).applyMatrix4(place.copy(object.matrixWorld).invert());
    for (const member of members) {
      if (!member?.visible) continue;
      const { x, y, z } = member[SIZE];
      sphere.set(member.position, baked.radius * Math.max(Math.abs(x), Math.abs(y), Math.abs(z)));
      if (!ray.intersectsSphere(sphere) || !raycaster.ray.intersectsBox(this.pose(member))) continue;
      const found: Intersection[] = [];
      for (const [i, mesh] of this.posedMeshes.entries()) {
        this.skin(levels[0][i], mesh.geometry, member[HIDDEN]);
        mesh.raycast(raycaster, found);
      }
      const [first] = found.sort((a, b) => a.distance - b.distance);
      if (first) hits.push({ distance: first.distance, point: first.point, uv: first.uv, object, member });
    }
  }

  /** Sets the joints' matrices, and gives a box that holds every vertex. */
  private pose(member: AnimatorCrowdMember): Box3 {
    const { shared } = this;
    const pose = shared.pose(member[CORE]);
    shared.worldMatrixOf(member, place);
    box.makeEmpty();
    for (const [i, { node, offset, bounds }] of shared.armature.joints.entries()) {
      this.matrices[i].multiplyMatrices(place, pose.matrixOf(node)).multiply(offset);
      box.union(sphere.copy(bounds).applyMatrix4(this.matrices[i]).getBoundingBox(corner));
    }
    return box;
  }

  private skin({ geometry: { attributes } }: Batch, target: BufferGeometry, hidden: number): void {
    const { position, crowdJoints, crowdWeights } = attributes;
    const { joints } = this.shared.armature;
    for (let i = 0; i < position.count; i++) {
      vertex.fromBufferAttribute(position, i);
      sum.set(0, 0, 0);
      for (let j = 4 * i; j < 4 * i + 4; j++) {
        const joint = crowdJoints.array[j];
        const weight = crowdWeights.array[j];
        if (weight === 0 || joints[joint].props & hidden) continue;
        sum.addScaledVector(moved.copy(vertex).applyMatrix4(this.matrices[joint]), weight);
      }
      sum.toArray(target.attributes.position.array, 3 * i);
    }
    box.getBoundingSphere(target.boundingSphere as Sphere);
  }
}
