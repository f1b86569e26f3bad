import type {
  AnyActorRef,
  AnyEventObject,
  AnyMachineSnapshot,
  AnyStateMachine,
  MachineContext,
  Subscription,
} from 'xstate';
import type { Candidate, Selection, Stay } from '../chart/chart.js';
import type { Configuration, Step } from '../chart/configuration.js';
import type { Effect } from '../chart/effects.js';
import {
  badDeltaTime,
  FramechartError,
  isDeltaTime,
  MAX_TRANSITIONS,
  quote,
  reentrantCall,
  unknownState,
  warnStopped,
} from '../errors.js';
import { Clock } from '../time/clock.js';
import type { DelayedEvent, Timer } from '../time/timers.js';
import { type Args, NO_CHILDREN, nodesOf, snapshotWith } from '../xstate/internals.js';
import { LiveActor } from '../xstate/live-actor.js';
import { initialContext } from './actions.js';
import { ActionArgs, attempt, type Call, calls, closeCall, openCall } from './call.js';
import { MAX_NESTING, mayContinue, noteInCycle, runFlat } from './chains.js';
import { drain, fireTimers } from './event-queue.js';
import { Extras } from './extras.js';
import { exitStep, macrostep } from './macrostep.js';
import { select, selectInterrupt, selectRequest } from './select.js';
import { type SnapshotListener, Subscribers } from './subscribers.js';

/** `stay-first` is Stay, Time, Switch. `switch-first` is Time, Switch, Stay. */
export type FrameOrder = 'stay-first' | 'switch-first';

/** The event that exit actions see when a machine is stopped. */
export const STOP: AnyEventObject = { type: 'framechart.stop' };

/**
 * One running machine: where it is in its chart, its context, its clock and perhaps an actor. Runners, crowds, both
 * classic machines and an Animator's layers all run on it. The frame comes first, then events, then what users read.
 */
export class Engine {
  /** The depth of the call that is running on it, or 0. */
  depth = 0;
  running = true;
  context = undefined as unknown as MachineContext;
  /** The input that it was made with, for the context fields that a save lacks. */
  input: object | undefined = undefined;
  readonly clock: Clock;
  extras: Extras | undefined = undefined;
  /** The value of `nextState`, and whether it has been written since a frame last took it up. */
  request: unknown = 0;
  isRequested = false;
  /** The chart is out of date, so `refresh` must run before a frame reads it. */
  stale = false;
  protected frames = 0;

  /** `configuration` is its active states. Its times take `timesLength` numbers. */
  constructor(
    public configuration: Configuration,
    timesLength: number,
    readonly switchFirst: boolean,
  ) {
    this.clock = new Clock(timesLength);
  }

  // The frame.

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

  /**
   * Stay, Time and Switch. It is in three pieces because a crowd's loop runs the start of a frame itself, and joins
   * this one when something happens. `deltaTime` is only for the classes' hooks: all else reads `call.event.deltaTime`.
   */
  frame(call: Call, deltaTime: number): void {
    if (this.stale && this.running) this.prepare(call);
    if (this.running) {
      this.frames++;
      if (!this.switchFirst) this.stay(call, this.configuration.onStay, deltaTime);
      this.afterStay(call, deltaTime);
    }
    this.extras?.frameHooks?.link?.close(call);
  }

  /** Time and Switch, with what the stay actions asked for. What entry, exit and guards ask for waits a frame. */
  afterStay(call: Call, deltaTime: number): void {
    const hooks = this.extras?.frameHooks;
    hooks?.ask(call);
    const { request, isRequested } = this;
    this.isRequested = false;
    if (call.queue !== undefined) this.drain(call);
    if (this.running) {
      if (hooks) hooks.advance(call);
      else this.clock.advance(call, this);
    }
    const hasWork = isRequested || this.configuration.isPolled || this.stale || this.extras !== undefined;
    if (hasWork && this.running) this.switch(call, isRequested, request);
    this.afterSwitch(call, deltaTime);
  }

  afterSwitch(call: Call, deltaTime: number): void {
    if (call.queue !== undefined) this.drain(call);
    if (!this.switchFirst || !this.running) return;
    if (this.stale) this.refresh();
    this.stay(call, this.configuration.onStay, deltaTime);
    if (call.queue !== undefined) this.drain(call);
  }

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

