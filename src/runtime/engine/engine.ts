import type { AnyEventObject, MachineContext } from 'xstate';
import type { Choice, Question, Stay } from '../chart/chart.js';
import { type Effect, invoking } from '../chart/effects.js';
import type { Place } from '../chart/place.js';
import { badDeltaTime, FramechartError, isDeltaTime, quote, unknownState } from '../errors.js';
import { coarsePart, FIRST_SLOT, NO_DELAY, SAME_INSTANT, WAKE } from '../time/clock.js';
import type { Alarm, Timer } from '../time/timers.js';
import type { ActorInside } from '../xstate/internals.js';
import { ActionArgs, type Call } from './call.js';
import { admit, lengthen } from './chains.js';
import { runEffects } from './run-effects.js';
import { choiceOf, firstToPass, passingFrom } from './select.js';
import { Stepper } from './stepper.js';

/** `stay-first` is Stay, Time, Switch. `switch-first` is Time, Switch, Stay. */
export type FrameOrder = 'stay-first' | 'switch-first';

/** Where a frame starts from. A crowd's loop runs the quiet part of a member's frame, and hands over the rest. */
export const STAY = 0;
export const TIME = 1;
export const INTERRUPT = 2;
export const FRAME = 3;
export const LATE_STAY = 4;
export const END = 5;

/** Reads the `order` option. */
export function isSwitchFirst(order: FrameOrder = 'stay-first'): boolean {
  if (order === 'stay-first' || order === 'switch-first') return order === 'switch-first';
  throw new FramechartError('BAD_ARGUMENT', `order is ${quote(order)}. Use "stay-first" or "switch-first".`);
}

/** All that a machine is put back to. Its clock stands at 0. */
export interface Restored {
  readonly place: Place;
  readonly context: MachineContext;
  readonly running: boolean;
  readonly output: unknown;
  readonly times: number[];
  readonly timers: Timer | undefined;
  readonly request: unknown;
  /** Starts the computed delays of states that the chart has gained. */
  readonly restart: Effect[];
  /** The event that started an invoked actor. */
  startedBy(id: string): AnyEventObject;
  /** What `FSM` and `StateMachine` add. */
  readonly classic: unknown;
}

/** The event of what a restore starts. */
export const RESTORE: AnyEventObject = { type: 'framechart.restore' };

const isInstant = (alarm: Alarm): boolean => alarm.duration < NO_DELAY;
const outermostFirst = (a: Question, b: Question): number =>
  a.transition.source.path.length - b.transition.source.path.length;

/** The frame: Stay, Time and Switch. Runners, crowds, both classic machines and an Animator's layers all run on it. */
export class Engine extends Stepper {
  readonly switchFirst: boolean;
  /** The value of `nextState`, and whether it has been written since a frame last took it up. */
  request: unknown = 0;
  isRequested = false;
  /** The chart is out of date, so `refresh` must run before a frame reads it. */
  stale = false;
  frames = 0;

  constructor(place: Place, timesLength: number, switchFirst: boolean) {
    super(place, timesLength);
    this.switchFirst = switchFirst;
  }

  /** What inspectors call the machine. */
  get name(): string {
    return this.view().chart.machine.id;
  }

  /** How many frames it has run. */
  frameCount(): number {
    return this.frames;
  }

