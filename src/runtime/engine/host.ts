import type { AnyEventObject, MachineContext } from 'xstate';
import type { Configuration } from '../chart/configuration.js';
import type { Clock } from '../time/clock.js';
import type { DelayedEvent } from '../time/timers.js';
import type { Call, CallTarget } from './call.js';

/** A running machine, as its parts see it. `Engine` is the one implementation, and describes each member. */
export interface Host extends CallTarget {
  configuration: Configuration;
  context: MachineContext;
  running: boolean;
  readonly clock: Clock;
  where(): string;
  send(event: AnyEventObject): void;
  receive(event: AnyEventObject): void;
  handle(call: Call, event: AnyEventObject): void;
  schedule(delayed: DelayedEvent, seconds?: number): void;
  stop(): void;
}
