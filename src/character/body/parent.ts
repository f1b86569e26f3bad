import type { Collider, RigidBody } from '@dimforge/rapier3d-compat';

const parents = new WeakMap<Collider, RigidBody | null>();

/** A collider's body. In a world from a snapshot, Rapier's own `parent()` gives the first body for a collider that has none. */
export function parentOf(collider: Collider): RigidBody | null {
  let parent = parents.get(collider);
  if (parent === undefined) {
    parent = collider.translationWrtParent() ? collider.parent() : null;
    parents.set(collider, parent);
  }
  return parent;
}
