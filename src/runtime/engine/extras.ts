import type { AnyEventObject, AnyMachineSnapshot, Subscription } from 'xstate';
import type { AnimatorLink } from '../link/animator-link.js';
import type { StateClips } from '../link/state-clips.js';
import type { Inspector, LiveActor } from '../xstate/live-actor.js';
import type { Call } from './call.js';
import { type SnapshotListener, Subscribers } from './subscribers.js';
import type { Watcher } from './watcher.js';

/** The parts of a frame that a child machine has. Its Time is its root's. */
export type FramePart = 'stay' | 'fixedStay' | 'switch';

/** An invoked or spawned machine, as its parent's frame sees it. */
export interface Child {
  runPart(part: FramePart, frame: Call['event']): void;
}

/** A coroutine that is waiting for a frame. */
export interface FrameWaiter {
  wake(call: Call): void;
}

/** An empty list, for all to share. */
export const NONE: readonly never[] = [];

/** The parts that most machines never have, and so get only on demand. */
export class Extras {
  /** The hold on its animator, and what its own states play on that. A child machine has only the second. */
  link?: AnimatorLink = undefined;
  clips?: StateClips = undefined;
  /** The request of `bufferRequest`, and the seconds that it has left. */
  buffered?: { readonly request: unknown; seconds: number } = undefined;
  // The coroutines include those of its children. Both lists are replaced and never changed, so a frame can walk them safely.
  coroutines: readonly FrameWaiter[] = NONE;
  children: readonly Child[] = NONE;
  live?: LiveActor = undefined;
  inspect?: Inspector = undefined;
  subscribers?: Subscribers = undefined;
  watcher?: Watcher = undefined;
  /** While it is being restored: what actors have sent to it and to its children, which must wait for the next frame. */
  postponed?: [to: { receive(event: AnyEventObject): void }, event: AnyEventObject][] = undefined;
  /** An error from an event that no caller was waiting on, for the next call to throw. */
  error?: [unknown] = undefined;
  /** The last one given out, which is given again while nothing has changed. */
  snapshot?: AnyMachineSnapshot = undefined;
  /** Of the final state that was entered last, and then of the machine. */
  output?: unknown = undefined;
  /** How many actors it has spawned with no id. Their ids come of this, so a replay gives the same ones. */
  spawns = 0;
  /** It has said that it is stopped. */
  hasWarned = false;

  /** Whether a frame has more to do than the machine's own stay actions, timers, guards and animator. */
  get isBusy(): boolean {
    const hasDependants = this.coroutines.length + this.children.length > 0;
    return hasDependants || !!(this.buffered || this.watcher || this.error);
  }

  subscribe(listener: SnapshotListener): Subscription {
    this.subscribers ??= new Subscribers();
    return this.subscribers.add(listener);
  }

  /** Ends the buffered request, if it is this one. */
  granted(request: unknown): void {
    if (this.buffered?.request === request) this.buffered = undefined;
  }
}