  /** Writes `nextState`. */
  setRequest(request: unknown): void {
    if (!this.running && !this.isNoRequest(request)) this.ignore('nextState');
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

  /** Runs one frame, as one call. */
  run(method: string, deltaTime: number): void {
    this.finish(this.openFrame(method, deltaTime));
  }

  /** Runs the fixed stay actions, as one call. */
  runFixed(method: string, deltaTime: number): void {
    const call = this.openFrame(method, deltaTime);
    try {
      if (this.running && this.stale) this.refresh(call);
      if (this.running) this.stay(call, this.place.onFixedStay);
      this.drain(call);
    } catch (error) {
      call.fail(error);
    }
    this.close(call);
  }

  /** Begins the call of a frame. */
  openFrame(method: string, deltaTime: number): Call {
    if (!isDeltaTime(deltaTime)) throw badDeltaTime(this.where(), deltaTime);
    const call = this.open(method);
    call.event.deltaTime = deltaTime;
    return call;
  }

  /** Runs the frame that `openFrame` began, and ends the call. */
  finish(call: Call): void {
    try {
      this.frame(call, STAY, -1);
    } catch (error) {
      call.fail(error);
    }
    this.close(call);
  }

  /** A frame from a phase on. `passed` is the index of a question of that phase that has just passed, or -1. */
  frame(call: Call, from: number, passed: number): void {
    if (!this.running) return;
    if (from === STAY) {
      if (this.stale) this.beginStale(call);
      if (!this.running) return;
      this.frames++;
      if (!this.switchFirst) this.stay(call, this.place.onStay);
    }
    // What the stay actions asked for is handled now. What entry, exit and guards ask for waits a frame.
    const { request } = this;
    const isRequested = from <= TIME && this.isRequested;
    if (isRequested) this.isRequested = false;
    if (from <= TIME) {
      if (call.queue.length > 0) this.drain(call);
      if (this.running) this.advance(call);
    }
    if (from <= FRAME && this.running) this.switch(call, isRequested, request, from, passed);
    if (call.queue.length > 0 || call.chain > 0) this.drain(call);
    if (!this.switchFirst || from === END || !this.running) return;
    if (this.stale) this.refresh(call);
    this.stay(call, this.place.onStay);
    if (call.queue.length > 0) this.drain(call);
  }

  /** Puts the machine in a place, where every state has lasted `seconds`. No action runs. */
  jump(place: Place, seconds: number): void {
    const call = this.open('restore');
    try {
      const { times, at } = this;
      const part = coarsePart(seconds);
      times[at] = part;
      times[at + 1] = seconds - part;
      for (let slot = FIRST_SLOT; slot < place.chart.timesLength; slot++) times[at + slot] = 0;
      this.arrive(place, true, undefined);
      this.announceReset(call);
      this.drain(call);
    } catch (error) {
      call.fail(error);
    }
    this.close(call);
  }

  /** Puts the machine back as a save had it. No action runs, but invoked actors start afresh. */
  restore(restored: Restored): void {
    const { place, context, running, restart } = restored;
    // An error held from before the restore belongs to a history that is being thrown away.
    if (this.extras) this.extras.error = undefined;
    this.during('restore', (call) => {
      for (const [offset, time] of restored.times.entries()) this.times[this.at + offset] = time;
      this.arrive(place, running, restored.timers);
      this.context = context;
      this.request = restored.request;
      this.isRequested = true;
      if (this.extras || place.isDone) this.needExtras().output = restored.output;
      this.restoreExtra(restored);
      if (this.extras?.inspect) this.needActor();
      if (running) {
        runEffects(this, call, place, restart, new ActionArgs(this, context, RESTORE));
        for (const node of place.active) {
          for (const invoke of node.invoke) {
            const args = new ActionArgs(this, context, restored.startedBy(invoke.id));
            runEffects(this, call, place, [invoking(node, invoke)], args);
          }
        }
        this.extras?.live?.inside.update(this.makeSnapshot(true), RESTORE);
      }
      // A restore runs no hook, so what the new children have already sent waits for the next frame.
      for (const { event } of call.queue.splice(0)) {
        const actor = this.extras?.live?.actor;
        this.schedule({ event, id: undefined, duration: 0, source: actor, target: actor });
      }
      this.announceReset(call);
    });
  }

  /** What a classic machine adds to its save. */
  saveExtra(): unknown {
    return undefined;
  }

  /** Takes up the rest of a restore, once the machine is in its place. */
  protected restoreExtra(_restored: Restored): void {}

  /** Brings a stale chart up to date. */
  protected refresh(_call: Call): void {}

  /** Does what must come before the frame of a machine that is stale. */
  protected beginStale(call: Call): void {
    this.refresh(call);
  }

  /** Takes up a request as the switch begins. Returns whether it names something to ask for. */
  protected accept(call: Call, request: unknown): boolean {
    // A hook can take back a request, between the stay actions and the switch.
    if (this.isNoRequest(request) || (this.isRequested && this.isNoRequest(this.request))) return false;
    const type = this.eventFor(request);
    if (!type) call.fail(unknownState(this.where(), request, this.place.chart.requests.keys()));
    this.extras?.watcher?.polling(request, type);
    return true;
  }

  /** Ends a request once the guards have been asked, whether or not it was granted. */
  protected retire(_choice: Choice | undefined): void {
    if (!this.isRequested) this.request = 0;
  }

  /** Takes the transitions that a frame has chosen, with the event that was polled. */
  protected take(call: Call, choice: Choice, type: string): void {
    this.step(call, { type, deltaTime: call.event.deltaTime, timeInState: this.timeIn(choice.slot) }, choice);
  }

  private arrive(place: Place, running: boolean, timers: Timer | undefined): void {
    this.dropActor();
    this.place = place;
    this.running = running;
    this.setTimers(timers);
  }

  private announceReset(call: Call): void {
    if (!this.extras) return;
    this.extras.hasWarned = false;
    this.extras.watcher?.reset();
    this.notify(call);
  }

  protected stay(call: Call, stays: Stay[]): void {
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

  /** Moves game time on, stopping at each deadline on the way, so that leftover time carries. */
  private advance(call: Call): void {
    const { times, at } = this;
    const { deltaTime } = call.event;
    const part = coarsePart(deltaTime);
    const coarse = times[at] + part;
    const fine = times[at + 1] + (deltaTime - part);
    if (coarse + fine >= times[at + WAKE]) this.fireTimers(call, coarse, fine);
    times[at] = coarse;
    times[at + 1] = fine;
  }

  private fireTimers(call: Call, coarse: number, fine: number): void {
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
      if (admit(call, this) && (!source || !target)) this.handle(call, event);
      else if (source && target && !call.halted) {
        lengthen(call, event.type);
        (source as unknown as ActorInside).system._relay(source, target, event);
      }
      // After a cycle through timers with no delay, the others like them would start it again.
      if (this.drain(call) && duration < NO_DELAY) this.cancel(isInstant);
    }
  }

  private switch(call: Call, isRequested: boolean, request: unknown, from: number, passed: number): void {
    const isAsking = isRequested && this.accept(call, request);
    if (this.stale) this.refresh(call);
    const watcher = this.extras?.watcher;
    if (!isAsking) watcher?.polling(undefined, undefined);
    let type: string | undefined = 'interrupt';
    let choice: Choice | undefined;
    if (from <= INTERRUPT && this.place.interrupts.length > 0) {
      choice = this.poll(call, this.place.interrupts, type, passed);
      if (!choice && this.stale) this.refresh(call);
    }
    if (!choice && isAsking) {
      type = this.eventFor(request);
      if (type) choice = this.poll(call, this.place.onRequest(type), type, -1);
    }
    if (!choice && this.place.frame.length > 0) {
      type = 'frame';
      choice = this.poll(call, this.place.frame, type, from === FRAME ? passed : -1);
    }
    if (isRequested) this.retire(choice);
    watcher?.polled(choice?.transitions);
    if (choice) this.take(call, choice, type as string);
  }

  /** Asks the guards of a polled event in order, once each, and returns what they choose. */
  private poll(call: Call, questions: Question[], type: string, passed: number): Choice | undefined {
    const { args, event } = call;
    const { place } = this;
    const watcher = this.extras?.watcher;
    const isFrame = type === 'frame';
    if (!isFrame) event.type = type;
    args.context = this.context;
    const first = passed < 0 ? firstToPass(call, questions, args, watcher) : passed;
    let choice: Choice | undefined;
    if (first >= 0) {
      const isRequest = !isFrame && type !== 'interrupt';
      if (place.isParallel) choice = this.chooseAmong(passingFrom(call, questions, first, args, watcher), type);
      else if (!isRequest || questions.length === 1 || !place.hasReached(questions[first].transition))
        choice = questions[first];
    }
    if (!isFrame) event.type = 'frame';
    return choice;
  }

  private chooseAmong(passed: Question[], type: string): Choice | undefined {
    const { slot } = passed[0];
    if (type === 'interrupt') passed.sort(outermostFirst);
    const isRequest = type.startsWith('next.');
    const choice = choiceOf(isRequest ? passed.filter(({ transition }) => !this.place.hasReached(transition)) : passed);
    return choice && { id: choice.id, transitions: choice.transitions, slot };
  }
}
