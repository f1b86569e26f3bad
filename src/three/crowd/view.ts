import { type Camera, Frustum, Matrix4, type Object3D, Vector3 } from 'three';

const matrix = new Matrix4();
const frustum = new Frustum();
const eye = new Vector3();

/** What a camera sees, in the space that a crowd's members are placed in. */
export class View {
  /** Four numbers for each of the six planes. Inside, they give a positive distance. */
  readonly planes = new Float64Array(24);
  x = 0.5;
  y = 0.5;
  z = 0.5;
  /** The world's units in one of the crowd's. */
  unit = 0.5;
  /** Turns the square of a distance in the crowd's space into the one that chooses a level of detail. */
  farness = 0.5;

  /** With no camera, all is in view and near. */
  aim(camera: Camera | undefined, object: Object3D): void {
    const { planes } = this;
    if (!camera) {
      planes.fill(0);
      this.farness = 0;
      this.unit = 1;
      return;
    }
    camera.updateWorldMatrix(true, false);
    object.updateWorldMatrix(true, false);
    matrix.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).multiply(object.matrixWorld);
    frustum.setFromProjectionMatrix(matrix, camera.coordinateSystem, camera.reversedDepth);
    for (let i = 0; i < 6; i++) {
      const { normal, constant } = frustum.planes[i];
      planes[4 * i] = normal.x;
      planes[4 * i + 1] = normal.y;
      planes[4 * i + 2] = normal.z;
      planes[4 * i + 3] = constant;
    }
    eye.setFromMatrixPosition(camera.matrixWorld).applyMatrix4(matrix.copy(object.matrixWorld).invert());
    this.x = eye.x;
    this.y = eye.y;
    this.z = eye.z;
    this.unit = object.matrixWorld.getMaxScaleOnAxis();
    this.farness = (this.unit / ((camera as { zoom?: number }).zoom ?? 1)) ** 2;
  }
}
