import type {
  AnyEventObject,
  AnyMachineSnapshot,
  AnyStateNode,
  AnyTransitionDefinition,
  MachineContext,
  Subscription,
} from 'xstate';
import { toObserver } from 'xstate';
import { type Bound, holds } from '../chart/implementations.js';
import type { Configuration } from '../chart/place.js';
import { FramechartError, MAX_TRANSITIONS, quote, reentrantCall, transitionCycle } from '../errors.js';
import type { Loaded } from '../saves/load.js';
import { NO_DELAY, WAKE } from '../time/clock.js';
import { type Alarm, type Timer, withTimer } from '../time/timers.js';
import type { Args } from '../xstate/internals.js';
import { type Call, calls, closeCall, openCall } from './call.js';
import type { Watcher } from './watcher.js';

/** The event that exit actions see when a machine is stopped. */
const STOP: AnyEventObject = { type: 'framechart.stop' };

/** A function that takes each new snapshot, or an observer with one as its `next`. */
export type Subscriber<TSnapshot> =
  ((snapshot: TSnapshot) => void) | { next?(snapshot: TSnapshot): void; complete?(): void };

/** Those who follow a machine. Most machines have none, so it is made on demand. */
interface Audience {
  /** Replaced, never changed, so that a subscriber may unsubscribe while they are being told. */
  subscribers: readonly Exclude<Subscriber<AnyMachineSnapshot>, (snapshot: never) => void>[];
  watcher?: Watcher;
  /** An error from an event that no caller was waiting on, for the next call to throw. */
  held?: [unknown];
}

/**
 * What every running machine has: its states, its timers, a queue of events, and the care of errors and cycles.
 * A subclass says how XState takes a step: on an actor, or by replaying one that XState has computed.
 */
export abstract class Engine<TSnapshot = AnyMachineSnapshot> {
  /** @internal See time.ts. */
  times: number[];
  /** @internal */
  at: number;
  /** @internal The value of `nextState`. */
  wanted: unknown = 0;
  /** @internal */
  running = true;
  /** @internal */
  audience: Audience | undefined = undefined;
  /** @internal */
  abstract readonly configuration: Configuration;
  /** @internal */
  data = undefined as unknown as MachineContext;
  /** @internal */
  timers: Timer | undefined = undefined;

  /** @internal */
  constructor(times: number[], at: number) {
    this.times = times;
    this.at = at;
  }

  /** @internal The XState snapshot. */
  abstract current(): AnyMachineSnapshot;

  /** @internal Takes one macrostep: with the `chosen` transitions, or else with those that the event enables. */
  abstract macrostep(call: Call, event: AnyEventObject, chosen?: AnyTransitionDefinition[]): void;

  /** @internal Puts the machine in a save's states, running no hook. */
  abstract load(call: Call, loaded: Loaded): void;

  /** @internal How many frames it has run. */
  abstract frameCount(): number;

  /** @internal */
  countFrame(): void {}

  /** @internal Releases what a stopped machine holds. */
  release(): void {}

  /** @internal The configuration, after any pending change to the states. */
  settled(): Configuration {
    return this.configuration;
  }

  /** XState's snapshot of the machine now. */
  getSnapshot(): TSnapshot {
    this.settled();
    return this.current() as TSnapshot;
  }

  /** Calls `subscriber` after every step that takes a transition, and after a restore. It outlives the actor. */
  subscribe(subscriber: Subscriber<TSnapshot>): Subscription {
    const audience = this.gather();
    const observer = toObserver(subscriber as never);
    audience.subscribers = [...audience.subscribers, observer];
    return {
      unsubscribe(): void {
        audience.subscribers = audience.subscribers.filter((other) => other !== observer);
      },
    };
  }

  /** Runs the exit actions of the active states and stops. From a hook or guard, it waits for the step to end. */
  stop(): void {
    this.post(STOP);
  }

  /** @internal */
  gather(): Audience {
    this.audience ??= { subscribers: [] };
    this.touch();
    return this.audience;
  }

  /** @internal Says that the next frame, or the rest of this one, is not a quiet one. */
  touch(): void {}

  /** @internal How an error message names the machine and its state. */
  where(): string {
    return this.configuration.chart.where(this.configuration.leaf);
  }

  /** @internal The call that is running this machine's hooks, if any. */
  ownCall(): Call | undefined {
    let call: Call | undefined = calls.top;
    while (call && call.subject !== this) call = call.outer;
    return call;
  }

  /** @internal Begins a call that the machine's own hooks may not make. */
  open(method: string): Call {
    if (calls.top.subject !== undefined && this.ownCall()) throw reentrantCall(this.where(), method);
    const call = openCall(this);
    const { audience } = this;
    if (audience?.held) {
      call.fail(audience.held[0]);
      audience.held = undefined;
    }
    return call;
  }

