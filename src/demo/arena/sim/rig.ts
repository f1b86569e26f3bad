import { Animator, type Controller } from 'framechart/three';
import { AnimationClip, Object3D } from 'three';

/** The three builds of fighter. */
export type Kind = 'hero' | 'enemy' | 'brute';

/** What a fighter's animator moves. */
export interface FighterRig {
  readonly model: Object3D;
  /** Named as in `CLIP_SECONDS`. Those that play once must have its lengths. */
  readonly clips: readonly AnimationClip[];
  /** The node that the shield's layer is masked by. */
  readonly chest: string;
}

/**
 * The charts take their timing from the clips, so these lengths are rules of the game. Clips are stretched to them: a fight comes out the
 * same with any model, or with none.
 */
export const CLIP_SECONDS = {
  Idle: 2,
  Walk: 1,
  Run: 0.6,
  Defend: 1,
  Jump: 0.95,
  Attack1: 0.55,
  Attack2: 0.75,
  Skill: 1.1,
  Hit: 0.4,
  Die: 1.3,
  Scream: 1.6,
  Telegraph: 0.65,
} as const;

const silentClips = Object.entries(CLIP_SECONDS).map(([name, seconds]) => new AnimationClip(name, seconds, []));

/** A rig with nothing to draw: its clips keep time and move nothing. */
export function headlessRig(): FighterRig {
  const chest = new Object3D();
  chest.name = 'chest';
  return { model: new Object3D().add(chest), clips: silentClips, chest: chest.name };
}

/** An animator on such a rig. A server's charts get the same timing from it as a player's get from a model. */
export function headlessAnimator(controller: Controller): Animator {
  const { model, clips } = headlessRig();
  return new Animator(model, clips, controller);
}
