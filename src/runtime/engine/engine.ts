import type { Choice, Stay } from '../chart/chart.js';
import type { Place } from '../chart/place.js';
import { badDeltaTime, FramechartError, isDeltaTime, quote, unknownState } from '../errors.js';
import { coarsePart, NO_DELAY, SAME_INSTANT, WAKE } from '../time/clock.js';
import type { Timer } from '../time/timers.js';
import type { ActorInside } from '../xstate/internals.js';
import { ActionArgs, type Call } from './call.js';
import { admit, noteLink } from './chains.js';
import { Stepper } from './stepper.js';

/** `stay-first` is Stay, Time, Switch. `switch-first` is Time, Switch, Stay. */
export type FrameOrder = 'stay-first' | 'switch-first';

/** Reads the `order` option. */
export function isSwitchFirst(order: FrameOrder = 'stay-first'): boolean {
  if (order === 'stay-first' || order === 'switch-first') return order === 'switch-first';
  throw new FramechartError('BAD_ARGUMENT', `order is ${quote(order)}. Use "stay-first" or "switch-first".`);
}

/** A choice with its transitions thinned or put in another order. */
function revised({ id, slot }: Choice, transitions: Choice['transitions']): Choice | undefined {
  return transitions.length > 0 ? { id: `${id}'`, transitions, slot } : undefined;
}

/**
 * The frame: Stay, Time and Switch. Runners, crowds, both classic machines and an Animator's layers all run on it.
 * Its quiet path compares with `true` and `undefined` outright, which V8 does in far fewer instructions.
 */
export class Engine extends Stepper {
  /** The value of `nextState`, and whether it has been written since a frame last took it up. */
  request: unknown = 0;
  isRequested = false;
  /** The chart is out of date, so `refresh` must run before a frame reads it. */
  stale = false;
  frames = 0;

  constructor(
    place: Place,
    timesLength: number,
    readonly switchFirst: boolean,
  ) {
    super(place, timesLength);
  }

  /** How many frames it has run. */
  frameCount(): number {
    return this.frames;
  }

  /** Writes `nextState`. */
  setRequest(request: unknown): void {
    if (this.running === false && !this.isNoRequest(request)) this.ignore('nextState');
    this.request = request;
    this.isRequested = true;
    this.disturb();
  }

  isNoRequest(request: unknown): boolean {
    return request === 0 || request === null;
  }

  /** The event that asks for a state, or undefined if there is no such name. */
  eventFor(request: unknown): string | undefined {
    return this.place.chart.requests.get(typeof request === 'number' ? `${request}` : (request as string));
  }

  /** Runs a frame, as one call. An Animator gives its seconds in `clock`, since passing them would allocate a box. */
  run(method: string, deltaTime: number, clock?: { seconds: number }): void {
    if (!isDeltaTime(deltaTime)) this.refuse(deltaTime);
    const call = this.open(method);
    call.event.deltaTime = clock === undefined ? deltaTime : clock.seconds;
    try {
      this.frame(call, deltaTime);
    } catch (error) {
      call.fail(error);
    }
    this.close(call);
  }

  /** Runs the fixed stay actions, as one call. */
  runFixed(method: string, deltaTime: number): void {
    if (!isDeltaTime(deltaTime)) this.refuse(deltaTime);
    const call = this.open(method);
    call.event.deltaTime = deltaTime;
    try {
      if (this.stale && this.running) this.refresh(call);
      if (this.running) this.stay(call, this.place.onFixedStay, deltaTime);
      this.drain(call);
    } catch (error) {
      call.fail(error);
    }
    this.close(call);
  }

  /** A whole frame. A crowd's loop runs the quiet part of it in line, and hands over to one of the later parts. */
  frame(call: Call, deltaTime: number): void {
    if (this.stale === true && this.running) this.prepare(call);
    if (this.running === true) {
      this.frames++;
      if (this.switchFirst === false) this.stay(call, this.place.onStay, deltaTime);
      this.afterStay(call, deltaTime);
    }
    if (this.extras !== undefined) this.extras.escort?.link?.close(call);
  }

