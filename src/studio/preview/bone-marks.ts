import {
  BufferAttribute,
  BufferGeometry,
  type Camera,
  Color,
  Group,
  LineBasicMaterial,
  LineSegments,
  type Object3D,
  Points,
  PointsMaterial,
  Vector3,
} from 'three';
import { jointNodes } from '../work/character.js';
import type { Player } from './player.js';

const ON = new Color(0xffb020);
const OFF = new Color(0x3f8cff);
const OVERLAY_MATERIAL = { vertexColors: true, depthTest: false, transparent: true, fog: false };
/** How far from a joint a click may be, and how close two joints are when the eye cannot part them, in pixels. */
const REACH = 16;
const SAME_SPOT = 3;
const point = new Vector3();

/** A large dot for one joint. */
function createSpot(color: Color, size: number): Points<BufferGeometry, PointsMaterial> {
  const material = new PointsMaterial({
    ...OVERLAY_MATERIAL,
    vertexColors: false,
    color,
    size,
    sizeAttenuation: false,
  });
  return Object.assign(new Points(new BufferGeometry().setFromPoints([new Vector3()]), material), { renderOrder: 1 });
}

/** A model's skeleton, drawn over it, with some bones picked out. */
export class BoneMarks {
  readonly #geometry = new BufferGeometry();
  readonly #lines = new LineSegments(this.#geometry, new LineBasicMaterial(OVERLAY_MATERIAL));
  readonly #points = new Points(
    this.#geometry,
    new PointsMaterial({ ...OVERLAY_MATERIAL, size: 5, sizeAttenuation: false }),
  );
  readonly #spots = { chosen: createSpot(ON, 11), pointed: createSpot(new Color(0xffffff), 9) };
  readonly object = new Group().add(this.#lines, this.#points, this.#spots.chosen, this.#spots.pointed);
  #model: Object3D | undefined;
  /** The two ends of each line. */
  #ends: Object3D[] = [];

  /** Follows the model's pose. With neither a mask nor a bone map to show, it is hidden. */
  update(model: Object3D, { masked, picking, pointed }: Pick<Player, 'masked' | 'picking' | 'pointed'>): void {
    this.object.visible = !!(masked ?? picking);
    if (!this.object.visible) return;
    if (model !== this.#model) {
      this.#model = model;
      const joints = new Set(jointNodes(model));
      this.#ends = [...joints].flatMap((joint) => [
        joint.parent && joints.has(joint.parent) ? joint.parent : joint,
        joint,
      ]);
      this.#geometry.dispose();
      for (const name of ['position', 'color'])
        this.#geometry.setAttribute(name, new BufferAttribute(new Float32Array(this.#ends.length * 3), 3));
      this.#lines.frustumCulled = this.#points.frustumCulled = false;
    }
    const { position, color } = this.#geometry.attributes;
    this.#ends.forEach((node, at) => {
      const { x, y, z } = node.getWorldPosition(point);
      const { r, g, b } = masked?.has(node.name) ? ON : OFF;
      position.setXYZ(at, x, y, z);
      color.setXYZ(at, r, g, b);
    });
    position.needsUpdate = color.needsUpdate = true;
    this.#place(this.#spots.chosen, picking?.joint);
    this.#place(this.#spots.pointed, pointed);
  }

  #place(spot: Object3D, name: string | null | undefined): void {
    const joint = this.#ends.find((node) => node.name === name);
    spot.visible = !!joint;
    joint?.getWorldPosition(spot.position);
  }

  /** The name of the joint that is drawn nearest to a pixel, if any is near. Of several on one spot, it is the one after `chosen`. */
  nearest(
    camera: Camera,
    [x, y]: readonly number[],
    { clientWidth, clientHeight }: Element,
    chosen?: string | null,
  ): string | undefined {
    const drawn = this.#ends.map((node) => {
      node.getWorldPosition(point).project(camera);
      const [dx, dy] = [((point.x + 1) * clientWidth) / 2 - x, ((1 - point.y) * clientHeight) / 2 - y];
      return { name: node.name, dx, dy, distance: Math.abs(point.z) > 1 ? Infinity : Math.hypot(dx, dy) };
    });
    const near = drawn.filter(({ distance }) => distance <= REACH).sort((a, b) => a.distance - b.distance);
    const together = near.filter(({ dx, dy }) => Math.hypot(dx - near[0].dx, dy - near[0].dy) <= SAME_SPOT);
    const names = [...new Set(together.map(({ name }) => name))];
    return names[(names.indexOf(chosen ?? '') + 1) % names.length];
  }

  dispose(): void {
    for (const { geometry, material } of [this.#lines, this.#points, ...Object.values(this.#spots)]) {
      geometry.dispose();
      material.dispose();
    }
  }
}
