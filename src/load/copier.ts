import type { Object3D } from 'three';
import { clone as cloneWithSkeleton } from 'three/addons/utils/SkeletonUtils.js';
import { hasAvatar } from './has-avatar.js';

/** Gives the function that makes copies of a model as it is now, whatever then becomes of it. */
export async function copierOf(model: Object3D): Promise<() => Object3D> {
  const clone = hasAvatar(model) ? (await import('./clone-avatar.js')).cloneAvatar : cloneWithSkeleton;
  const template = clone(model);
  return () => clone(template);
}
