import type { AnyEventObject, AnyMachineSnapshot, Observer, Subscription } from 'xstate';
import type { Choice } from '../chart/chart.js';
import { effectOf, stopping } from '../chart/effects.js';
import type { Step } from '../chart/place.js';
import { FramechartError, MAX_TRANSITIONS, quote, reentrantCall, warnStopped } from '../errors.js';
import type { Args, Reference } from '../xstate/internals.js';
import { snapshotWith } from '../xstate/internals.js';
import type { LiveActor } from '../xstate/live-actor.js';
import { ActionArgs, attempt, type Call, calls, closeCall, openCall } from './call.js';
import { admit, lengthen, MAX_NESTING, resumeChain, runFlat } from './chains.js';
import { MachineState } from './machine-state.js';
import { initialContext, runEffects } from './run-effects.js';
import { selectAlways, selectSent } from './select.js';

/** The event that exit actions see when a machine is stopped. */
export const STOP: AnyEventObject = { type: 'framechart.stop' };

const isChildError = ({ type }: AnyEventObject): boolean => type.startsWith('xstate.error.actor');

/** Takes events one at a time, replays the microsteps that XState has computed for each, and tells who listens. */
export abstract class Stepper extends MachineState {
  /** Makes the context and enters the initial states. If that throws, nobody gets the machine, so its exits run. */
  start(first: Step, input: object): void {
    this.during('start', (call) => {
      const event = { type: 'xstate.init', input };
      const held: (() => void)[] = [];
      call.held = held;
      if (this.extras?.inspect) this.needActor(input);
      this.context = initialContext(this, call, event);
      this.replay(call, new ActionArgs(this, this.context, event), undefined, first);
      call.held = undefined;
      const live = this.extras?.live;
      for (const action of held) live ? live.scope.defer(action) : attempt(action);
      if (live) {
        live.inside._snapshot = this.makeSnapshot(true);
        live.actor.start();
      }
      this.drain(call);
      if (call.errors > 0) this.stop();
    });
  }

  send(event: AnyEventObject): void {
    if (typeof event?.type !== 'string' || event.type === '*') {
      throw new FramechartError('BAD_ARGUMENT', `${this.where()}: got ${quote(event)}. Send an object with a type.`);
    }
    if (!this.running) {
      this.ignore(`the event ${quote(event.type)}`);
      return;
    }
    this.extras?.live?.inspect('event', { sourceRef: undefined, event });
    this.post(event);
  }

  stop(): void {
    this.post(STOP);
  }

  receive(from: LiveActor, event: AnyEventObject): void {
    try {
      if (from === this.extras?.live) this.post(event);
    } catch (error) {
      // Another actor sent this, and the error is not its own.
      this.needExtras().error ??= [error];
      this.disturb();
    }
  }

  subscribe(subscriber: Observer<AnyMachineSnapshot> | ((snapshot: AnyMachineSnapshot) => void)): Subscription {
    const extras = this.needExtras();
    extras.subscribers ??= new Set();
    const { subscribers } = extras;
    const observer =
      typeof subscriber === 'function'
        ? { next: subscriber }
        : { next: subscriber.next?.bind(subscriber), complete: subscriber.complete?.bind(subscriber) };
    subscribers.add(observer);
    return { unsubscribe: () => void subscribers.delete(observer) };
  }

  /** After `stop()`, the first call that it ignores gets a warning. A machine that has finished gives none. */
  ignore(what: string): void {
    const extras = this.needExtras();
    if (this.place.isDone || extras.hasWarned || this.call) return;
    extras.hasWarned = true;
    warnStopped(this.where(), what);
  }

  /** Begins a call that the machine's own hooks may not make. */
  open(method: string): Call {
    if (this.ownCall() !== undefined) throw reentrantCall(this.where(), method);
    this.syncClock();
    const call = openCall(this);
    if (this.extras !== undefined) this.takeHeldError(call);
    return call;
  }

  /** Ends a call, and throws its first error. */
  close(call: Call): void {
    closeCall(call);
  }

  /** Runs `work` and then the events that it sent, as one call. */
  during(method: string, work: (call: Call) => void): void {
    const call = this.open(method);
    try {
      work(call);
      this.drain(call);
    } catch (error) {
      call.fail(error);
    }
    this.close(call);
  }

  /** Handles an event now, or after the running step. */
  post(event: AnyEventObject): void {
    const own = this.ownCall();
    if (own) {
      own.queue.push({ event, chain: own.chain });
      this.disturb();
    } else if (calls.top.depth < MAX_NESTING) {
      this.handleNow(event);
    } else {
      runFlat(this, () => this.handleNow(event));
    }
  }

  /** Makes a call throw the error, if any, that came between calls. */
  takeHeldError(call: Call): void {
    const { extras } = this;
    if (!extras?.error) return;
    call.fail(extras.error[0]);
    extras.error = undefined;
  }

  /** Handles the waiting events, and returns whether it had to break a cycle. */
  protected drain(call: Call): boolean {
    const { queue } = call;
    const { length } = queue;
    while (call.handled < queue.length) {
      const waiting = queue[call.handled++];
      resumeChain(call, waiting, queue.length - length);
      this.handle(call, waiting.event);
    }
    const { halted } = call;
    if (length > 0) queue.length = call.handled = 0;
    call.halted = false;
    call.chain = 0;
    return halted;
  }