  /** Polls `interrupt`, then `nextState`, then `frame`, and takes the first that has a transition. */
  protected switch(call: Call, isRequested: boolean, request: unknown): void {
    const watcher = this.extras?.watcher;
    watcher?.polling(undefined, undefined);
    const asked = isRequested ? this.accept(call, request) : undefined;
    if (this.stale) this.refresh();
    const { configuration } = this;
    call.args.context = this.context;
    let type = 'interrupt';
    let selection = configuration.interrupts.length > 0 ? selectInterrupt(call, configuration, watcher) : undefined;
    if (selection === undefined && asked !== undefined) {
      type = asked;
      selection = selectRequest(call, configuration, asked, watcher);
      if (selection !== undefined) this.extras?.frameHooks?.granted(request);
    }
    if (selection === undefined && configuration.frame.length > 0) {
      type = 'frame';
      selection = select(call, configuration, configuration.frame, call.args, watcher);
    }
    if (isRequested) this.retire(selection);
    watcher?.polled(selection?.transitions);
    if (selection !== undefined) this.take(call, selection, type);
  }

  /** Takes the transitions that a frame has chosen, with the event that was polled. */
  take(call: Call, selection: Selection, type: string): void {
    this.step(call, this.argsFor(call, selection, type), selection);
    if (call.halted) this.drain(call);
    else if (call.queue === undefined) call.chain = 0;
  }

  /** What the actions of a polled switch are given. They may keep it, so it is not the frame's own event. */
  protected argsFor(call: Call, { slot }: Selection, type: string): ActionArgs {
    const event = { type, deltaTime: call.event.deltaTime, timeInState: this.timeIn(slot) };
    this.extras?.live?.inspect('event', { sourceRef: undefined, event });
    return new ActionArgs(this, this.context, event);
  }

  /** Runs the fixed stay actions, as one call. */
  runFixed(method: string, deltaTime: number): void {
    const call = this.openFrame(method, deltaTime);
    try {
      if (this.stale && this.running) this.refresh();
      if (this.running) this.stay(call, this.configuration.onFixedStay, deltaTime);
      this.drain(call);
    } catch (error) {
      call.fail(error);
    }
    this.close(call);
  }

  /** How many frames it has had. */
  frameCount(): number {
    return this.frames;
  }

  /** Brings the chart up to date, in a machine whose states can change. */
  protected refresh(): void {}

  /** The same, with whatever else must come before a frame. */
  protected prepare(_call: Call): void {
    this.refresh();
  }

  // Requests.

  /** Writes `nextState`. */
  setRequest(request: unknown): void {
    if (!this.running && !this.isNoRequest(request)) this.ignore('nextState');
    this.request = request;
    this.isRequested = true;
    this.markDirty();
  }

  isNoRequest(request: unknown): boolean {
    return request === 0 || request === null;
  }

  /** The event that asks for a state, or undefined if there is no such name. */
  eventFor(request: unknown): string | undefined {
    return this.configuration.chart.requests.get(typeof request === 'number' ? `${request}` : (request as string));
  }

  canRequest(request: unknown): boolean {
    return this.eventFor(request) !== undefined;
  }

  /** What an error offers in place of an unknown request. */
  requestable(): Iterable<unknown> {
    return this.configuration.chart.requests.keys();
  }

  /** Takes up a request as the switch begins, and returns the event to poll for it, if any. */
  protected accept(call: Call, request: unknown): string | undefined {
    // A hook can take back a request, between the stay actions and the switch.
    if (this.isNoRequest(request) || (this.isRequested && this.isNoRequest(this.request))) return undefined;
    const type = this.eventFor(request);
    if (type === undefined) call.fail(unknownState(this.where(), request, this.requestable()));
    this.extras?.watcher?.polling(request, type);
    return type;
  }

  /** Ends a request once the guards have been asked, whether or not it was granted. */
  protected retire(_choice: Selection | undefined): void {
    if (!this.isRequested) this.request = 0;
  }

  // Events and steps.

