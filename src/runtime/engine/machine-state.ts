import type { AnyActorRef, AnyEventObject, AnyMachineSnapshot, AnyStateMachine, MachineContext } from 'xstate';
import type { Effect } from '../chart/effects.js';
import type { Place } from '../chart/place.js';
import { NO_DELAY, newTimes, WAKE } from '../time/clock.js';
import { type Alarm, type Timer, withoutTimers, withTimer } from '../time/timers.js';
import { nodesOf, snapshotWith } from '../xstate/internals.js';
import { type ActorHost, type Inspector, LiveActor } from '../xstate/live-actor.js';
import type { Call, Hooked, Subject } from './call.js';
import type { Watcher } from './watcher.js';

/** What most machines never have, and so get only on demand. */
export class Extras {
  watcher: Watcher | undefined = undefined;
  live: LiveActor | undefined = undefined;
  /** An error from an event that no caller was waiting on, for the next call to throw. */
  error: [unknown] | undefined = undefined;
  subscribers: Set<{ next?(snapshot: AnyMachineSnapshot): void; complete?(): void }> | undefined = undefined;
  /** The last one given out, which is given again while nothing has changed. */
  snapshot: AnyMachineSnapshot | undefined = undefined;
  /** Of the final state that was entered last, and then of the machine. */
  output: unknown = undefined;
  inspect: Inspector | undefined = undefined;
  /** It has said that it is stopped. */
  hasWarned = false;
}

const NO_CHILDREN = {};

/** Where one running machine is: its place, context, clock and timers, and its actor if it has one. */
export abstract class MachineState implements Hooked, Subject, ActorHost {
  place: Place;
  call: Call | undefined = undefined;
  extras: Extras | undefined = undefined;
  context = undefined as unknown as MachineContext;
  /** See clock.ts. */
  readonly times: number[];
  readonly at: number;
  running = true;
  timers: Timer | undefined = undefined;

  constructor(place: Place, timesLength: number) {
    this.place = place;
    this.times = newTimes(timesLength);
    this.at = this.times.length - timesLength;
  }

  abstract send(event: AnyEventObject): void;
  abstract stop(): void;
  abstract receive(from: LiveActor, event: AnyEventObject): void;

  current(): this {
    return this;
  }

  /** The place as users see it. A machine whose states can change brings its chart up to date for this. */
  view(): Place {
    return this.place;
  }

  /** The machine that its snapshots and its actor name. */
  logic(): AnyStateMachine {
    return this.view().chart.machine;
  }

  /** How an error message names the machine and its state. */
  where(): string {
    return this.place.chart.where(this.place.leaf);
  }

  /** The call that is running this machine's hooks, if any. */
  ownCall(): Call | undefined {
    return this.call;
  }

  /** Says that its next frame, or the rest of this one, has more to do than stay actions and guards. */
  disturb(): void {}

  /** Brings the clock up to date, for a machine that does not move its own. */
  syncClock(): void {}

  needExtras(): Extras {
    this.extras ??= new Extras();
    return this.extras;
  }

  timeIn(slot: number): number {
    const { times, at } = this;
    this.syncClock();
    return times[at] - times[at + slot] + (times[at + 1] - times[at + slot + 1]);
  }

  /** A step is entering a state. */
  entered({ node, facts }: Effect): void {
    const { times, at } = this;
    const slot = at + (facts?.slot as number);
    times[slot] = times[at];
    times[slot + 1] = times[at + 1];
    this.extras?.watcher?.entered(node as never);
  }

  schedule(alarm: Alarm): void {
    if (alarm.duration === Infinity) return;
    this.syncClock();
    this.disturb();
    this.setTimers(withTimer(this.timers, alarm, this.times[this.at], this.times[this.at + 1], alarm.duration));
  }

  cancel<TKey>(matches: (alarm: Alarm, key: TKey) => boolean, key?: TKey): void {
    this.setTimers(withoutTimers(this.timers, matches, key));
  }

  setTimers(first: Timer | undefined): void {
    this.timers = first;
    this.times[this.at + WAKE] = first ? first.coarse + first.fine - NO_DELAY : Infinity;
  }

  /** XState's snapshot of the machine, as of its last whole macrostep. */
  snapshot(): AnyMachineSnapshot {
    this.view();
    return this.extras?.live?.actor.getSnapshot() ?? this.makeSnapshot(this.running);
  }

  /** The snapshot for the present place and context. It is the same object for as long as they are. */
  protected makeSnapshot(isRunning: boolean): AnyMachineSnapshot {
    const { snapshot, isDone } = this.view();
    const { context } = this;
    const extras = this.needExtras();
    const status = isDone || isRunning ? snapshot.status : 'stopped';
    const children = extras.live?.children ?? NO_CHILDREN;
    const last = extras.snapshot;
    if (last?.status === status && last.context === context && last.children === children) {
      if (nodesOf(last) === nodesOf(snapshot)) return last;
    }
    const output = isDone ? extras.output : undefined;
    extras.snapshot = snapshotWith(snapshot, { machine: this.logic(), status, context, children, output });
    return extras.snapshot;
  }

  self(): AnyActorRef | undefined {
    return this.needActor().actor;
  }

  /** The live actor, made now if there is none: between frames or in the middle of a step alike. */
  needActor(input?: unknown): LiveActor {
    const logic = this.logic();
    const extras = this.needExtras();
    if (extras.live) return extras.live;
    const live = new LiveActor(this, logic, this.makeSnapshot(true), { inspect: extras.inspect, input });
    live.children = NO_CHILDREN;
    extras.live = live;
    // One that is made while the initial states are entered is started when they have been.
    if (this.call?.held) return live;
    live.actor.start();
    if (!this.running) live.inside._stop();
    return live;
  }

  /** Stops the actor and its children, running no action, and forgets it. */
  protected dropActor(): void {
    const { extras } = this;
    if (!extras?.live) return;
    const { inside } = extras.live;
    extras.live = undefined;
    inside._stop();
  }
}
