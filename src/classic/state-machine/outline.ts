// A tree of machines as plain data: all that its chart depends on. Machines with the same outline share one chart.
import type { StateAnimation } from '../animated-state.js';
import type { StateId } from '../state-base.js';

/** The target of an exit transition, and of one whose state has not been added. */
export const EXIT = -2;
export const MISSING = -1;

/** One of the user's transitions. */
export interface Edge {
  /** Its number among all the tree's transitions. */
  at: number;
  /** Its event: `frame`, `interrupt` for one from any state, or its trigger. */
  type: string;
  /** Its target's position in its machine. */
  target: number;
  /** What it waits for, in words, if anything. */
  label: string | null;
  force: boolean;
  reenter: boolean;
  hasAfterTransition: boolean;
}

/** A machine, or parallel states. */
export interface LevelOutline {
  isParallel: boolean;
  start: number;
  remember: boolean;
  hasListeners: boolean;
  any: Edge[];
  states: StateOutline[];
}

/** A state. */
export interface StateOutline {
  /** Its place in a walk of the tree that visits parents first, and in one that visits children first. */
  number: number;
  rank: number;
  id: StateId;
  key: string;
  label: string;
  edges: Edge[];
  isHooked: boolean;
  ghost: boolean;
  /** What lets its waiting transitions go, in words, if it holds them back. */
  holds: string | undefined;
  hasCanExit: boolean;
  hasCoroutine: boolean;
  animation: StateAnimation | undefined;
  child: LevelOutline | undefined;
}
