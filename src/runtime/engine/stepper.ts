import type { AnyEventObject, AnyMachineSnapshot, Observer, Subscription } from 'xstate';
import type { Choice, Question } from '../chart/chart.js';
import type { Place, Step } from '../chart/place.js';
import { FramechartError, MAX_TRANSITIONS, quote, reentrantCall, warnStopped } from '../errors.js';
import type { Args } from '../xstate/internals.js';
import { ActionArgs, attempt, type Call, calls, closeCall, openCall } from './call.js';
import { admit, MAX_NESTING, noteLink, resumeChain, runFlat } from './chains.js';
import { MachineState } from './machine-state.js';
import { firstToPass, selectAlways, selectInRegions } from './select.js';

/** The event that exit actions see when a machine is stopped. */
export const STOP: AnyEventObject = { type: 'framechart.stop' };

/** Takes events one at a time, replays the microsteps that XState has computed for each, and tells who listens. */
export class Stepper extends MachineState {
  /** Makes the context and enters the initial states. If that throws, nobody gets the machine, so its exits run. */
  start(first: Step, input: object): void {
    this.during('start', (call) => {
      const event = { type: 'xstate.init', input };
      call.held = [];
      this.context = this.makeContext(call, event);
      this.replay(call, new ActionArgs(this, this.context, event), undefined, first);
      const { held } = call;
      const live = this.extras?.live;
      call.held = undefined;
      if (live) live.start(this.snapshot(), held);
      else held.forEach(attempt);
      this.drain(call);
      if (call.errors > 0) this.stop();
    });
  }

  send(event: AnyEventObject): void {
    if (typeof event?.type !== 'string' || event.type === '*') {
      throw new FramechartError('BAD_ARGUMENT', `${this.where()}: got ${quote(event)}. Send an object with a type.`);
    }
    if (this.running) {
      this.extras?.live?.inspect('event', { sourceRef: undefined, event });
      this.post(event);
    } else this.ignore(`the event ${quote(event.type)}`);
  }

  stop(): void {
    this.extras?.escort?.link?.release();
    this.post(STOP);
  }

  subscribe(subscriber: Observer<AnyMachineSnapshot> | ((snapshot: AnyMachineSnapshot) => void)): Subscription {
    const subscribers = this.extras?.subscribers ?? new Set();
    const { next, complete } =
      typeof subscriber === 'function' ? ({ next: subscriber } as Observer<never>) : subscriber;
    const observer = { next: next?.bind(subscriber) as never, complete: complete?.bind(subscriber) };
    this.needExtras().subscribers = subscribers.add(observer);
    return { unsubscribe: () => void subscribers.delete(observer) };
  }

  /** After `stop()`, the first call that it ignores gets a warning. A machine that has finished gives none. */
  ignore(what: string, memory: { hasWarned?: boolean } = this.needExtras()): void {
    if (this.place.isDone || memory.hasWarned || this.depth > 0) return;
    memory.hasWarned = true;
    warnStopped(this.where(), what);
  }

  /** Begins a call that the machine's own hooks may not make. */
  open(method: string): Call {
    if (this.depth > 0) throw reentrantCall(this.where(), method);
    const call = openCall(this);
    if (this.extras !== undefined) this.takeHeldError(call);
    return call;
  }

  /** Ends a call, and throws its first error. */
  close(call: Call): void {
    closeCall(call, this);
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
    const handleNow = (): void => this.during('send', (call) => this.handle(call, event));
    if (own) {
      own.queue ??= [];
      own.queue.push([event, own.chain]);
      this.disturb();
    } else if (calls.depth < MAX_NESTING) handleNow();
    else runFlat(this, handleNow);
  }

  /** Makes a call throw the error, if any, that came between calls. */
  takeHeldError(call: Call): void {
    if (!this.extras?.error) return;
    call.fail(this.extras.error[0]);
    this.extras.error = undefined;
  }

  /** Handles the waiting events, and returns whether it had to break a cycle. */
  drain(call: Call): boolean {
    const { queue } = call;
    for (const length = queue?.length; queue && call.handled < queue.length; ) {
      const [event, chain] = queue[call.handled++];
      resumeChain(call, chain, queue.length - (length as number));
      this.handle(call, event);
    }
    const { halted } = call;
    call.queue = undefined;
    call.chain = call.handled = 0;
    call.halted = false;
    return halted;
  }

  /** Tells the watcher and the subscribers that the state was set with no transition, or that the machine stopped. */
  announceReset(call: Call): void {
    this.extras?.watcher?.reset();
    this.notify(call);
  }

