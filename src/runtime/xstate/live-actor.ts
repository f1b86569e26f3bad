import type { AnyActorRef, AnyActorScope, AnyEventObject, AnyMachineSnapshot, AnyStateMachine } from 'xstate';
import * as xstate from 'xstate';
import { attempt, ENGINE } from '../engine/call.js';
import type { Clock } from '../time/clock.js';
import type { DelayedEvent } from '../time/timers.js';
import { type ActorInside, NO_CHILDREN } from './internals.js';

/** What an actor hands over to the engine behind it. `receive` is for an event from another actor. */
export interface ActorHost {
  send(event: AnyEventObject): void;
  stop(): void;
  receive(from: LiveActor, event: AnyEventObject): void;
  schedule(delayed: DelayedEvent): void;
  readonly clock: Clock;
}

/** What XState's `inspect` option calls. */
export type Inspector = (event: xstate.InspectionEvent) => void;

/**
 * A real XState actor for a machine that the engine runs. It has the children, the observers and the inspectors.
 * Its events and timers go to the engine, which hands it each macrostep's snapshot.
 */
export class LiveActor {
  readonly actor: ActorInside;
  /** What XState's built-in actions work with. */
  scope = undefined as unknown as AnyActorScope;
  children = NO_CHILDREN;
  /** The event that started each invoked actor. */
  readonly startedBy = new Map<string, AnyEventObject>();
  /** An entry action can send to an actor that its state has yet to invoke. These look such receivers up again. */
  readonly retries: ((snapshot: AnyMachineSnapshot) => void)[] = [];

  /** Makes the actor, in a snapshot's states and not yet started. */
  constructor(host: ActorHost, machine: AnyStateMachine, snapshot: AnyMachineSnapshot, options: object) {
    // XState's own way to start from a snapshot would walk the whole of the owner.
    const logic = Object.create(machine);
    logic.getInitialSnapshot = (scope: AnyActorScope): AnyMachineSnapshot => {
      // An error in deferred work would end the actor.
      this.scope = { ...scope, defer: (work) => scope.defer(() => attempt(work)) };
      return snapshot;
    };
    const actor = xstate.createActor(logic, options) as unknown as ActorInside;
    this.actor = Object.defineProperty(actor, ENGINE, { value: host });
    actor.logic = actor.src = machine;
    actor.send = (event) => host.send(event);
    actor._send = (event) => host.receive(this, event);
    actor.stop = () => {
      if (actor._snapshot.status === 'active') host.stop();
      return actor;
    };
    const isFrom = (delayed: DelayedEvent, source: AnyActorRef): boolean => (delayed.source ?? actor) === source;
    const { scheduler } = actor.system;
    scheduler.schedule = (source, target, event, delay, id) => {
      const delayed = { event, id, duration: delay > 0 ? delay / 1000 : 0 };
      host.schedule(source === actor && target === actor ? delayed : { ...delayed, source, target });
    };
    scheduler.cancel = (source, id) => host.clock.cancel((delayed) => delayed.id === id && isFrom(delayed, source));
    scheduler.cancelAll = (source) => host.clock.cancel((delayed) => isFrom(delayed, source));
  }

  /** Starts in the machine's first stable state: the children, and then the actions that were held back. */
  start(snapshot: AnyMachineSnapshot, held: (() => void)[]): void {
    held.forEach(this.scope.defer);
    this.actor._snapshot = snapshot;
    this.actor.start();
  }

  /** Goes on under another machine, in a snapshot of that one. */
  moveTo(machine: AnyStateMachine, snapshot: AnyMachineSnapshot): void {
    this.actor.logic = this.actor.src = machine;
    this.actor._snapshot = snapshot;
  }

  /** Stops it and its children, running no action. */
  stop(): void {
    this.actor._stop();
    this.children = this.actor._snapshot.children;
  }

  /** Tells XState's inspectors of an `event`, an `action` or a `microstep`. */
  inspect(kind: string, fields: object): void {
    this.actor.system._sendInspectionEvent({ type: `@xstate.${kind}`, actorRef: this.actor, ...fields });
  }
}
