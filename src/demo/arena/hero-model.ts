import type { AnimationClip, Object3D } from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import type { Role } from '../../studio/work/clip-names.js';

/** A model to play the hero. It faces +Z, as glTF asks, and may have any size and bone names. */
export interface HeroModel {
  /** A view plays a clone, so the caller may go on using it, or dispose of it. */
  readonly model: Object3D;
  readonly clips: readonly AnimationClip[];
  /** The name of the clip for each role. One that is missing borrows a similar role's clip. */
  readonly roles: Readonly<Partial<Record<Role, string>>>;
  /** Shown above the health bar. */
  readonly name?: string;
}

let chosen: HeroModel | undefined;

/** Sets the hero for the next time that the Arena or the Course opens. `undefined` is the knight. */
export function setHeroModel(hero: HeroModel | undefined): void {
  chosen = hero;
}

/** The model given to `setHeroModel`, if any. */
export function heroModel(): HeroModel | undefined {
  return chosen;
}

/** A model's clone. glTF clips name a nameless node by its uuid, so it keeps those. */
export function copyOf(model: Object3D): Object3D {
  const uuids: string[] = [];
  model.traverse((node) => uuids.push(node.uuid));
  const copy = clone(model);
  let index = 0;
  copy.traverse((node) => {
    Object.assign(node, { uuid: uuids[index++] });
  });
  return copy;
}
