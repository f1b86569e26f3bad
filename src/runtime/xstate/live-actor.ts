import type {
  AnyActorLogic,
  AnyActorRef,
  AnyActorScope,
  AnyEventObject,
  AnyMachineSnapshot,
  AnyStateMachine,
} from 'xstate';
import * as xstate from 'xstate';
import { attempt, ENGINE } from '../engine/call.js';
import type { Host } from '../engine/host.js';
import type { DelayedEvent } from '../time/timers.js';
import { type ActorInside, NO_CHILDREN } from './internals.js';

/** What XState's `inspect` option calls. */
export type Inspector = (event: xstate.InspectionEvent) => void;

/** A machine's logic, with the first snapshot made by `first`. XState's own way to start from one would walk the owner. */
export function startingWith(
  machine: AnyStateMachine,
  first: (scope: AnyActorScope, input: unknown) => AnyMachineSnapshot,
): AnyActorLogic {
  return Object.assign(Object.create(machine), { getInitialSnapshot: first });
}

/** An actor that is over, and was never started. Only its snapshot can be read. */
export function endedActor(logic: AnyActorLogic | undefined, options: object, fields: object): AnyActorRef {
  const actor = xstate.createActor(logic ?? xstate.fromCallback(() => {}), options) as unknown as ActorInside;
  actor._stop();
  actor._snapshot = { ...actor._snapshot, ...fields };
  return actor;
}

/**
 * A real XState actor for a machine that an engine runs. It has the children, the observers and the inspectors.
 * Its events go to the engine, which hands it each macrostep's snapshot.
 */
export class LiveActor {
  readonly actor: ActorInside;
  /** What XState's built-in actions work with. */
  readonly scope: AnyActorScope;
  children = NO_CHILDREN;
  /** The event that started each invoked actor. */
  readonly startedBy = new Map<string, AnyEventObject>();
  /** An entry action can send to an actor that its state has yet to invoke. These look such receivers up again. */
  readonly retries: ((snapshot: AnyMachineSnapshot) => void)[] = [];

  /** Takes over an actor that XState is making. */
  constructor(host: Host, machine: AnyStateMachine, scope: AnyActorScope) {
    // An error in deferred work would end the actor.
    this.scope = { ...scope, defer: (work) => scope.defer(() => attempt(work)) };
    this.actor = Object.defineProperty(scope.self as ActorInside, ENGINE, { value: host });
    this.actor.logic = this.actor.src = machine;
    this.actor._send = (event) => host.receive(event);
  }

  /** Makes the actor of a machine that the game runs, not yet started. Its clock keeps the timers of all its children. */
  static forRoot(host: Host, machine: AnyStateMachine, snapshot: AnyMachineSnapshot, options: object): LiveActor {
    let live = undefined as unknown as LiveActor;
    const logic = startingWith(machine, (scope) => {
      live = new LiveActor(host, machine, scope);
      return snapshot;
    });
    const actor = xstate.createActor(logic, options) as unknown as ActorInside;
    actor.send = (event) => host.send(event);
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
    return live;
  }

  /** Starts in the machine's first stable state: the children, and then the actions that were held back. */
  start(snapshot: AnyMachineSnapshot, held: (() => void)[]): void {
    held.forEach(this.scope.defer);
    this.actor._snapshot = snapshot;
    this.actor.start();
  }

  /** Goes on in another snapshot, which may be of another machine, and tells nobody. */
  moveTo(snapshot: AnyMachineSnapshot): void {
    this.actor.logic = snapshot.machine;
    this.actor._snapshot = snapshot;
  }

  /** Stops it and its children, running no action. */
  stop(): void {
    this.actor._stop();
    this.stopChildren();
    this.children = this.actor._snapshot.children;
  }

  /** XState leaves the children of an actor that fails, or that is stopped before it has started. */
  stopChildren(): void {
    for (const child of Object.values(this.children)) if (child) this.scope.stopChild(child);
  }

  /** The same, for an actor that another is to replace. Nothing that is sent to it reaches the engine any more. */
  discard(): void {
    this.actor._send = () => {};
    this.stop();
  }

  /** Tells XState's inspectors of an `event`, an `action` or a `microstep`. */
  inspect(kind: string, fields: object): void {
    this.actor.system._sendInspectionEvent({ type: `@xstate.${kind}`, actorRef: this.actor, ...fields });
  }
}