  /** Takes a macrostep with the transitions that an event enables. */
  protected handle(call: Call, event: AnyEventObject): void {
    if (event === STOP && this.running) this.halt(call);
    // Guards that send events can make a cycle with no transition in it.
    else if (this.running && (call.chain > MAX_TRANSITIONS ? admit(call, this) : !call.halted)) {
      const args = new ActionArgs(this, this.context, event);
      const choice = this.select(call, this.place, this.questionsFor(this.place, event), args, -1);
      if (!choice && event.type.startsWith('xstate.error.actor')) call.fail(event.error);
      this.step(call, args, choice && admit(call, this) ? choice : undefined);
      // A child that throws as it is stopped has no parent left to tell.
    } else if (event.type.startsWith('xstate.error.actor')) call.fail(event.error);
  }

  /** The guards to ask for an event. */
  protected questionsFor(place: Place, event: AnyEventObject): Question[] {
    const link = this.extras?.escort?.link;
    const questions = place.onEvent(event.type);
    return link ? questions.filter(({ transition }) => link.isHeardBy(transition.source, event)) : questions;
  }

  /** Comes before a microstep's actions. */
  protected beginMicrostep(call: Call, _place: Place, _args: Args, choice: Choice): void {
    if (this.isInChain(choice) && ++call.chain >= MAX_TRANSITIONS / 2) noteLink(call, choice);
    this.extras?.watcher?.took(choice.transitions);
  }

  /** Whether a microstep counts towards the length of a cycle. */
  protected isInChain(_choice: Choice): boolean {
    return true;
  }

  /** Asks guards in order, once each, and returns what XState would select. `passed` has been asked, unless it is -1. */
  protected select(call: Call, place: Place, questions: Question[], args: Args, passed: number): Choice | undefined {
    const watcher = this.extras === undefined ? undefined : this.extras.watcher;
    const first = passed < 0 ? firstToPass(call, questions, args, watcher) : passed;
    if (first < 0) return undefined;
    return place.isParallel === true ? selectInRegions(call, questions.slice(first), args, watcher) : questions[first];
  }

  /** Takes a macrostep, and tells the actor, the watcher and the subscribers. */
  protected step(call: Call, args: Args, choice: Choice | undefined): void {
    const hasMoved = this.replay(call, args, choice, undefined);
    if (this.extras === undefined) return;
    if (this.extras.live) this.updateActor?.(args.event);
    if (!this.running) this.setTimers(undefined);
    this.extras.watcher?.stepped(args.event);
    if (hasMoved) this.notify(call);
  }

  /** Replays a microstep, then those of `always` transitions and raised events, as XState would. Returns whether any was taken. */
  protected replay(call: Call, first: Args, chosen: Choice | undefined, ready: Step | undefined): boolean {
    let hasMoved = false;
    let { place } = this;
    let args = first;
    for (let choice = chosen, step = ready, wasAlways = false, index = 0; ; step = undefined) {
      const before = args;
      if (choice !== undefined) {
        step = place.step(choice);
        if (step.isEmpty === false) hasMoved = true;
        this.beginMicrostep(call, place, args, choice);
      }
      if (step !== undefined) {
        args = this.runEffects(call, place, step.effects, args);
        place = step.to;
      }
      if (this.extras !== undefined && !(call.held && step && step === ready))
        this.inspectMicrostep?.(place, args, choice);
      if ((place.always.length === 0 && call.raised === undefined) || place.isDone || call.halted) break;
      const mayDiffer: boolean = !wasAlways || step?.moved || args !== before;
      choice = mayDiffer ? selectAlways(call, place.always, args, this.extras?.watcher) : undefined;
      wasAlways = choice !== undefined;
      if (!choice) {
        if (!call.raised?.[index]) break;
        const [event, chain] = call.raised[index++];
        resumeChain(call, chain, call.raised.length);
        args = new ActionArgs(this, args.context, event);
        choice = this.select(call, place, place.onEvent(event.type), args, -1);
      }
      if (choice && !admit(call, this)) break;
    }
    call.raised = undefined;
    if (place.isDone === true) this.end?.(call, place, args);
    this.place = place;
    this.context = args.context;
    return hasMoved;
  }

  // What only a chart with an actor, exit actions or a final state needs, which `ActorEngine` fills in.
  updateActor?(event: AnyEventObject): void;
  protected inspectMicrostep?(place: Place, args: Args, choice: Choice | undefined): void;
  protected exitAll?(call: Call): void;
  protected end?(call: Call, place: Place, args: Args): void;

  private notify(call: Call): void {
    const subscribers = this.extras?.subscribers;
    if (!subscribers?.size) return;
    const snapshot = this.snapshot();
    call.notifying = true;
    for (const subscriber of [...subscribers]) {
      if (subscribers.has(subscriber) && snapshot.status !== 'stopped') attempt(() => subscriber.next?.(snapshot));
      if (subscribers.has(subscriber) && !this.running) attempt(() => subscriber.complete?.());
    }
    call.notifying = false;
  }

  /** Leaves every state, and stops. */
  private halt(call: Call): void {
    this.exitAll?.(call);
    this.running = false;
    this.extras?.live?.stop();
    this.setTimers(undefined);
    this.announceReset(call);
  }
}
