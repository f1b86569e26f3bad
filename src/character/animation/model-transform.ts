import { Box3, Matrix4, type Mesh, type Object3D, Quaternion, Vector3 } from 'three';

const UP = new Vector3(0, 1, 0);
const IDENTITY = new Matrix4();
const inverse = new Matrix4();
const [rotation, turn] = [new Quaternion(), new Quaternion()];

/** Reads and writes a model's place and heading in the world, whatever it hangs from. */
export class ModelTransform {
  /** The heading that it came with. */
  readonly heading: number;
  /** What is left of its rotation: that of a model that was tipped to stand it up. Undefined for an upright one. */
  private readonly tilt: Quaternion | undefined;

  constructor(private readonly model: Object3D) {
    const world = model.getWorldQuaternion(new Quaternion());
    this.heading = 2 * Math.atan(world.y / world.w) || 0;
    world.premultiply(turn.setFromAxisAngle(UP, -this.heading));
    this.tilt = Math.abs(world.w) < 1 - 1e-9 ? world : undefined;
  }

  /** The world's vertical, in the model's space. */
  up(): Vector3 {
    return this.tilt ? UP.clone().applyQuaternion(this.tilt.clone().invert()) : UP.clone();
  }

  /** Takes a way in the model's own space into the world. */
  toWorld(way: Vector3): Vector3 {
    for (let node: Object3D | null = this.model; node; node = node.parent)
      way.multiply(node.scale).applyQuaternion(node.quaternion);
    return way;
  }

  write(position: Vector3, heading: number): void {
    const { model, tilt } = this;
    const { parent } = model;
    parent?.updateWorldMatrix(true, false);
    const isMoved = parent !== null && !parent.matrixWorld.equals(IDENTITY);
    model.position.copy(position);
    if (!isMoved && !tilt) {
      // Set from a quaternion, `rotation.y` would fold back at a quarter of a turn.
      model.rotation.set(0, heading, 0);
      return;
    }
    turn.setFromAxisAngle(UP, heading);
    if (tilt) turn.multiply(tilt);
    if (isMoved) {
      model.position.applyMatrix4(inverse.copy(parent.matrixWorld).invert());
      turn.premultiply(parent.getWorldQuaternion(rotation).invert());
    }
    model.quaternion.copy(turn);
  }

  /** Its height over its origin, and the narrower of its widths. They come from its meshes, or else from its bones. */
  measure(): { height: number; width: number } {
    const { model } = this;
    model.updateWorldMatrix(true, false);
    model.updateMatrixWorld(true);
    const toUpright = new Matrix4().makeRotationY(this.heading).copyPosition(model.matrixWorld).invert();
    const [meshes, nodes, point] = [new Box3(), new Box3(), new Vector3()];
    model.traverse((node) => {
      nodes.expandByPoint(point.setFromMatrixPosition(node.matrixWorld).applyMatrix4(toUpright));
      const mesh = node as Mesh;
      const count =
        mesh.isMesh && (mesh.visible || mesh === model) ? (mesh.geometry.attributes.position?.count ?? 0) : 0;
      for (let i = 0; i < count; i++)
        meshes.expandByPoint(mesh.getVertexPosition(i, point).applyMatrix4(mesh.matrixWorld).applyMatrix4(toUpright));
    });
    const box = meshes.isEmpty() ? nodes : meshes;
    return { height: box.max.y, width: Math.min(box.max.x - box.min.x, box.max.z - box.min.z) };
  }
}
