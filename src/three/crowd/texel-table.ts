import { DataTexture, FloatType, RGBAFormat } from 'three';

/** The width and height of a texture with room for this many texels. Neither passes a power of two that would do. */
export function shapeFor(texels: number): [width: number, height: number] {
  const width = 2 ** Math.max(2, Math.ceil(Math.log2(texels) / 2));
  return [width, Math.max(1, Math.ceil(texels / width))];
}

/** The most texels that `shapeFor` puts within a texture size. */
export function texelsWithin(size: number): number {
  return 4 ** Math.floor(Math.log2(size));
}

/** The shape to give a texture that must now hold `texels`: it has some to spare, so that it seldom changes. */
export function paddedShapeFor(texels: number): [width: number, height: number] {
  const [width, height] = shapeFor(texels);
  return [width, Math.min(width, Math.ceil(height * 1.25))];
}

/** Whether room for this many texels is far more than `needed` call for. Spare room is uploaded with the rest. */
export function isWasteful(room: number, needed: number): boolean {
  return room > 4096 && room > needed * 3;
}

/** A list of texels, four floats each, that shaders read by index. */
export class TexelTable {
  data = new Float32Array(0);
  /** It is replaced when the table changes size. */
  texture = new DataTexture();

  constructor(texels: number) {
    this.reshape(shapeFor(texels));
  }

  /** The texture size that a GPU needs for it. */
  get side(): number {
    return this.texture.image.width;
  }

  /** Makes room for at least this many texels, and keeps what it holds. */
  reserve(texels: number): void {
    if (texels * 4 > this.data.length) this.reshape(paddedShapeFor(texels));
  }

  /** Sends the first `texels` to the GPU with the next draw. */
  publish(texels: number): void {
    if (isWasteful(this.data.length >> 2, texels)) this.reshape(paddedShapeFor(texels));
    this.texture.needsUpdate = true;
  }

  private reshape([width, height]: [number, number]): void {
    const data = new Float32Array(width * height * 4);
    data.set(this.data.subarray(0, data.length));
    this.data = data;
    this.texture.dispose();
    this.texture = new DataTexture(data, width, height, RGBAFormat, FloatType);
    this.texture.needsUpdate = true;
  }
}
