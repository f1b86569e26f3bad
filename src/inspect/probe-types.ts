import type {
  AnyEventObject,
  AnyMachineSnapshot,
  AnyStateMachine,
  AnyStateNode,
  AnyTransitionDefinition,
} from 'xstate';
import type { LayerView } from './layer-view.js';

/** What happened to a transition the last time its event was polled or sent. */
export interface Verdict {
  /**
   * - `taken`
   * - `failed`: its guard was false. `threw`: its guard threw, which counts as false.
   * - `outranked`: another transition came first, so this one was not asked or lost the conflict.
   * - `active`: its targets were already active.
   */
  readonly outcome: 'taken' | 'failed' | 'threw' | 'outranked' | 'active';
  /** The winner, when outranked. */
  readonly by?: AnyTransitionDefinition;
  /** The part of a combined guard that failed, unless it took them all. */
  readonly part?: string;
  readonly frame: number;
}

/** A `nextState` that was dropped. */
export interface Refusal {
  readonly request: string;
  /** `unhandled`: no active state has a `next.<request>`. `unknown`: there is no such name. */
  readonly reason: 'guard' | 'interrupt' | 'active' | 'unhandled' | 'unknown';
  /** The transitions whose guards said no, or the interrupts that outranked it. */
  readonly by: readonly AnyTransitionDefinition[];
  /** For each of those guards, its verdict's `part`. */
  readonly parts: readonly (string | undefined)[];
  readonly frame: number;
}

/** A pending timer, in seconds. */
export interface TimerView {
  /** The type of the event that it sends: an `after` transition's `eventType`. */
  readonly eventType: string;
  /** For `clip.end`, the id of the state whose clip it is. */
  readonly state: string | undefined;
  readonly remaining: number;
  readonly duration: number;
}

/** What a probe tells its listeners. Quiet frames tell nothing. */
export type Note =
  /** An event made the machine take these transitions, in order, `always` ones included. */
  | {
      readonly kind: 'step';
      readonly frame: number;
      readonly event: AnyEventObject;
      readonly transitions: readonly AnyTransitionDefinition[];
      readonly snapshot: AnyMachineSnapshot;
    }
  /** The state was set with no transition, by a restore or a change to the states. `machine` may be a new one. */
  | { readonly kind: 'reset' }
  /** A request was refused. It is the last of `refusals`. */
  | { readonly kind: 'refusal' }
  | { readonly kind: 'stop' };

/**
 * A window on one running chart. Reading it never calls a guard or changes behaviour. Every state node and
 * transition that it gives or takes is one of `machine`'s own, so they compare by identity.
 */
export interface Probe {
  /** The machine's id, or an animator layer's name. */
  readonly name: string;
  /** The chart as its author wrote it. A state's text is `meta.label` if it has one, else its key. */
  readonly machine: AnyStateMachine;
  /** The number of frames run, or the game's own frame number if the probe was given that. */
  readonly frame: number;
  /** Its context includes the owner. */
  readonly snapshot: AnyMachineSnapshot;
  /** Outermost first, with the root. */
  readonly active: readonly AnyStateNode[];
  readonly timers: readonly TimerView[];
  /** The last request, if it was dropped. */
  readonly refusal: Refusal | undefined;
  /** The latest refusal of each of the last few names that have not been granted since, oldest first. */
  readonly refusals: readonly Refusal[];
  /** A request of `bufferRequest` that still waits: what has stood in its way so far, and the seconds that it has left. */
  readonly buffered: (Refusal & { readonly remaining: number }) | undefined;
  /** False for a layer of an animator that has since been given another controller. */
  readonly isCurrent: boolean;
  /** Present for an animator's layer. */
  readonly layer?: LayerView;
  /** Seconds since an active state was entered. */
  timeIn(state: AnyStateNode): number;
  /** Undefined if it has not come up since its source was entered. Recorded only while something watches. */
  verdict(transition: AnyTransitionDefinition): Verdict | undefined;
  /** What a transition is waiting for, if it is the one that a nested `StateMachine` is holding back. */
  waitReason(transition: AnyTransitionDefinition): string | undefined;
  /** Asks for a state, as `nextState` or an animator's `crossFade` would. */
  request(state: AnyStateNode): void;
  send(event: AnyEventObject): void;
  /** Starts recording verdicts, and returns the function that stops. */
  watch(listener: (note: Note) => void): () => void;
}