  protected handle(call: Call, event: AnyEventObject): void {
    if (event === STOP && this.running) this.halt(call);
    else if (this.running && !call.halted) this.step(call, event, undefined);
    // A child that throws as it is stopped has no parent left to tell.
    else if (isChildError(event)) call.fail(event.error);
  }

  /** Takes a macrostep: with a choice that has been made, or else with the transitions that the event enables. */
  protected step(call: Call, event: AnyEventObject, chosen: Choice | undefined): void {
    const { chain } = call;
    const args = new ActionArgs(this, this.context, event);
    let choice = chosen;
    if (choice) this.extras?.live?.inspect('event', { sourceRef: undefined, event });
    else choice = this.enabled(call, args);
    if (choice && !admit(call, this)) choice = undefined;
    this.replay(call, args, choice, undefined);
    if (this.extras !== undefined) this.publish(call, event, call.chain !== chain);
  }

  /** Replays a microstep, then those of `always` transitions and raised events, in the order of XState's macrostep. */
  protected replay(call: Call, first: Args, chosen: Choice | undefined, ready: Step | undefined): void {
    let { place } = this;
    let args = first;
    let choice = chosen;
    let wasAlways = false;
    for (let index = 0, step = ready; ; step = undefined) {
      const before = args;
      if (choice) {
        step = place.step(choice);
        lengthen(call, choice);
        this.extras?.watcher?.took(choice.transitions);
      }
      if (step) {
        args = runEffects(this, call, place, step.effects, args);
        place = step.to;
      }
      const live = this.extras?.live;
      if (live && (choice || !step)) {
        const snapshot = snapshotWith(place.snapshot, { context: args.context, children: live.children });
        live.inspect('microstep', { event: args.event, snapshot, _transitions: choice?.transitions ?? [] });
      }
      if (place.isDone || call.halted) break;
      const mayDiffer: boolean = !wasAlways || step?.moved || args !== before;
      choice = mayDiffer && place.always.length > 0 ? selectAlways(call, place, args, this.extras?.watcher) : undefined;
      wasAlways = choice !== undefined;
      if (!choice) {
        const raised = call.raised?.[index++];
        if (!raised) break;
        resumeChain(call, raised, call.raised?.length as number);
        args = new ActionArgs(this, args.context, raised.event);
        choice = selectSent(call, place, args, this.extras?.watcher);
      }
      if (choice && !admit(call, this)) break;
    }
    call.raised = undefined;
    if (place.isDone) {
      runEffects(this, call, place, Object.values(this.extras?.live?.children ?? {}).map(stopping), args);
      this.running = false;
      this.setTimers(undefined);
    }
    this.place = place;
    this.context = args.context;
  }

  /** Tells the actor, the watcher and the subscribers that a macrostep is over. */
  protected publish(call: Call, event: AnyEventObject, hasMoved: boolean): void {
    if (this.extras?.live) {
      const snapshot = this.makeSnapshot(true);
      this.extras.live?.inside.update(snapshot, event);
      if (!this.running) this.setTimers(undefined);
    }
    this.extras?.watcher?.stepped(event);
    if (hasMoved) this.notify(call);
  }

  /** Tells subscribers of the snapshot, and of the end if this is it. */
  protected notify(call: Call): void {
    const subscribers = this.extras?.subscribers;
    if (!subscribers?.size) return;
    const snapshot = this.snapshot();
    call.notifying = true;
    for (const subscriber of [...subscribers]) {
      if (!subscribers.has(subscriber)) continue;
      attempt(() => {
        if (snapshot.status !== 'stopped') subscriber.next?.(snapshot);
        if (!this.running) subscriber.complete?.();
      });
    }
    call.notifying = false;
  }

  /** Runs every exit action, innermost first, and stops. */
  protected halt(call: Call): void {
    const { place } = this;
    const exits = [...place.active].reverse().flatMap((node) => node.exit as Reference[]);
    const effects = exits.map((action) => effectOf(place.chart, action));
    call.halted = true;
    this.replay(call, new ActionArgs(this, this.context, STOP), undefined, { effects, to: place, moved: false });
    const live = this.extras?.live;
    live?.inside.update(this.makeSnapshot(true), STOP);
    this.running = false;
    live?.inside._stop();
    this.setTimers(undefined);
    this.extras?.watcher?.reset();
    this.notify(call);
  }

  private handleNow(event: AnyEventObject): void {
    this.during('send', (call) => this.handle(call, event));
  }

  private enabled(call: Call, args: Args): Choice | undefined {
    // Guards that send events can make a cycle with no transition in it.
    if (call.chain > MAX_TRANSITIONS && !admit(call, this)) return undefined;
    const choice = selectSent(call, this.place, args, this.extras?.watcher);
    // XState would end the actor on a child's error that nothing handles.
    if (!choice && isChildError(args.event)) call.fail(args.event.error);
    return choice;
  }
}
