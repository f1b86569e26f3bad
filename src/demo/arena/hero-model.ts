import type { AnimationClip, Object3D } from 'three';

/** What the hero does in the Arena, named after the knight's clips. */
export const HERO_ROLES = [
  'Idle',
  'Walk',
  'Run',
  'Jump',
  'Attack1',
  'Attack2',
  'Defend',
  'Skill',
  'Hit',
  'Die',
  'Scream',
] as const;

/** One of `HERO_ROLES`. */
export type HeroRole = (typeof HERO_ROLES)[number];

/** A model to play the hero. It faces +Z, as glTF asks, and may have any size and bone names. */
export interface HeroModel {
  /** The Arena plays a clone, so the caller may go on using it, or dispose of it. */
  readonly model: Object3D;
  readonly clips: readonly AnimationClip[];
  /** The name of the clip for each role. One that is missing borrows a similar role's clip. */
  readonly roles: Readonly<Partial<Record<HeroRole, string>>>;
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
