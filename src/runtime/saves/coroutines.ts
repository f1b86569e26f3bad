// A save cannot hold how far a coroutine has got, so one that is waiting must be safe to run again.
import type { AnyActorRef } from 'xstate';
import type { ActorInside } from '../xstate/internals.js';

/** Actor logic that knows whether starting again would repeat what it has done: a coroutine's. */
export interface Restartable {
  canRestart?(snapshot: never): boolean;
}

/** The ids that lead to a waiting coroutine that is not restartable, among these children or below them. */
export function unsavableCoroutine(
  children: Readonly<Record<string, AnyActorRef | undefined>> = {},
): string | undefined {
  for (const [id, child] of Object.entries(children)) {
    const snapshot = child?.getSnapshot();
    if (snapshot?.status !== 'active') continue;
    if (((child as ActorInside).logic as Restartable).canRestart?.(snapshot as never) === false) return id;
    const below = unsavableCoroutine(snapshot.children);
    if (below !== undefined) return `${id}/${below}`;
  }
  return undefined;
}
