import type { Object3D } from 'three';

/** Whether three-vrm's plugin has made an avatar of a model. A file's own `extras` may lie under the same name. */
export function hasAvatar(model: Object3D): boolean {
  return typeof model.userData.gltf?.vrm?.update === 'function';
}
