import type * as Rapier from '@dimforge/rapier3d-compat';
import { type FramechartError, quote } from '../runtime/errors.js';
import { badArgument } from '../runtime/options.js';

/** Rapier's module. Only a few of its names are asked for, so that the types of any release fit. */
export interface RapierModule {
  readonly World: unknown;
  readonly ColliderDesc: unknown;
  readonly RigidBodyDesc: unknown;
}

/** A Rapier `World`, of any release. */
export interface RapierWorld {
  readonly gravity: { readonly x: number; readonly y: number; readonly z: number };
  createCollider(description: never): unknown;
}

/** Rapier, and the world that a character is in now. */
export interface Physics {
  readonly rapier: typeof Rapier;
  world: Rapier.World;
  /** The character's frames come after the world's steps, so what moves by a velocity is already in its place. */
  isSteppedFirst?: boolean;
}

/** The error for something that a Character was given. */
export function refusal(problem: string): FramechartError {
  return badArgument('Character', problem);
}

/** Refuses anything but a recent Rapier 3D and a living world of its own. */
export function physicsOf(
  givenRapier: unknown,
  givenWorld: unknown,
  refuse: (problem: string) => Error = refusal,
): Physics {
  const rapier: typeof Rapier = Object(givenRapier);
  const world: Rapier.World = Object(givenWorld);
  if (!rapier.ColliderDesc?.cylinder) {
    const what = rapier.ColliderDesc ? 'the one for 2D' : quote(givenRapier);
    throw refuse(`the option "rapier" is ${what}. Pass the module @dimforge/rapier3d-compat, after its init().`);
  }
  if (typeof world.createCollider !== 'function' || typeof world.gravity?.z !== 'number')
    throw refuse(
      `the option "world" is ${quote(givenWorld)}, and no Rapier 3D world. Pass a new rapier.World(gravity).`,
    );
  if (!world.colliders) throw refuse('the world has been freed. Pass one that is still in use.');
  // The world itself may be a Proxy, as @react-three/rapier's is.
  if (!(world.colliders instanceof rapier.ColliderSet))
    throw refuse('the world comes from another copy of Rapier than the option "rapier". Pass the module that made it.');
  return { rapier, world };
}
