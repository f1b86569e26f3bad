import { DynamicDrawUsage, InstancedBufferAttribute, type InstancedBufferGeometry, Mesh } from 'three';
import type { Batch } from './batches.js';

/** One level of detail: its meshes, and the members that they draw in this frame. */
export class Level {
  readonly meshes: readonly Mesh<InstancedBufferGeometry>[];
  /** The records of those in view, and after them of those that only cast shadows into it. */
  readonly list: Float32Array;
  seen = 0;
  readonly unseenList: Float32Array;
  unseen = 0;
  private readonly attribute: InstancedBufferAttribute;

  constructor(
    batches: readonly Batch[],
    /** The square of the distance at which it starts. */
    readonly from: number,
    capacity: number,
    /** Is called before each draw. False if there is to be none. */
    mayDraw: (renderer: object) => boolean,
  ) {
    this.list = new Float32Array(capacity);
    this.unseenList = new Float32Array(capacity);
    this.attribute = new InstancedBufferAttribute(this.list, 1).setUsage(DynamicDrawUsage);
    this.meshes = batches.map(({ source, geometry }) => {
      const { name, castShadow, receiveShadow, renderOrder, customDepthMaterial, customDistanceMaterial } = source;
      const mesh = new Mesh(geometry.setAttribute('crowdMember', this.attribute));
      Object.assign(mesh, {
        name,
        castShadow,
        receiveShadow,
        renderOrder,
        customDepthMaterial,
        customDistanceMaterial,
      });
      mesh.layers.mask = source.layers.mask;
      mesh.frustumCulled = mesh.matrixAutoUpdate = mesh.visible = false;
      // The crowd answers rays itself: this geometry lies where no member stands.
      mesh.raycast = (): void => {};
      mesh.onBeforeRender = (renderer): void => {
        if (!mayDraw(renderer)) geometry.instanceCount = 0;
      };
      mesh.onBeforeShadow = (renderer): void => {
        geometry.instanceCount = mayDraw(renderer) ? this.seen + this.unseen : 0;
      };
      mesh.onAfterShadow = (): void => {
        geometry.instanceCount = Math.min(geometry.instanceCount, this.seen);
      };
      return mesh;
    });
  }

  get castsShadows(): boolean {
    for (let i = 0; i < this.meshes.length; i++) if (this.meshes[i].castShadow) return true;
    return false;
  }

  /** Hands this frame's members to the meshes. */
  publish(): void {
    const { meshes, list, unseenList, seen, unseen } = this;
    for (let i = 0; i < unseen; i++) list[seen + i] = unseenList[i];
    this.attribute.needsUpdate = true;
    for (let i = 0; i < meshes.length; i++) {
      meshes[i].visible = seen + unseen > 0;
      meshes[i].geometry.instanceCount = seen;
    }
  }
}
