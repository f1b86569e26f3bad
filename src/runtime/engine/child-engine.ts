import type {
  AnyActorLogic,
  AnyActorRef,
  AnyActorScope,
  AnyEventObject,
  AnyStateMachine,
  MachineContext,
} from 'xstate';
import type { Chart } from '../chart/chart.js';
import type { Configuration, Step } from '../chart/configuration.js';
import { stepsOf } from '../chart/step-cache.js';
import type { DelayedEvent } from '../time/timers.js';
import { snapshotWith } from '../xstate/internals.js';
import { LiveActor, startingWith } from '../xstate/live-actor.js';
import { type Call, ENGINE } from './call.js';
import { type ChildLogic, Engine } from './engine.js';
import type { Child, FramePart } from './extras.js';

/** Runs an invoked or spawned machine on an engine, from its initial states. */
export const childLogic: ChildLogic = (parent, machine, src) => {
  const { initial } = stepsOf(machine);
  return startingWith(machine, (scope, input) => {
    const child = new ChildEngine(parent, initial.to, scope, src);
    child.begin(initial, input);
    return child.snapshot();
  });
};

/** The same from a configuration and a context, with no action run. */
export function resumedChildLogic(
  parent: Engine,
  configuration: Configuration,
  context: MachineContext,
  src: unknown,
): AnyActorLogic {
  return startingWith(configuration.chart.machine as AnyStateMachine, (scope) => {
    const child = new ChildEngine(parent, configuration, scope, src);
    child.context = child.firstContext = context;
    return child.snapshot();
  });
}

/** The engine behind the actor of a child machine. */
export function engineOf(actor: AnyActorRef | undefined): ChildEngine | undefined {
  return (actor as { [ENGINE]?: ChildEngine } | undefined)?.[ENGINE];
}

function usesFrames({ states }: Chart): boolean {
  return [...states].some(
    ([{ transitions }, { onStay, onFixedStay }]) =>
      onStay.length + onFixedStay.length > 0 || [...transitions.keys()].some((key) => /^(frame|interrupt)\b/.test(key)),
  );
}

/**
 * The engine of an invoked or spawned machine. XState makes, starts and stops its actor. The root, which is the machine
 * that the game runs, gives it its time, its timers and its animator. Its parent gives it its parts of each frame.
 */
export class ChildEngine extends Engine implements Child {
  readonly root: Engine;
  /** The ids of the actors that lead to it from the root. */
  readonly path: readonly string[];
  /** The context that it started with. */
  firstContext: MachineContext = {};
  private readonly live: LiveActor;
  private readonly usesFrames: boolean;
  /** The events that came before it was started, until it has been. */
  private early: AnyEventObject[] | undefined = [];

  constructor(
    readonly parent: Engine,
    configuration: Configuration,
    scope: AnyActorScope,
    src: unknown,
  ) {
    super(configuration, false, childLogic);
    const isNested = parent instanceof ChildEngine;
    this.root = isNested ? parent.root : parent;
    this.path = [...(isNested ? parent.path : []), scope.id];
    this.usesFrames = usesFrames(configuration.chart);
    this.live = new LiveActor(this, configuration.chart.machine, scope);
    const extras = this.needExtras();
    extras.live = this.live;
    extras.clips = this.root.extras?.link?.addMachine(this, `${this.path.join('/')}/`);
    const { actor } = this.live;
    const { start, _stop } = actor;
    Object.assign(actor, {
      src,
      start: (): AnyActorRef => {
        if (this.early) this.during('start', () => this.startActor(start));
        return actor;
      },
      _stop: (): void => {
        this.end();
        _stop.call(actor);
        this.live.stopChildren();
      },
    });
  }

  /** Enters the initial states. Their actions run when XState starts the actor. */
  begin(first: Step, input: unknown): void {
    this.during('start', (call) => this.enterInitial(call, first, input).forEach(this.live.scope.defer));
    this.firstContext = this.context;
  }

  runPart(part: FramePart, frame: Call['event']): void {
    if (!this.running || this.early || this.depth > 0) return;
    const call = this.open('FSMRun');
    call.event.deltaTime = frame.deltaTime;
    try {
      if (part === 'stay') this.stay(call, 0);
      else if (part === 'fixedStay') this.fixedStay(call);
      else this.switch(call, null);
      this.drain(call);
    } catch (error) {
      call.fail(error);
    }
    this.close(call);
  }

  override receive(event: AnyEventObject): void {
    const { root } = this;
    if (root.extras?.postponed?.push([this, event]) || this.early?.push(event)) return;
    // In a call on the root, all that this step sends there waits in its queue, where a subscriber's save finds it.
    if (root.ownCall()) this.post(event);
    else root.keepingErrors(() => root.during('send', () => this.post(event)));
  }

  override syncClock(): void {
    this.root.syncClock();
    this.clock.follow(this.root.clock);
  }

  override schedule(delayed: DelayedEvent, seconds?: number): void {
    const { actor } = this.live;
    this.root.schedule({ ...delayed, source: actor, target: actor }, seconds);
  }

  /** A step that threw is not published: `close` ends the actor with the error instead. */
  override updateActor(event: AnyEventObject): void {
    if (!this.ownCall()?.errors) super.updateActor(event);
  }

  /** As in XState, an error ends a child, and goes to its parent's `onError`. */
  override close(call: Call): void {
    try {
      super.close(call);
    } catch (error) {
      this.end();
      this.live.stopChildren();
      // Before the start, XState is making the actor, and catches this itself.
      if (this.early) throw error;
      this.live.actor.update(snapshotWith(this.snapshot(), { status: 'error', error }), { type: 'xstate.error' });
    }
    if (!this.running) this.end();
  }

  private startActor(start: () => unknown): void {
    const early = this.early ?? [];
    this.early = undefined;
    this.updateParent();
    start.call(this.live.actor);
    for (const event of early) this.post(event);
  }

  private end(): void {
    this.running = false;
    this.updateParent();
    if (this.extras?.clips) this.root.extras?.link?.removeMachine(this.extras.clips);
  }

  /** Whether it, or a machine below it, has anything to do in a frame. */
  private get needsFrames(): boolean {
    return this.running && (this.usesFrames || this.needExtras().children.length > 0);
  }

  /** Joins its parent's frames, or leaves them. Children go in the order of the parent's snapshot, which a save keeps. */
  private updateParent(): void {
    const { parent } = this;
    const extras = parent.needExtras();
    if (this.needsFrames === extras.children.includes(this)) return;
    const all = this.needsFrames ? Object.values(extras.live?.children ?? {}).map(engineOf) : extras.children;
    extras.children = (all as (ChildEngine | undefined)[]).filter(
      (child): child is ChildEngine => !!child?.needsFrames,
    );
    if (parent instanceof ChildEngine) parent.updateParent();
    else parent.markDirty();
  }
}
