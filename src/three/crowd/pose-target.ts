import { FloatType, NearestFilter, type RenderTarget, type RenderTargetOptions } from 'three';
import { isWasteful, paddedShapeFor } from './texel-table.js';

/** The options of a render target that holds numbers. */
export const NUMBERS: RenderTargetOptions = {
  type: FloatType,
  minFilter: NearestFilter,
  magFilter: NearestFilter,
  depthBuffer: false,
};

/** Gives a render target room for this many texels, within a texture size that would do for them. */
export function fitTarget(target: RenderTarget, texels: number): void {
  const room = target.width * target.height;
  if (texels > room || isWasteful(room, texels)) target.setSize(...paddedShapeFor(texels));
}
