import { attempt } from '../engine/call.js';
import type { Inspector } from './live-actor.js';
import { viewable } from './viewable.js';

/** An inspector that is never shown the owner, and whose errors cannot leave an actor's mailbox stuck. */
export function withoutOwner(inspector: Inspector, owner: unknown): Inspector {
  const show = (value: unknown): unknown => viewable({ value }, owner, (each) => typeof each === 'number').value;
  const showSnapshot = (snapshot: unknown): unknown => {
    const copy = { ...(snapshot as Record<string, unknown>) };
    for (const key of ['context', 'input', 'output']) copy[key] &&= show(copy[key]);
    delete Object(copy.context).owner;
    return snapshot && copy;
  };
  return (inspected) => {
    const { type, actorRef } = inspected;
    const shown: Record<string, unknown> = { ...inspected };
    for (const key of ['event', 'action']) shown[key] &&= show(shown[key]);
    shown.snapshot &&= showSnapshot(shown.snapshot);
    // Stately's inspector reads a new actor's snapshot for itself.
    const getSnapshot = { value: () => showSnapshot(actorRef.getSnapshot()) };
    if (type === '@xstate.actor') shown.actorRef = Object.create(actorRef, { getSnapshot });
    attempt(() => inspector(shown as never));
  };
}
