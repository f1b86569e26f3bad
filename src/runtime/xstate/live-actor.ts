import type {
  AnyActor,
  AnyActorRef,
  AnyActorScope,
  AnyEventObject,
  AnyMachineSnapshot,
  AnyStateMachine,
  InspectionEvent,
} from 'xstate';
import * as xstate from 'xstate';
import { attempt, ENGINE } from '../engine/call.js';
import type { Alarm } from '../time/timers.js';
import type { ActorInside } from './internals.js';
import { viewable } from './viewable.js';

/** What an actor hands over to the engine behind it. */
export interface ActorHost {
  send(event: AnyEventObject): void;
  stop(): void;
  /** An event has come from another actor. */
  receive(from: LiveActor, event: AnyEventObject): void;
  schedule(alarm: Alarm): void;
  cancel(matches: (alarm: Alarm) => boolean): void;
}

/** What XState's `inspect` option calls. */
export type Inspector = (event: InspectionEvent) => void;

/** An inspector that is shown no owner, and whose errors cannot leave an actor's mailbox stuck. */
export function discreet(inspector: Inspector, owner: unknown): Inspector {
  const show = (value: unknown): unknown => viewable({ value }, owner).value;
  return (inspected) => {
    const { event, action, snapshot } = inspected as { event?: object; action?: object; snapshot?: object };
    const shown: Record<string, unknown> = { ...inspected };
    if (event) shown.event = viewable(event, owner);
    if (action) shown.action = viewable(action, owner);
    if (snapshot) {
      const copy: Record<string, unknown> = { ...snapshot };
      for (const key of ['context', 'input', 'output']) if (copy[key]) copy[key] = show(copy[key]);
      delete (copy.context as { owner?: unknown } | undefined)?.owner;
      shown.snapshot = copy;
    }
    attempt(() => inspector(shown as never));
  };
}

/**
 * A real XState actor for a machine that the engine runs. It has the children, the observers and the inspectors.
 * Its events and timers go to the engine, which hands it each macrostep's snapshot.
 */
export class LiveActor {
  readonly actor: AnyActor;
  readonly inside: ActorInside;
  /** What XState's built-in actions work with. */
  readonly scope: AnyActorScope;
  children: Record<string, AnyActorRef | undefined> = {};
  /** The event that started each invoked actor. */
  readonly startedBy = new Map<string, AnyEventObject>();
  /** An entry action can send to an actor that its state has yet to invoke. These look such receivers up again. */
  readonly retries: ((snapshot: AnyMachineSnapshot) => void)[] = [];

  /** Makes the actor, in a snapshot's states and not yet started. */
  constructor(
    host: ActorHost,
    machine: AnyStateMachine,
    snapshot: AnyMachineSnapshot,
    options: { inspect?: Inspector; input?: unknown },
  ) {
    let scope = undefined as unknown as AnyActorScope;
    // XState's own way to start from a snapshot would walk the whole of the owner.
    const logic = Object.create(machine);
    logic.getInitialSnapshot = (given: AnyActorScope): AnyMachineSnapshot => {
      scope = given;
      return snapshot;
    };
    const actor: AnyActor = xstate.createActor(logic, options);
    const inside = actor as unknown as ActorInside;
    this.actor = actor;
    this.inside = inside;
    // An error in deferred work would end the actor.
    this.scope = { ...scope, defer: (work) => scope.defer(() => attempt(work)) };
    inside.logic = inside.src = machine;
    inside.send = (event) => host.send(event);
    inside._send = (event) => host.receive(this, event);
    inside.stop = () => {
      if (actor.getSnapshot().status === 'active') host.stop();
      return actor;
    };
    Object.defineProperty(actor, ENGINE, { value: host });
    const isFrom = (alarm: Alarm, source: AnyActorRef): boolean => (alarm.source ?? actor) === source;
    const { scheduler } = inside.system;
    scheduler.schedule = (source, target, event, delay, id) => {
      const alarm = { event, id, duration: delay > 0 ? delay / 1000 : 0 };
      host.schedule(source === actor && target === actor ? alarm : { ...alarm, source, target });
    };
    scheduler.cancel = (source, id) => host.cancel((alarm) => alarm.id === id && isFrom(alarm, source));
    scheduler.cancelAll = (source) => host.cancel((alarm) => isFrom(alarm, source));
  }

  /** Tells XState's inspectors of an `event`, an `action` or a `microstep`. */
  inspect(kind: string, fields: object): void {
    this.inside.system._sendInspectionEvent({ type: `@xstate.${kind}`, actorRef: this.actor, ...fields });
  }
}
