// three-vrm cannot copy an avatar. Its parts are plain objects that refer to nodes and materials, so they are copied
// field by field, with each reference pointed at the copy's own.
import { type Material, type Mesh, Object3D, type ShaderMaterial, type Texture } from 'three';
import { clone as cloneWithSkeleton } from 'three/addons/utils/SkeletonUtils.js';
import { type Avatar, avatarOf, shareWithClips } from './vrm-avatar.js';

type Fields = Record<string, unknown>;
/** By each original, its copy. */
type Copies = Map<unknown, unknown>;

/** What a copy shares with its original, unless it has been given one of its own. */
const SHARED = ['isObject3D', 'isMaterial', 'isTexture', 'isBufferGeometry'];
const SCROLLING = ['ScrollX', 'ScrollY', 'Rotation'].map((way) => `uvAnimation${way}SpeedFactor`);

function deepCopy(value: unknown, copies: Copies): unknown {
  if (copies.has(value)) return copies.get(value);
  if (typeof value !== 'object' || !value || SHARED.some((flag) => flag in value)) return value;
  const start = <Copy>(copy: Copy): Copy => {
    copies.set(value, copy);
    return copy;
  };
  if (value instanceof Set) {
    const set = start(new Set());
    for (const item of value) set.add(deepCopy(item, copies));
    return set;
  }
  if (value instanceof Map) {
    const map = start(new Map());
    for (const [key, item] of value) map.set(deepCopy(key, copies), deepCopy(item, copies));
    return map;
  }
  const prototype = Object.getPrototypeOf(value);
  if (prototype !== Object.prototype && !Array.isArray(value) && Symbol.toStringTag in value) return value;
  const copy: Fields = start(Array.isArray(value) ? [] : Object.create(prototype));
  for (const [key, field] of Object.entries(value)) {
    // A constructor may have bound one of its methods.
    const isBound = typeof field === 'function' && typeof prototype?.[key] === 'function';
    copy[key] = isBound ? prototype[key].bind(copy) : deepCopy(field, copies);
  }
  return copy;
}

function copyTextures(material: Material): void {
  for (const holder of [material, ...Object.values((material as ShaderMaterial).uniforms ?? {})]) {
    for (const [key, value] of Object.entries(holder)) {
      if ((value as Texture | null)?.isTexture) Object.assign(holder, { [key]: value.clone() });
    }
  }
}

/** Copies the materials that `update` changes: those that an expression sets, and those whose textures scroll. */
function copyMaterials({ expressionManager, materials = [] }: Avatar, copies: Copies): void {
  const binds = expressionManager?.expressions.flatMap((expression) => expression.binds) ?? [];
  const scrolling = materials.filter((material) => SCROLLING.some((speed) => Reflect.get(material, speed)));
  for (const material of new Set([...binds.flatMap((bind) => bind.material ?? []), ...scrolling])) {
    const copy = material.clone();
    if (binds.some((bind) => bind.material === material && bind.offset)) copyTextures(copy);
    copies.set(material, copy);
  }
}

/** A copy of a model that has an avatar, with an avatar of its own. */
export function cloneAvatar(model: Object3D): Object3D {
  const copy = cloneWithSkeleton(model);
  const pairs: [Object3D, Object3D][] = [[model, copy]];
  for (const [from, to] of pairs) from.children.forEach((child, index) => void pairs.push([child, to.children[index]]));
  const copies: Copies = new Map(pairs);
  copyMaterials(avatarOf(model) as Avatar, copies);

  const blank = new Object3D();
  for (const [from, to] of pairs) {
    const { material } = from as Mesh;
    if (material) Object.assign(to, { material: deepCopy(material, copies) });
    else if (!('isLight' in from || 'isCamera' in from)) {
      // The nodes of expressions, colliders and the gaze have fields that their `copy` leaves out.
      for (const [key, value] of Object.entries(from))
        if (!(key in blank)) Reflect.set(to, key, deepCopy(value, copies));
    }
    // This watches the matrix of a spring's centre, and comes through `clone` as mere data.
    delete to.userData.inverseCacheProxy;
  }
  Object.defineProperty(copy.userData, 'gltf', { value: deepCopy(model.userData.gltf, copies) });
  const avatar = avatarOf(copy) as Avatar;
  for (const joint of avatar.springBoneManager?.joints ?? []) Object.assign(joint, { center: joint.center });
  shareWithClips(avatar);
  return copy;
}
