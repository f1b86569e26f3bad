import type { AnimationClip, Object3D } from 'three';
import type { Role } from '../../studio/work/clip-names.js';

/** A model to play the hero. It faces +Z, as glTF asks, and may have any size and bone names. */
export interface HeroModel {
  /** The Arena plays a clone, so the caller may go on using it, or dispose of it. */
  readonly model: Object3D;
  readonly clips: readonly AnimationClip[];
  /** The name of the clip for each role. One that is missing borrows a similar role's clip. */
  readonly roles: Readonly<Partial<Record<Role, string>>>;
  /** Shown above the health bar. */
  readonly name?: string;
}

let chosen: HeroModel | undefined;

/** Sets the hero for the next time that the Arena opens (`location.hash = '#arena'`). `undefined` is the knight. */
export function setHeroModel(hero: HeroModel | undefined): void {
  chosen = hero;
}

/** The model given to `setHeroModel`, if any. */
export function heroModel(): HeroModel | undefined {
  return chosen;
}
