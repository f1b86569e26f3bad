import {
  DataTexture,
  LinearMipmapLinearFilter,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  RepeatWrapping,
  type Vector3,
} from 'three';

const SIDE = 60;
/** The pattern repeats at this distance, which is two squares. */
const PERIOD = 0.8;
const SHADES = [255, 205, 205, 255];

/** A chequered floor, against which a foot that slides can be seen. */
export class Floor {
  readonly #squares = new DataTexture(new Uint8Array(SHADES.flatMap((shade) => [shade, shade, shade, 255])), 2, 2);
  readonly mesh = new Mesh(
    new PlaneGeometry(SIDE, SIDE).rotateX(-Math.PI / 2),
    new MeshLambertMaterial({ map: this.#squares }),
  );

  constructor() {
    const squares = this.#squares;
    squares.wrapS = squares.wrapT = RepeatWrapping;
    squares.repeat.setScalar(SIDE / PERIOD);
    squares.minFilter = LinearMipmapLinearFilter;
    squares.generateMipmaps = squares.needsUpdate = true;
    this.mesh.receiveShadow = true;
  }

  /** Slides back by the way that the character has gone, in units that are `scale` long in the picture. */
  moveUnder({ x, z }: Vector3, scale: number): void {
    this.mesh.position.set(-(x * scale) % PERIOD, 0, -(z * scale) % PERIOD);
  }

  dispose(): void {
    this.#squares.dispose();
  }
}