  afterStay(call: Call, boxed: number): void {
    const escort = this.extras === undefined ? undefined : this.extras.escort;
    if (escort !== undefined) escort.ask(call);
    // What the stay actions asked for is handled now. What entry, exit and guards ask for waits a frame.
    const { request, isRequested } = this;
    if (isRequested === true) this.isRequested = false;
    if (call.queue !== undefined) this.drain(call);
    if (this.running === false) return;
    if (escort === undefined) this.advance(call);
    else escort.advance(call);
    const isPlain = isRequested === false && this.stale === false && this.extras === undefined;
    if (isPlain === false || this.place.isPolled === true) this.switch(call, isRequested, request);
    if (this.switchFirst === true || call.queue !== undefined) this.afterSwitch(call, boxed);
  }

  /** The frame's Time. */
  advance(call: Call): void {
    const { times, at } = this;
    const { deltaTime } = call.event;
    const part = coarsePart(deltaTime);
    const coarse = times[at] + part;
    const fine = times[at + 1] + (deltaTime - part);
    if (this.timers !== undefined && coarse + fine >= times[at + WAKE]) this.fireTimers(call, coarse, fine);
    times[at] = coarse;
    times[at + 1] = fine;
  }

  /** Goes on from a guard of `interrupt` or of `frame` that has passed. */
  afterGuard(call: Call, type: 'interrupt' | 'frame', passed: number): void {
    const { place } = this;
    const choice =
      type === 'frame' ? this.select(call, place, place.frame, call.args, passed) : this.interrupt(call, passed);
    this.take(call, choice as Choice, type);
    this.afterSwitch(call, 0);
  }

  afterSwitch(call: Call, deltaTime: number): void {
    if (call.queue !== undefined) this.drain(call);
    if (this.switchFirst === false || this.running === false) return;
    if (this.stale === true) this.refresh(call);
    this.stay(call, this.place.onStay, deltaTime);
    if (call.queue !== undefined) this.drain(call);
  }

  /** Puts the machine in a place, with no action run. It is for the caller to set the times and announce it. */
  reset(place: Place, running: boolean, timers: Timer | undefined): void {
    this.dropActor();
    this.place = place;
    this.running = running;
    this.setTimers(timers);
  }

  /** Brings a stale chart up to date. */
  protected refresh(_call: Call): void {}

  /** Does what must come before the frame of a machine that is stale. */
  protected prepare(call: Call): void {
    this.refresh(call);
  }

  /** Takes up a request as the switch begins, and returns the event to poll for it, if any. */
  protected accept(call: Call, request: unknown): string | undefined {
    // A hook can take back a request, between the stay actions and the switch.
    if (this.isNoRequest(request) || (this.isRequested && this.isNoRequest(this.request))) return undefined;
    const type = this.eventFor(request);
    if (type === undefined) call.fail(unknownState(this.where(), request, this.requestable()));
    if (this.extras !== undefined) this.extras.watcher?.polling(request, type);
    return type;
  }

  /** What an error offers in place of an unknown request. */
  requestable(): Iterable<unknown> {
    return this.place.chart.requests.keys();
  }

  /** Ends a request once the guards have been asked, whether or not it was granted. */
  protected retire(_choice: Choice | undefined): void {
    if (!this.isRequested) this.request = 0;
  }

  /** Takes the transitions that a frame has chosen, with the event that was polled. */
  protected take(call: Call, choice: Choice, type: string): void {
    this.step(call, this.argsFor(call, choice, type), choice);
    if (call.halted === true) this.drain(call);
    else if (call.queue === undefined) call.chain = 0;
  }

  /** What the actions of a polled switch are given. They may keep it, so it is not the frame's own event. */
  protected argsFor(call: Call, { slot }: Choice, type: string): ActionArgs {
    const event = { type, deltaTime: call.event.deltaTime, timeInState: this.timeIn(slot) };
    if (this.extras !== undefined) this.extras.live?.inspect('event', { sourceRef: undefined, event });
    return new ActionArgs(this, this.context, event);
  }

