import type { AnyEventObject, AnyMachineSnapshot, AnyTransitionDefinition, StateValue } from 'xstate';
import type { Stay } from '../chart/chart.js';
import type { Question } from '../chart/place.js';
import { badDeltaTime, FramechartError, isDeltaTime, quote, reentrantCall, unknownState } from '../errors.js';
import { type Loaded, loadSave, refuseSave } from '../saves/load.js';
import { type Saved, saveEngine } from '../saves/save.js';
import { coarsePart, NO_DELAY, SAME_INSTANT, timeSince, WAKE } from '../time/clock.js';
import { type Alarm, withoutTimers } from '../time/timers.js';
import { type Args, relay } from '../xstate/internals.js';
import { type Call, closeCall } from './call.js';
import { Engine } from './stepper.js';

/** `stay-first` is Stay, Time, Switch. `switch-first` is Time, Switch, Stay. */
export type FrameOrder = 'stay-first' | 'switch-first';

/** Where a frame starts from. A crowd's loop runs the quiet part of a member's frame, and hands over the rest. */
export const Phase = { stay: 0, time: 1, interrupt: 2, frame: 3, lateStay: 4, end: 5 } as const;

/** Reads the `order` option. */
export function isSwitchFirst(order: FrameOrder = 'stay-first'): boolean {
  if (order === 'stay-first' || order === 'switch-first') return order === 'switch-first';
  throw new FramechartError('BAD_ARGUMENT', `order is ${quote(order)}. Use "stay-first" or "switch-first".`);
}

const outermostFirst = (a: AnyTransitionDefinition, b: AnyTransitionDefinition): number =>
  a.source.path.length - b.source.path.length;

const isInstant = (alarm: Alarm): boolean => alarm.duration < NO_DELAY;
const isReached = (question: Question): boolean => question.reached;

function withoutReached(
  chosen: AnyTransitionDefinition[],
  questions: Question[],
): AnyTransitionDefinition[] | undefined {
  const left = chosen.filter((each) => !questions.some(({ transition, reached }) => reached && transition === each));
  return left.length > 0 ? left : undefined;
}

/** The frame contract, and all else that a Runner, the classic machines and a crowd's members have in common. */
export abstract class FrameEngine<
  TSnapshot extends { value: unknown; context: unknown } = AnyMachineSnapshot,
  TEvent = AnyEventObject,
  TState = string,
  TRequest = unknown,