  /** Makes the context and enters the initial states. If that throws, nobody gets the machine, so its exits run. */
  start(first: Step, input: object): void {
    this.during('start', (call) => {
      const event = { type: 'xstate.init', input };
      const held: (() => void)[] = [];
      call.held = held;
      this.context = initialContext(this, call, this.configuration, event);
      macrostep(this, call, new ActionArgs(this, this.context, event), undefined, first);
      call.held = undefined;
      if (this.extras?.live) this.extras.live.start(this.snapshot(), held);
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

  /** Takes an event that another actor has sent. An error is not that actor's, so it is kept for the next call. */
  receive(from: LiveActor, event: AnyEventObject): void {
    try {
      if (from === this.extras?.live) this.post(event);
    } catch (error) {
      this.needExtras().error ??= [error];
      this.markDirty();
    }
  }

  /** Handles an event now, or after the running step. */
  post(event: AnyEventObject): void {
    const own = this.ownCall();
    const handleNow = (): void => this.during('send', (call) => this.handle(call, event));
    if (own) {
      own.queue ??= [];
      own.queue.push([event, own.chain]);
      this.markDirty();
    } else if (calls.depth < MAX_NESTING) handleNow();
    else runFlat(this, handleNow);
  }

  /** Handles the waiting events. */
  drain(call: Call): void {
    drain(call, this);
  }

  /** Takes a macrostep with the transitions that an event enables. */
  handle(call: Call, event: AnyEventObject): void {
    let selection: Selection | undefined;
    // Guards that send events can make a cycle with no transition in it.
    const isOpen =
      this.running && event !== STOP && (call.chain > MAX_TRANSITIONS ? mayContinue(call, this) : !call.halted);
    const args = new ActionArgs(this, this.context, event);
    if (isOpen)
      selection = select(
        call,
        this.configuration,
        this.candidatesFor(this.configuration, event),
        args,
        this.extras?.watcher,
      );
    if (!selection && event.type.startsWith('xstate.error.actor')) call.fail(event.error);
    if (isOpen) this.step(call, args, selection && mayContinue(call, this) ? selection : undefined);
    else if (event === STOP && this.running) this.halt(call, args);
  }

  /** The guards to ask for an event. */
  protected candidatesFor(configuration: Configuration, event: AnyEventObject): Candidate[] {
    const link = this.extras?.frameHooks?.link;
    const candidates = configuration.onEvent(event.type);
    return link ? candidates.filter(({ transition }) => link.isHeardBy(transition.source, event)) : candidates;
  }

  /** Takes a macrostep, and tells the actor, the watcher and the subscribers. */
  protected step(call: Call, args: Args, selection: Selection | undefined): void {
    const hasMoved = this.move(call, args, selection);
    if (this.extras === undefined) return;
    if (this.extras.live) this.updateActor(args.event);
    if (!this.running) this.clock.setTimers(undefined);
    this.extras.watcher?.stepped(args.event);
    if (hasMoved) this.notify(call);
  }

  /** Takes a macrostep, and returns whether subscribers are to hear of it. */
  protected move(call: Call, args: Args, selection: Selection | undefined): boolean {
    return macrostep(this, call, args, selection);
  }

  /** Comes before a microstep's actions. */
  beginMicrostep(call: Call, _place: Configuration, _args: Args, selection: Selection): void {
    if (this.isInChain(selection) && ++call.chain >= MAX_TRANSITIONS / 2) noteInCycle(call, selection);
    this.extras?.watcher?.took(selection.transitions);
  }

  /** Whether a microstep counts towards the length of a cycle. */
  protected isInChain(_choice: Selection): boolean {
    return true;
  }

  /** A microstep is entering a state. */
  entered({ node, slot }: Effect, args?: Args): void {
    this.clock.enter(slot);
    this.extras?.watcher?.entered(node as never);
    this.extras?.frameHooks?.link?.entered(node as never, slot, args);
  }

  stop(): void {
    this.extras?.frameHooks?.link?.release();
    this.post(STOP);
  }

  /** Leaves every state, and stops. */
  private halt(call: Call, args: Args): void {
    call.halted = true;
    this.extras?.live?.inspect('event', { sourceRef: undefined, event: STOP });
    macrostep(this, call, args, undefined, exitStep(this.configuration));
    if (this.extras?.live) this.updateActor(STOP);
    this.running = false;
    this.extras?.live?.stop();
    this.clock.setTimers(undefined);
    this.announceReset(call);
  }

  /** Puts the machine in a place, with no action run and no actor. It is for the caller to set the times and announce it. */
  reset(configuration: Configuration, running: boolean, timers: Timer | undefined): void {
    const live = this.extras?.live;
    if (this.extras) this.extras.live = undefined;
    live?.stop();
    this.configuration = configuration;
    this.running = running;
    this.clock.setTimers(timers);
  }

  // Time.

  timeIn(slot: number): number {
    this.syncClock();
    return this.clock.timeIn(slot);
  }

  schedule(delayed: DelayedEvent, seconds: number = delayed.duration): void {
    if (seconds === Infinity) return;
    this.syncClock();
    this.markDirty();
    this.clock.schedule(delayed, seconds);
  }

  fireTimers(call: Call, coarse: number, fine: number): void {
    fireTimers(call, this, coarse, fine);
  }

  /** For a crowd's member, whose quiet frames are run for it: brings its clock up to date. */
  syncClock(): void {}

  /** For a crowd's member: says that its next frame, or the rest of this one, is not quiet. */
  markDirty(): void {}

  // Calls. Each one from outside gathers the events that hooks send, and throws its first error only when it ends.

  /** The call that is running this machine's hooks, if any. */
  ownCall(): Call | undefined {
    return this.depth > 0 ? calls.stack[this.depth] : undefined;
  }

  current(): this {
    return this;
  }

  /** Begins a call that the machine's own hooks may not make. */
  open(method: string): Call {
    if (this.depth > 0) throw reentrantCall(this.where(), method);
    const call = openCall(this);
    if (this.extras !== undefined) this.takeHeldError(call);
    return call;
  }

  private openFrame(method: string, deltaTime: number): Call {
    if (!isDeltaTime(deltaTime)) throw badDeltaTime(this.where(), deltaTime);
    const call = this.open(method);
    call.event.deltaTime = deltaTime;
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

  /** Makes a call throw the error, if any, that came between calls. */
  takeHeldError(call: Call): void {
    if (!this.extras?.error) return;
    call.fail(this.extras.error[0]);
    this.extras.error = undefined;
  }

  /** After `stop()`, the first call that it ignores gets a warning. A machine that has finished gives none. */
  ignore(what: string, memory: { hasWarned?: boolean } = this.needExtras()): void {
    if (this.configuration.isDone || memory.hasWarned || this.depth > 0) return;
    memory.hasWarned = true;
    warnStopped(this.where(), what);
  }

  // What users see of it.

  /** The place as users see it. A machine whose states can change brings its chart up to date for this. */
  view(): Configuration {
    return this.configuration;
  }

  /** The machine that its snapshots and its actor name. */
  logic(): AnyStateMachine {
    return this.view().chart.machine;
  }

  /** How an error message names the machine and its state. */
  where(): string {
    return this.configuration.chart.where(this.configuration.leaf);
  }

  /** XState's snapshot as of the last whole macrostep. It is the same object for as long as nothing changes. */
  snapshot(isRunning: boolean = this.running): AnyMachineSnapshot {
    const { snapshot, isDone } = this.view();
    const { context } = this;
    const extras = this.needExtras();
    const { live, snapshot: last } = extras;
    const status = isDone || isRunning ? snapshot.status : 'stopped';
    const children = live?.children ?? NO_CHILDREN;
    const isSame = last?.status === status && last.context === context && last.children === children;
    if (isSame && nodesOf(last) === nodesOf(snapshot)) return last;
    const output = isDone ? extras.output : undefined;
    extras.snapshot = snapshotWith(snapshot, { machine: this.logic(), status, context, children, output });
    return extras.snapshot;
  }

  subscribe(listener: SnapshotListener): Subscription {
    const extras = this.needExtras();
    extras.subscribers ??= new Subscribers();
    return extras.subscribers.add(listener);
  }

  /** Tells the watcher and the subscribers that the state was set with no transition, or that the machine stopped. */
  announceReset(call: Call): void {
    this.extras?.watcher?.reset();
    this.notify(call);
  }

  private notify(call: Call): void {
    const subscribers = this.extras?.subscribers;
    if (!subscribers?.observers.size) return;
    const snapshot = this.snapshot();
    call.notifying = true;
    subscribers.notify(snapshot, this.running);
    call.notifying = false;
  }

  needExtras(): Extras {
    this.extras ??= new Extras();
    return this.extras;
  }

  /** What its actions get as `self`. */
  self(): AnyActorRef {
    return this.needActor().actor;
  }

  /** The live actor, made now if there is none: between frames or in the middle of a step alike. */
  needActor(input?: unknown): LiveActor {
    const logic = this.logic();
    const extras = this.needExtras();
    if (extras.live) return extras.live;
    const live = new LiveActor(this, logic, this.snapshot(true), { inspect: extras.inspect, input });
    extras.live = live;
    // One that is made while the initial states are entered is started when they have been.
    if (!this.ownCall()?.held) live.actor.start();
    if (!this.running) live.stop();
    return live;
  }

  /** Hands the actor the snapshot that an event has led to. */
  updateActor(event: AnyEventObject): void {
    const snapshot = this.snapshot();
    this.extras?.live?.actor.update(snapshot, event);
  }
}
