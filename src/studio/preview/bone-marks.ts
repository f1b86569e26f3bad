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

const ON = new Color(0xffb020);
const OFF = new Color(0x3f8cff);
const OVER_ALL = { vertexColors: true, depthTest: false, transparent: true, fog: false };
const point = new Vector3();

/** A model's skeleton, drawn over it, with some bones picked out. */
export class BoneMarks {
  readonly #geometry = new BufferGeometry();
  readonly #lines = new LineSegments(this.#geometry, new LineBasicMaterial(OVER_ALL));
  readonly #points = new Points(this.#geometry, new PointsMaterial({ ...OVER_ALL, size: 5, sizeAttenuation: false }));
  readonly object = new Group().add(this.#lines, this.#points);
  #model: Object3D | undefined;
  /** The two ends of each line. */
  #ends: Object3D[] = [];

  /** Follows the model's pose. With nothing `marked`, it is hidden. */
  update(model: Object3D, marked: ReadonlySet<string> | undefined): void {
    this.object.visible = !!marked;
    if (!marked) return;
    if (model !== this.#model) {
      this.#model = model;
      this.#ends = model
        .getObjectsByProperty('isBone', true)
        .flatMap((bone) => [bone.parent?.type === 'Bone' ? bone.parent : bone, bone]);
      this.#geometry.dispose();
      for (const name of ['position', 'color'])
        this.#geometry.setAttribute(name, new BufferAttribute(new Float32Array(this.#ends.length * 3), 3));
      this.#lines.frustumCulled = this.#points.frustumCulled = false;
    }
    const { position, color } = this.#geometry.attributes;
    this.#ends.forEach((node, at) => {
      const { x, y, z } = node.getWorldPosition(point);
      const { r, g, b } = marked.has(node.name) ? ON : OFF;
      position.setXYZ(at, x, y, z);
      color.setXYZ(at, r, g, b);
    });
    position.needsUpdate = color.needsUpdate = true;
  }

  /** The joint that is drawn nearest to a pixel, if any is near. */
  nearest(camera: Camera, x: number, y: number, width: number, height: number): Object3D | undefined {
    const distances = this.#ends.map((node) => {
      node.getWorldPosition(point).project(camera);
      return Math.hypot(((point.x + 1) * width) / 2 - x, ((1 - point.y) * height) / 2 - y);
    });
    return this.object.visible ? this.#ends[distances.indexOf(Math.min(16, ...distances))] : undefined;
  }

  dispose(): void {
    for (const part of [this.#geometry, this.#lines.material, this.#points.material]) part.dispose();
  }
}
