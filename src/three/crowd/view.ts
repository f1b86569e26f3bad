import { type Camera, Matrix4, type Object3D, Vector3, WebGPUCoordinateSystem } from 'three';

const matrix = new Matrix4();
const eye = new Vector3();

/** What a camera sees, in the space that a crowd's members are placed in. */
export class View {
  /** Four numbers for each of the six planes. Inside, they give a positive distance. */
  readonly planes = new Float64Array(24);
  x = 0;
  y = 0;
  z = 0;
  /** The length in the world of one unit of the crowd's space. */
  unit = 0;
  /** Turns the square of a distance in the crowd's space into the one that chooses a level of detail. */
  lodScale = 0;

  /** With no camera, all is in view and near. */
  update(camera: Camera | undefined, object: Object3D): void {
    const { planes } = this;
    if (!camera) {
      planes.fill(0);
      this.lodScale = 0;
      this.unit = 1;
      return;
    }
    camera.updateWorldMatrix(true, false);
    object.updateWorldMatrix(true, false);
    // three.js's Frustum finds the same planes, and allocates as it does.
    const clip = matrix
      .multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse)
      .multiply(object.matrixWorld).elements;
    const depthFromZero = camera.coordinateSystem === WebGPUCoordinateSystem || camera.reversedDepth;
    for (let plane = 0, at = 0; plane < 6; plane++, at += 4) {
      const w = plane === 4 && depthFromZero ? 0 : 1;
      for (let i = 0; i < 4; i++)
        planes[at + i] = w * clip[4 * i + 3] + (plane % 2 ? -1 : 1) * clip[4 * i + (plane >> 1)];
      const length = Math.sqrt(planes[at] ** 2 + planes[at + 1] ** 2 + planes[at + 2] ** 2);
      for (let i = 0; i < 4; i++) planes[at + i] /= length;
    }
    eye.setFromMatrixPosition(camera.matrixWorld).applyMatrix4(matrix.copy(object.matrixWorld).invert());
    this.x = eye.x;
    this.y = eye.y;
    this.z = eye.z;
    const world = object.matrixWorld.elements;
    this.unit = Math.sqrt(world[0] ** 2 + world[1] ** 2 + world[2] ** 2);
    this.lodScale = (this.unit / ((camera as { zoom?: number }).zoom ?? 1)) ** 2;
  }
}
