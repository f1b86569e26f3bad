import type { AnyEventObject, AnyStateNode, AnyTransitionDefinition } from 'xstate';
import type { Candidate } from '../chart/chart.js';
import type { Args } from '../xstate/internals.js';
import type { Call } from './call.js';

/** Hears what a machine does, as it does it. `framechart/inspect` works out its verdicts from this. */
export interface Watcher {
  /** A frame's switch begins, with the `nextState` that it handles, and its event if the name is known. */
  polling(request: unknown, type: string | undefined): void;
  /** The switch has chosen, or found nothing. */
  polled(chosen: readonly AnyTransitionDefinition[] | undefined): void;
  /** Asks a guard in the machine's place, so as to see why it says no. */
  ask(call: Call, candidate: Candidate, args: Args): boolean;
  took(transitions: readonly AnyTransitionDefinition[], event: AnyEventObject): void;
  entered(node: AnyStateNode): void;
  /** An event and all that it set off have been handled. */
  stepped(event: AnyEventObject): void;
  /** The state was set with no transition, or the machine stopped. */
  reset(): void;
}
