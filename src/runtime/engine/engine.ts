import type { Choice, Stay } from '../chart/chart.js';
import type { Place } from '../chart/place.js';
import { badDeltaTime, FramechartError, isDeltaTime, quote } from '../errors.js';
import { coarsePart, WAKE } from '../time/clock.js';
import type { Timer } from '../time/timers.js';
import { ActionArgs, type Call } from './call.js';
import { Stepper } from './stepper.js';

/** `stay-first` is Stay, Time, Switch. `switch-first` is Time, Switch, Stay. */
export type FrameOrder = 'stay-first' | 'switch-first';

/** Reads the `order` option. */
export function isSwitchFirst(order: FrameOrder = 'stay-first'): boolean {
  if (order === 'stay-first' || order === 'switch-first') return order === 'switch-first';
  throw new FramechartError('BAD_ARGUMENT', `order is ${quote(order)}. Use "stay-first" or "switch-first".`);
}

/** A choice with its transitions thinned or put in another order. */
export function revised({ id, slot }: Choice, transitions: Choice['transitions']): Choice | undefined {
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

  /** For a machine whose quiet frames are run for it, and so are not among its `frames`: how many it has had. */
  frameCount?(): number;

  /** Runs a frame, as one call. */
  run(method: string, deltaTime: number): void {
    const call = this.openFrame(method, deltaTime);
    try {
      this.frame(call, deltaTime);
    } catch (error) {
      call.fail(error);
    }
    this.close(call);
  }

  /** A whole frame. A crowd and an `FSM` run the quiet part of it in line, and hand over to one of the later parts. */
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
    if (this.isRequested === true || this.extras !== undefined || call.queue !== undefined) this.takeUp(call);
    else if (this.running === true) {
      this.advance(call);
      if (this.place.isPolled === true || this.stale === true) this.switch(call, false, 0);
    }
    if (this.switchFirst === true || call.queue !== undefined) this.afterSwitch(call, boxed);
  }

  /** The frame's Time. */
  advance(call: Call): void {
    const { times, at } = this;
    const { deltaTime } = call.event;
    const part = coarsePart(deltaTime);
    const coarse = times[at] + part;
    const fine = times[at + 1] + (deltaTime - part);
    if (this.timers !== undefined && coarse + fine >= times[at + WAKE]) this.fireTimers?.(call, coarse, fine);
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
    if (this.stale === true) this.refresh();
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

  // Requests and timers, which `GameEngine` fills in.
  eventFor?(request: unknown): string | undefined;
  fireTimers?(call: Call, coarse: number, fine: number): void;
  protected accept?(call: Call, request: unknown): string | undefined;
  protected grant?(call: Call, type: string): Choice | undefined;
  protected retire?(choice: Choice | undefined): void;

  // For a machine whose chart can go stale: bringing it up to date, and all that must then come before a frame.
  protected refresh(): void {}

  protected prepare(_call: Call): void {
    this.refresh();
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

  protected openFrame(method: string, deltaTime: number): Call {
    if (!isDeltaTime(deltaTime)) throw badDeltaTime(this.where(), deltaTime);
    const call = this.open(method);
    call.event.deltaTime = deltaTime;
    return call;
  }

  protected switch(call: Call, isRequested: boolean, request: unknown): void {
    if (this.running === false) return;
    const watcher = this.extras === undefined ? undefined : this.extras.watcher;
    if (watcher !== undefined) watcher.polling(undefined, undefined);
    let asked = isRequested === true ? this.accept?.(call, request) : undefined;
    if (this.stale === true) this.refresh();
    call.args.context = this.context;
    let type = 'interrupt';
    let choice: Choice | undefined;
    if (this.place.interrupts.length > 0) choice = this.interrupt(call, -1);
    if (choice === undefined && this.stale === true) {
      this.refresh();
      asked &&= this.eventFor?.(request);
    }
    if (choice === undefined && asked !== undefined) {
      type = asked;
      choice = this.grant?.(call, asked);
      if (choice !== undefined && this.extras !== undefined) this.extras.escort?.granted(request);
    }
    if (choice === undefined && this.place.frame.length > 0) {
      type = 'frame';
      choice = this.select(call, this.place, this.place.frame, call.args, -1);
    }
    if (isRequested === true) this.retire?.(choice);
    if (watcher !== undefined) watcher.polled(choice?.transitions);
    if (choice !== undefined) this.take(call, choice, type);
  }

  /** Time and Switch, with what the stay actions asked for. What entry, exit and guards ask for waits a frame. */
  private takeUp(call: Call): void {
    const escort = this.extras === undefined ? undefined : this.extras.escort;
    if (escort !== undefined) escort.ask(call);
    const { request, isRequested } = this;
    this.isRequested = false;
    if (call.queue !== undefined) this.drain(call);
    if (this.running === true) (escort ?? this).advance(call);
    this.switch(call, isRequested, request);
  }

  private interrupt(call: Call, passed: number): Choice | undefined {
    call.isInterrupt = true;
    const choice = this.select(call, this.place, this.place.interrupts, call.args, passed);
    call.isInterrupt = false;
    return choice !== undefined && choice.transitions.length > 1 ? outermostFirst(choice) : choice;
  }
}

function outermostFirst(choice: Choice): Choice | undefined {
  return revised(
    choice,
    [...choice.transitions].sort((a, b) => a.source.path.length - b.source.path.length),
  );
}
