import type {
  AnyActorLogic,
  AnyActorRef,
  AnyEventObject,
  AnyMachineSnapshot,
  AnyStateMachine,
  MachineContext,
} from 'xstate';
import type { Selection, Stay } from '../chart/chart.js';
import type { Configuration, Step } from '../chart/configuration.js';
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
import { SAME_INSTANT } from '../time/seconds.js';
import type { DelayedEvent } from '../time/timers.js';
import { type Args, NO_CHILDREN, nodesOf, snapshotWith } from '../xstate/internals.js';
import { LiveActor } from '../xstate/live-actor.js';
import { type ActionHost, initialContext } from './actions.js';
import { ActionArgs, attempt, type Call, calls, closeCall, openCall } from './call.js';
import { MAX_NESTING, mayContinue, runFlat } from './chains.js';
import { drain, fireTimers } from './event-queue.js';
import { type Child, Extras, type FramePart, NONE } from './extras.js';
import { exitStep, macrostep } from './macrostep.js';
import { firstToPass, select, selectInterrupt, selectRequest } from './select.js';

/** `stay-first` is Stay, Time, Switch. `switch-first` is Time, Switch, Stay. */
export type FrameOrder = 'stay-first' | 'switch-first';

/** Where a frame begins. A crowd's loop runs the start of a frame itself, and hands over when something happens. */
export type FrameStart = 'start' | 'afterStay' | 'afterSwitch';

/** Makes the logic with which a machine that `parent` invokes or spawns runs on an engine too. */
export type ChildLogic = (parent: Engine, machine: AnyStateMachine, src: unknown) => AnyActorLogic;

/** The event that exit actions see when a machine is stopped. */
export const STOP: AnyEventObject = { type: 'framechart.stop' };

/**
 * One running machine: its configuration, its context, its clock, and the extras that only some have, such as an actor.
 * Runners, crowds, child machines, both classes and an Animator's layers all run on it.
 */
export class Engine implements ActionHost {
  /** The depth of the call that is running on it, or 0. */
  depth = 0;
  running = true;
  context = undefined as unknown as MachineContext;
  /** The input that it was made with. */
  input: unknown = undefined;
  readonly clock: Clock;
  extras: Extras | undefined = undefined;
  /** The value of `nextState`, and whether it has been written since a frame last captured it. */
  request: unknown = 0;
  isRequestNew = false;
  private frames = 0;

  constructor(
    public configuration: Configuration,
    readonly switchFirst = false,
    private readonly childLogic?: ChildLogic,
  ) {
    this.clock = new Clock(configuration.chart.timesLength);
  }

  // The frame. Game code that throws does not end it: `call.fail` keeps the first error, and `close` throws that.

  /** Runs a frame, as one call. */
  run(method: string, deltaTime: number): void {
    if (!isDeltaTime(deltaTime)) throw badDeltaTime(this.where(), deltaTime);
    const call = this.open(method);
    call.event.deltaTime = deltaTime;
    try {
      this.frame(call, deltaTime);
    } catch (error) {
      call.fail(error);
    }
    this.close(call);
  }

  /**
   * Stay, Time and Switch, and then the animator's pose. `deltaTime` repeats `call.event.deltaTime`, since reading that to
   * pass it to a hook would allocate. Only a crowd passes `from`.
   */
  frame(call: Call, deltaTime: number, from: FrameStart = 'start'): void {
    if (this.running && from === 'start') {
      this.frames++;
      if (!this.switchFirst) this.stay(call, deltaTime);
    }
    if (this.running && from !== 'afterSwitch') {
      // What entry actions, exit actions and guards ask for from here on waits a frame.
      const request = this.captureRequest(call);
      this.drain(call);
      if (this.running) this.time(call);
      if (this.running) this.switch(call, request);
    }
    this.drain(call);
    if (this.running && this.switchFirst) {
      this.stay(call, deltaTime);
      this.drain(call);
    }
    this.extras?.link?.finishFrame(call);
  }

  /** Runs the stay actions of the active states, and then those of child machines. */
  protected stay(call: Call, _deltaTime: number): void {
    this.runStays(call, this.configuration.lists.onStay);
    if (this.extras) runChildren(call, this.extras.children, 'stay');
  }

  /** Moves the clock on, firing timers on the way. Then it wakes the coroutines that were waiting before that. */
  private time(call: Call): void {
    const { clock, extras } = this;
    const waiting = extras?.coroutines ?? NONE;
    if (extras?.link) extras.link.advance(call);
    else if (clock.isQuietFor(call.event)) clock.advance(call.event);
    else fireTimers(call, this, call.event.deltaTime);
    for (let index = 0; index < waiting.length; index++) {
      waiting[index].wake(call);
      this.drain(call);
    }
  }

