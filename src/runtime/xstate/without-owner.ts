import { attempt } from '../engine/call.js';
import type { Inspector } from './live-actor.js';

/** An inspector that is never shown the owner, and whose errors cannot leave an actor's mailbox stuck. */
export function withoutOwner(inspector: Inspector, owner: unknown): Inspector {
  /** An instance that holds other objects is only named, since a scene node leads to the whole scene. */
  const show = (value: unknown, depth = 0): unknown => {
    if (typeof value !== 'object' || !value) return value;
    if (value === owner || depth > 6) return value === owner ? '[owner]' : '[…]';
    if (Array.isArray(value)) return value.map((item) => show(item, depth + 1));
    const fields = Object.entries(value);
    const { name = 'Object' } = Object.getPrototypeOf(value)?.constructor ?? {};
    if (name === 'Object') return Object.fromEntries(fields.map(([key, item]) => [key, show(item, depth + 1)]));
    const holdsObjects = 'size' in value || fields.some(([, item]) => Object(item) === item);
    return holdsObjects ? `[${name}]` : value;
  };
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