> extends Engine<TSnapshot> {
  /** @internal */
  abstract readonly switchFirst: boolean;

  /** The state to ask for in the next switch. It is cleared once handled, whether or not it was granted. */
  get nextState(): TRequest {
    return this.wanted as TRequest;
  }

  set nextState(request: TRequest) {
    this.wanted = request;
    this.touch();
    const own = this.ownCall();
    if (own) own.rewritten = true;
  }

  /** The first active leaf. */
  get curState(): TState {
    return this.configuration.leaf.key as TState;
  }

  /** The active states, as XState writes them. */
  get value(): TSnapshot['value'] {
    return this.settled().snapshot.value;
  }

  /** The machine's context. */
  get context(): TSnapshot['context'] {
    this.settled();
    return this.data;
  }

  /** Seconds of game time since `curState` was entered. */
  get timeInState(): number {
    return timeSince(this.times, this.at, this.settled().leafSlot);
  }

  /** Whether these states are active: `'alive.move'`, or `{ alive: 'move' }`. */
  matches(states: StateValue): boolean {
    return this.settled().matches(states);
  }

  /** Sends an event now. From one of the machine's own hooks or guards, it waits for the step to end. */
  send(event: TEvent): void {
    this.post(event as AnyEventObject);
  }

  /** Runs one frame of `deltaTime` seconds: stay actions, then timers, then at most one switch. */
  FSMRun(deltaTime = 0): void {
    this.finishFrame(this.openFrame('FSMRun', deltaTime));
  }

  /** @internal Runs the frame that `openFrame` began. */
  finishFrame(call: Call): void {
    try {
      this.runFrame(call, Phase.stay, -1);
    } catch (error) {
      call.fail(error);
    }
    closeCall(call);
  }

  /** Runs the `meta.onFixedStay` actions of the active states. Game time does not move. */
  fixedRun(deltaTime = 0): void {
    this.runFixed(this.openFrame('fixedRun', deltaTime));
  }

  /** @internal */
  runFixed(call: Call): void {
    try {
      if (this.running) this.stay(call, this.settled().onFixedStay);
      this.drain(call);
    } catch (error) {
      call.fail(error);
    }
    closeCall(call);
  }

  /** The machine's whole state as plain JSON, without `context.owner`. */
  save(): Saved {
    if (this.ownCall()?.notifying === false) throw reentrantCall(this.where(), 'save');
    return saveEngine(this, this.saveExtra());
  }

  /** Returns to a save, running no hook. A save that does not fit is refused, and nothing changes. */
  restore(saved: Saved): void {
    this.planRestore(saved)();
  }

  /** @internal Checks a save, changing nothing, and returns the function that applies it. */
  planRestore(saved: unknown): () => void {
    if (this.ownCall()) throw reentrantCall(this.where(), 'restore');
    const loaded = loadSave(this, saved);
    this.vet(loaded);
    return () => {
      // An error held from before the restore belongs to a history that is being thrown away.
      if (this.audience) this.audience.held = undefined;
      this.during('restore', (call) => {
        this.release();
        call.queue.length = 0;
        this.wanted = loaded.request;
        this.running = loaded.snapshot.status === 'active';
        for (const [offset, time] of loaded.times.entries()) this.times[this.at + offset] = time;
        this.setTimers(loaded.timers);
        this.load(call, loaded);
        this.touch();
        this.audience?.watcher?.reset();
        this.notify(call);
      });
    };
  }

  /** @internal Checks the parts of a save that the chart cannot. */
  vet({ request }: Loaded): void {
    if (!this.mayRequest(request)) refuseSave(this.configuration.chart, `its nextState, ${quote(request)}, is gone`);
  }

  /** @internal */
  mayRequest(request: unknown): boolean {
    return request === 0 || request === null || !!this.eventFor(request);
  }

  /** @internal What a classic machine adds to its save. */
  saveExtra(): unknown {
    return undefined;
  }

  /** @internal */
  openFrame(method: string, deltaTime: number): Call {
    if (!isDeltaTime(deltaTime)) throw badDeltaTime(this.where(), deltaTime);
    const call = this.open(method);
    call.event.deltaTime = deltaTime;
    return call;
  }

  /** @internal A frame from a phase on. `passed` is the index of a question of that phase that has just passed. */
  runFrame(call: Call, from: number, passed: number): void {
    if (!this.running) return;
    if (from === Phase.stay) {
      this.countFrame();
      if (!this.switchFirst) this.stay(call, this.configuration.onStay);
    }
    // What the stay actions asked for is handled now. What entry, exit and guards ask for waits a frame.
    const request = from <= Phase.time ? this.wanted : 0;
    call.rewritten = from > Phase.time;
    if (from <= Phase.time) {
      if (call.queue.length > 0) this.drain(call);
      if (this.running) this.advance(call);
    }
    if (from <= Phase.frame && this.running) this.switch(call, request, from, passed);
    if (call.queue.length > 0 || call.halted) this.drain(call);
    if (!this.switchFirst || from === Phase.end || !this.running) return;
    this.stay(call, this.configuration.onStay);
    if (call.queue.length > 0) this.drain(call);
  }

  /** @internal Moves game time on, stopping at each deadline on the way, so that leftover time carries. */
  advance(call: Call): void {
    const { times, at } = this;
    const { deltaTime } = call.event;
    const part = coarsePart(deltaTime);
    const coarse = times[at] + part;
    const fine = times[at + 1] + (deltaTime - part);
    if (coarse + fine >= times[at + WAKE]) this.fireTimers(call, coarse, fine);
    times[at] = coarse;
    times[at + 1] = fine;
    if (deltaTime > 0) call.transitions = 0;
  }

  /** @internal Asks guards in order, once each, and returns the transitions that XState would select. */
  select(call: Call, questions: Question[], passed: number, args: Args): AnyTransitionDefinition[] | undefined {
    const { times, at } = this;
    const { event } = call;
    let chosen: AnyTransitionDefinition[] | undefined;
    let first = 0;
    let last = -1;
    for (let index = Math.max(passed, 0); index < questions.length; ) {
      const question = questions[index];
      const { slot, transition } = question;
      if (last < question.hiddenFrom) {
        event.timeInState = times[at] - times[at + slot] + (times[at + 1] - times[at + slot + 1]);
        if (index === passed || this.ask(call, transition, question.guard, args)) {
          if (!chosen) first = event.timeInState;
          chosen = chosen ? [...chosen, transition] : question.alone;
          last = index;
          index = question.next;
          continue;
        }
      }
      index++;
    }
    // The event that is sent has the time of the first transition's source.
    event.timeInState = first;
    return chosen;
  }

  /** @internal Sends the event that a frame has polled, with the transitions that it chose. */
  take(call: Call, chosen: AnyTransitionDefinition[], type: string): void {
    const { deltaTime, timeInState } = call.event;
    if (this.admit(call)) this.step(call, { type, deltaTime, timeInState }, chosen);
  }

  private stay(call: Call, stays: Stay[]): void {
    const { times, at } = this;
    const { args, event } = call;
    event.type = 'frame';
    args.context = this.data;
    for (let index = 0; index < stays.length; index++) {
      const { run, slot } = stays[index];
      event.timeInState = times[at] - times[at + slot] + (times[at + 1] - times[at + slot + 1]);
      try {
        run(args, undefined);
      } catch (error) {
        call.fail(error);
      }
    }
  }

  private fireTimers(call: Call, coarse: number, fine: number): void {
    const { times, at } = this;
    for (let timer = this.timers; timer; timer = this.timers) {
      const left = coarse - timer.coarse + (fine - timer.fine);
      if (left < -SAME_INSTANT) return;
      times[at] = left > SAME_INSTANT ? timer.coarse : coarse;
      times[at + 1] = left > SAME_INSTANT ? timer.fine : fine;
      this.setTimers(timer.next);
      const { event, duration, source, target } = timer.alarm;
      if (duration >= NO_DELAY) call.transitions = 0;
      if (!source || !target) call.queue.push(event);
      else if (this.admit(call)) {
        // A child's transitions are not counted, so its timers are: they can make a cycle too.
        this.count(call, [event.type]);
        relay(source, target, event);
      }
      // After a cycle through timers with no delay, the others like them would start it again.
      if (this.drain(call) && duration < NO_DELAY) this.setTimers(withoutTimers(this.timers, isInstant));
    }
  }

  private eventFor(request: unknown): string | undefined {
    return this.configuration.chart.requests.get(typeof request === 'number' ? `${request}` : (request as string));
  }

  private switch(call: Call, request: unknown, from: number, passed: number): void {
    const { configuration } = this;
    const { args, event } = call;
    if (args.context !== this.data) args.context = this.data;
    const watcher = this.audience?.watcher;
    const cancelled = call.rewritten && (this.wanted === 0 || this.wanted === null);
    const requested = request !== 0 && request !== null && !cancelled;
    const type = requested ? this.eventFor(request) : undefined;
    if (requested && !type) call.fail(unknownState(this.where(), request, configuration.chart.requests.keys()));
    watcher?.polling(requested ? request : undefined, type);

    let chosen: AnyTransitionDefinition[] | undefined;
    if (from <= Phase.interrupt && configuration.interrupts.length > 0) {
      event.type = 'interrupt';
      chosen = this.select(call, configuration.interrupts, passed, args);
      if (chosen && chosen.length > 1) chosen.sort(outermostFirst);
    }
    if (!chosen && type) chosen = this.grant(call, type);
    if (!chosen) {
      event.type = 'frame';
      chosen = this.select(call, configuration.frame, from === Phase.frame ? passed : -1, args);
    }
    if (!call.rewritten) this.wanted = 0;
    watcher?.polled(chosen);
    if (chosen) this.take(call, chosen, event.type);
  }

  private grant(call: Call, type: string): AnyTransitionDefinition[] | undefined {
    const questions = this.configuration.questions(type, true);
    if (questions.every(isReached)) return undefined;
    call.event.type = type;
    const chosen = this.select(call, questions, -1, call.args);
    return chosen && withoutReached(chosen, questions);
  }
}