  /** Polls `interrupt`, then `request`, then `frame`, and takes the first that has a transition. Child machines follow. */
  protected switch(call: Call, request: unknown): void {
    const { configuration, extras } = this;
    const { interrupts, frame } = configuration.lists;
    const watcher = extras?.watcher;
    const children = extras?.children ?? NONE;
    const isWanted = request !== null && this.isStillWanted(request);
    const asked = isWanted ? this.eventOrFail(call, request) : undefined;
    watcher?.polling(isWanted ? request : undefined, asked);
    call.args.context = this.context;
    let type = 'interrupt';
    let selection = interrupts.length > 0 ? selectInterrupt(call, configuration, watcher) : undefined;
    if (!selection && asked !== undefined) {
      type = asked;
      selection = selectRequest(call, configuration, asked, watcher);
      if (selection) extras?.granted(request);
    }
    const passed = selection ? -1 : firstToPass(call, frame, call.args, watcher);
    if (passed >= 0) {
      type = 'frame';
      selection = select(call, configuration, frame, call.args, watcher, passed);
    }
    // `nextState` is cleared, unless a hook has written it again.
    if (!this.isRequestNew) this.request = 0;
    watcher?.polled(selection?.transitions);
    if (selection) this.take(call, selection, type);
    if (children.length === 0) return;
    this.drain(call);
    runChildren(call, children, 'switch');
  }

  /** Takes the transitions that a frame has selected. Their actions may keep the event, so it is not the frame's own. */
  take(call: Call, selection: Selection, type: string): void {
    const event = { type, deltaTime: call.event.deltaTime, timeInState: this.timeIn(selection.slot) };
    this.extras?.live?.inspect('event', { sourceRef: undefined, event });
    this.step(call, new ActionArgs(this, this.context, event), selection);
  }

  /** Runs the fixed stay actions, as one call. */
  runFixed(method: string, deltaTime: number): void {
    if (!isDeltaTime(deltaTime)) throw badDeltaTime(this.where(), deltaTime);
    const call = this.open(method);
    call.event.deltaTime = deltaTime;
    try {
      if (this.running) this.fixedStay(call);
      this.drain(call);
    } catch (error) {
      call.fail(error);
    }
    this.close(call);
  }

  protected fixedStay(call: Call): void {
    this.runStays(call, this.configuration.lists.onFixedStay);
    if (this.extras) runChildren(call, this.extras.children, 'fixedStay');
  }

  private runStays(call: Call, stays: Stay[]): void {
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

  /** How many frames it has had. */
  frameCount(): number {
    return this.frames;
  }

  // Requests.

  /** Writes `nextState`. */
  setRequest(request: unknown): void {
    if (!this.running && !this.isNoRequest(request)) this.ignore('nextState');
    this.request = request;
    this.isRequestNew = true;
    this.markDirty();
  }

  isNoRequest(request: unknown): boolean {
    return request === 0 || request === null;
  }

  /** Whether `nextState` may be this. */
  canRequest(request: unknown): boolean {
    return this.configuration.chart.requests.has(keyOf(request));
  }

  /** What an error offers in place of an unknown request. */
  requestable(): Iterable<unknown> {
    return this.configuration.chart.requests.keys();
  }

  /** This frame's request, or null. One that the game has made outranks a buffered one. */
  private captureRequest(call: Call): unknown {
    const { extras } = this;
    if (extras?.buffered) {
      if (!this.isRequestNew || this.isNoRequest(this.request)) this.setRequest(extras.buffered.request);
      extras.buffered.seconds -= call.event.deltaTime;
      if (extras.buffered.seconds <= SAME_INSTANT) extras.buffered = undefined;
    }
    if (!this.isRequestNew) return null;
    this.isRequestNew = false;
    return this.request;
  }

  /** A hook can take a request back, between the stay actions and the switch. */
  protected isStillWanted(request: unknown): boolean {
    return !this.isNoRequest(request) && !(this.isRequestNew && this.isNoRequest(this.request));
  }

  private eventOrFail(call: Call, request: unknown): string | undefined {
    const type = this.configuration.chart.requests.get(keyOf(request));
    if (type === undefined) call.fail(unknownState(this.where(), request, this.requestable()));
    return type;
  }

  // Events and steps.

  /** Makes the context and enters the initial states. If that throws, nobody gets the machine, so its exits run. */
  start(first: Step, input: object): void {
    try {
      this.during('start', (call) => {
        const held = this.enterInitial(call, first, input);
        if (this.extras?.live) this.extras.live.start(this.snapshot(), held);
        else held.forEach(attempt);
        this.drain(call);
        if (call.errors > 0) this.stop();
      });
    } catch (error) {
      this.extras?.link?.release();
      throw error;
    }
  }

  /** As XState does, it holds the first actions back until the machine is in a stable state. It returns them. */
  protected enterInitial(call: Call, first: Step, input: unknown): (() => void)[] {
    const event = { type: 'xstate.init', input };
    const held: (() => void)[] = [];
    this.input = input;
    call.held = held;
    this.context = initialContext(this, call, event);
    macrostep(this, call, new ActionArgs(this, this.context, event), undefined, first);
    call.held = undefined;
    return held;
  }

  /** Takes an event from the game. */
  send(event: AnyEventObject): void {
    if (typeof event?.type !== 'string' || event.type === '*') {
      throw new FramechartError('BAD_ARGUMENT', `${this.where()}: got ${quote(event)}. Send an object with a type.`);
    }
    if (this.running) {
      this.extras?.live?.inspect('event', { sourceRef: undefined, event });
      this.post(event);
    } else this.ignore(`the event ${quote(event.type)}`);
  }

  /** Takes an event from another actor. */
  receive(event: AnyEventObject): void {
    if (!this.extras?.postponed?.push([this, event])) this.keepingErrors(() => this.post(event));
  }

  /** Runs work that another actor has caused. An error is not that actor's, so it is kept for the next call. */
  keepingErrors(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.needExtras().error ??= [error];
      this.markDirty();
    }
  }

