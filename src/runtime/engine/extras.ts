import type { AnyMachineSnapshot } from 'xstate';
import type { Inspector, LiveActor } from '../xstate/live-actor.js';
import type { HookPoints } from './hook-points.js';
import type { Subscribers } from './subscribers.js';
import type { Watcher } from './watcher.js';

/** The parts that most machines never have, and so get only on demand. */
export class Extras {
  watcher?: Watcher = undefined;
  frameHooks?: HookPoints = undefined;
  live?: LiveActor = undefined;
  inspect?: Inspector = undefined;
  subscribers?: Subscribers = undefined;
  /** An error from an event that no caller was waiting on, for the next call to throw. */
  error?: [unknown] = undefined;
  /** The last one given out, which is given again while nothing has changed. */
  snapshot?: AnyMachineSnapshot = undefined;
  /** Of the final state that was entered last, and then of the machine. */
  output?: unknown = undefined;
  /** It has said that it is stopped. */
  hasWarned?: boolean = undefined;
}