  /** @internal Runs `work` and then the events that it sent, as one call. */
  during(method: string, work: (call: Call) => void): void {
    const call = this.open(method);
    try {
      work(call);
      this.drain(call);
    } catch (error) {
      call.fail(error);
    }
    closeCall(call);
  }

  /** @internal Enters the initial states. If that throws, nobody gets the machine, so its exits run. */
  begin(enter: (call: Call) => void): void {
    this.during('start', (call) => {
      enter(call);
      if (!this.running) this.setTimers(undefined);
      this.drain(call);
      if (call.errors > 0) call.queue.push(STOP);
    });
  }

  /** @internal Handles an event now, or after the running step. */
  post(event: AnyEventObject): void {
    if (typeof event?.type !== 'string' || event.type === '*') {
      throw new FramechartError('BAD_ARGUMENT', `${this.where()}: got ${quote(event)}. Send an object with a type.`);
    }
    const own = this.ownCall();
    if (own) {
      own.queue.push(event);
      this.touch();
    } else {
      this.during('send', (call) => call.queue.push(event));
    }
  }

  /** @internal Handles the waiting events, and returns whether it had to break a cycle. */
  drain(call: Call): boolean {
    for (let event = call.queue.shift(); event; event = call.queue.shift()) {
      if (event === STOP && this.running) this.halt(call);
      else if (this.running && !call.halted) this.step(call, event);
      // A child that throws as it is stopped has no parent left to tell.
      else if (event.type.startsWith('xstate.error.actor')) call.fail(event.error);
    }
    if (!call.halted) return false;
    call.halted = false;
    call.transitions = 0;
    return true;
  }

  /** @internal Takes a macrostep, and tells the audience. */
  step(call: Call, event: AnyEventObject, chosen?: AnyTransitionDefinition[]): void {
    const before = call.transitions;
    this.macrostep(call, event, chosen);
    if (!this.running) this.setTimers(undefined);
    if (this.audience) this.tell(call, event, call.transitions !== before);
  }

  /** @internal Tells the audience that a macrostep is over. */
  tell(call: Call, event: AnyEventObject, hasMoved: boolean): void {
    this.audience?.watcher?.stepped(event);
    if (hasMoved) this.notify(call);
  }

  /** @internal Tells subscribers of the snapshot, and of the end if this is it. */
  notify(call: Call): void {
    const snapshot = this.current();
    call.notifying = true;
    for (const subscriber of this.audience?.subscribers ?? []) {
      try {
        if (!this.audience?.subscribers.includes(subscriber)) continue;
        if (snapshot.status !== 'stopped') subscriber.next?.(snapshot);
        if (!this.running) subscriber.complete?.();
      } catch (error) {
        call.fail(error);
      }
    }
    call.notifying = false;
  }

  /** @internal Asks a transition's guard. */
  ask(call: Call, transition: AnyTransitionDefinition, guard: Bound, args: Args): boolean {
    if (call.halted) return false;
    const { errors } = call;
    const passed = holds(guard, args);
    this.audience?.watcher?.asked(transition, passed, call.errors > errors);
    return passed && (transition.eventType !== '' || this.admit(call));
  }

  /** @internal Whether this instant has room for one more transition. If not, the cycle ends where it is. */
  admit(call: Call): boolean {
    if (call.transitions >= MAX_TRANSITIONS && !call.halted) {
      call.fail(transitionCycle(this.where(), call.cycle ?? []));
      call.halted = true;
    }
    return !call.halted;
  }

  /** @internal Counts a transition, or a timer with no delay, and notes where it was once a cycle is likely. */
  count(call: Call, where: readonly string[]): void {
    if (++call.transitions === MAX_TRANSITIONS / 2) call.cycle = new Set();
    if (call.transitions >= MAX_TRANSITIONS / 2) call.cycle?.add(where.join('.') || '(root)');
  }

  /** @internal */
  took(call: Call, transition: AnyTransitionDefinition): void {
    this.count(call, (transition.target?.[0] ?? transition.source).path);
    this.audience?.watcher?.took(transition);
  }

  /** @internal */
  entered(node: AnyStateNode, slot: number, _raised?: AnyEventObject[]): void {
    const { times, at } = this;
    times[at + slot] = times[at];
    times[at + slot + 1] = times[at + 1];
    this.audience?.watcher?.entered(node);
  }

  /** @internal */
  schedule(alarm: Alarm): void {
    if (alarm.duration === Infinity) return;
    const { times, at } = this;
    this.setTimers(withTimer(this.timers, alarm, times[at], times[at + 1], alarm.duration));
  }

  /** @internal */
  setTimers(first: Timer | undefined): void {
    this.timers = first;
    this.times[this.at + WAKE] = first ? first.coarse + first.fine - NO_DELAY : Infinity;
  }

  private halt(call: Call): void {
    const { leave } = this.settled();
    call.halted = true;
    this.macrostep(call, STOP, [leave]);
    this.running = false;
    this.release();
    this.setTimers(undefined);
    this.audience?.watcher?.reset();
    this.notify(call);
  }
}