  /** Handles an event now or, from one of its own hooks, at the next `drain`. */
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

  /** Handles the events that hooks have sent, and ends the running chain of transitions. */
  drain(call: Call): void {
    if (call.queue !== undefined || call.chain > 0) drain(call, this);
  }

  /** Takes a macrostep with the transitions that an event enables. */
  handle(call: Call, event: AnyEventObject): void {
    const { configuration, extras } = this;
    const args = new ActionArgs(this, this.context, event);
    // Guards that send events can make a cycle with no transition in it.
    const isHeard =
      this.running && event !== STOP && (call.chain > MAX_TRANSITIONS ? mayContinue(call, this) : !call.halted);
    const candidates = isHeard ? configuration.onEvent(event.type) : [];
    const selection = select(
      call,
      configuration,
      extras?.clips?.filterCandidates(candidates, event) ?? candidates,
      args,
      extras?.watcher,
    );
    if (!selection && event.type.startsWith('xstate.error.actor')) call.fail(event.error);
    if (isHeard) this.step(call, args, selection && mayContinue(call, this) ? selection : undefined);
    else if (event === STOP && this.running) this.halt(call, args);
  }

  /** Takes a macrostep, and tells the actor, the watcher and the subscribers. */
  protected step(call: Call, args: Args, selection: Selection | undefined): void {
    const shouldNotify = macrostep(this, call, args, selection);
    if (this.extras === undefined) return;
    if (this.extras.live) this.updateActor(args.event);
    if (!this.running) this.clock.setTimers(undefined);
    this.extras.watcher?.stepped(args.event);
    if (shouldNotify) this.notify(call);
  }

  /** The configuration in which a macrostep handles its next raised event. A class's chart may have changed by then. */
  resume(configuration: Configuration, _context: MachineContext): Configuration {
    return configuration;
  }

  stop(): void {
    this.extras?.link?.release();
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

  /** Puts the machine in a configuration, with no action run, no actor and no timer. The caller sets the times. */
  reset(configuration: Configuration, running: boolean): void {
    const live = this.extras?.live;
    if (this.extras) this.extras.live = undefined;
    live?.discard();
    this.configuration = configuration;
    this.running = running;
    this.clock.setTimers(undefined);
  }

  // Time.

  /** Seconds since the state in a slot was entered. */
  timeIn(slot: number): number {
    this.syncClock();
    return this.clock.timeIn(slot);
  }

  /** Sets a timer. */
  schedule(delayed: DelayedEvent, seconds: number = delayed.duration): void {
    if (seconds === Infinity) return;
    this.syncClock();
    this.markDirty();
    this.clock.schedule(delayed, seconds);
  }

  /** Brings its clock up to date, if that follows another: a crowd's, or a parent's. */
  syncClock(): void {}

  /** For a crowd's member: says that its next frame, or the rest of this one, has more to do than the crowd's loop does. */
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
    if (this.ownCall()) throw reentrantCall(this.where(), method);
    this.syncClock();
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
      drain(call, this);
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
  ignore(what: string, memory: { hasWarned: boolean } = this.needExtras()): void {
    if (this.configuration.isDone || memory.hasWarned || this.depth > 0) return;
    memory.hasWarned = true;
    warnStopped(this.where(), what);
  }

  // What users and XState see of it.

  /** The configuration as users see it. A class whose states have changed brings its chart up to date for this. */
  view(): Configuration {
    return this.configuration;
  }

  /** What the machine drives. */
  get owner(): unknown {
    return this.context.owner ?? (this.input as { owner?: unknown } | undefined)?.owner;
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

  /** Tells the watcher and the subscribers that the state was set with no transition, or that the machine stopped. */
  announceReset(call: Call): void {
    this.extras?.watcher?.reset();
    this.notify(call);
  }

  private notify(call: Call): void {
    const subscribers = this.extras?.subscribers;
    if (subscribers?.observers.size) subscribers.notify(call, this.snapshot());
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
    const live = LiveActor.forRoot(this, logic, this.snapshot(true), { inspect: extras.inspect, input });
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

  /** The logic for a machine that this one invokes or spawns, by the name or the value in `src`. */
  logicForChild(machine: AnyStateMachine, src: unknown): AnyActorLogic {
    return this.childLogic?.(this, machine, src) ?? machine;
  }
}

function keyOf(request: unknown): string {
  return typeof request === 'number' ? `${request}` : (request as string);
}

function runChildren(call: Call, children: readonly Child[], part: FramePart): void {
  for (let index = 0; index < children.length; index++) children[index].runPart(part, call.event);
}