  /** `_deltaTime` is for hooks that take it as an argument. Reading it off the event would allocate a box for them. */
  protected stay(call: Call, stays: Stay[], _deltaTime: number): void {
    const { args } = call;
    args.context = this.context;
    for (let index = 0; index < stays.length; index++) {
      const { run, params, slot } = stays[index];
      call.slot = slot;
      try {
        run(args, params);
      } catch (error) {
        call.fail(error);
      }
    }
  }

  private refuse(deltaTime: number): never {
    throw badDeltaTime(this.where(), deltaTime);
  }

  /** Stops at each deadline on the way to a time, so that leftover time carries. */
  fireTimers(call: Call, coarse: number, fine: number): void {
    const { times, at } = this;
    for (let timer = this.timers; timer; timer = timer.next) timer.isFresh = false;
    for (let timer = this.timers, chain = 0; timer; timer = this.timers) {
      const left = coarse - timer.coarse + (fine - timer.fine);
      if (left < -SAME_INSTANT) return;
      times[at] = left > SAME_INSTANT ? timer.coarse : coarse;
      times[at + 1] = left > SAME_INSTANT ? timer.fine : fine;
      this.setTimers(timer.next);
      const { event, duration, source, target } = timer.alarm;
      // Timers with no delay that come of one another are a chain too, though they may belong to a child.
      call.chain = chain = timer.isFresh && duration < NO_DELAY ? chain + 1 : 0;
      if (source && chain > 0) noteLink(call, event.type);
      if (admit(call, this) && !source) this.handle(call, event);
      else if (!call.halted) (source as unknown as ActorInside).system._relay(source, target, event);
      // After a cycle through timers with no delay, the others like them would start it again.
      if (this.drain(call) && duration < NO_DELAY) this.cancel((alarm) => alarm.duration < NO_DELAY);
    }
  }

  private switch(call: Call, isRequested: boolean, request: unknown): void {
    if (this.running === false) return;
    const watcher = this.extras === undefined ? undefined : this.extras.watcher;
    if (watcher !== undefined) watcher.polling(undefined, undefined);
    let asked = isRequested === true ? this.accept(call, request) : undefined;
    if (this.stale === true) this.refresh(call);
    if (call.args.context !== this.context) call.args.context = this.context;
    let type = 'interrupt';
    let choice: Choice | undefined;
    if (this.place.interrupts.length > 0) choice = this.interrupt(call, -1);
    if (choice === undefined && this.stale === true) {
      this.refresh(call);
      asked &&= this.eventFor(request);
    }
    if (choice === undefined && asked !== undefined) {
      type = asked;
      choice = this.grant(call, asked);
      if (choice !== undefined && this.extras !== undefined) this.extras.escort?.granted(request);
    }
    if (choice === undefined && this.place.frame.length > 0) {
      type = 'frame';
      choice = this.select(call, this.place, this.place.frame, call.args, -1);
    }
    if (isRequested === true) this.retire(choice);
    if (watcher !== undefined) watcher.polled(choice?.transitions);
    if (choice !== undefined) this.take(call, choice, type);
  }

  /** The transitions that grant a request, without those whose targets are already active. */
  private grant(call: Call, type: string): Choice | undefined {
    const { place } = this;
    const questions = place.onRequest(type);
    if (questions.length === 1 && questions[0].isGuarded === false) return questions[0];
    call.requested = type;
    const choice = this.select(call, place, questions, call.args, -1);
    call.requested = undefined;
    return choice && withoutReached(place, choice);
  }

  private interrupt(call: Call, passed: number): Choice | undefined {
    call.isInterrupt = true;
    const choice = this.select(call, this.place, this.place.interrupts, call.args, passed);
    call.isInterrupt = false;
    return choice !== undefined && choice.transitions.length > 1 ? outermostFirst(choice) : choice;
  }
}

function withoutReached(place: Place, choice: Choice): Choice | undefined {
  const left = choice.transitions.filter((each) => !place.hasReached(each));
  return left.length === choice.transitions.length ? choice : revised(choice, left);
}

function outermostFirst(choice: Choice): Choice | undefined {
  return revised(
    choice,
    [...choice.transitions].sort((a, b) => a.source.path.length - b.source.path.length),
  );
}
