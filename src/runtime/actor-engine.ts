import {
  type Actor,
  type AnyActor,
  type AnyEventObject,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  type AnyTransitionDefinition,
  createActor,
  type InspectionEvent,
  type Observer,
} from 'xstate';
import type { Chart } from './chart/chart.js';
import { actionsOnly, type Configuration } from './chart/place.js';
import type { Place } from './chart/step-cache.js';
import type { Call } from './engine/call.js';
import { FrameEngine } from './engine/engine.js';
import { quote } from './errors.js';
import { guardedMachine } from './guarded-machine.js';
import type { MachineCopy } from './machine-copy.js';
import { type Loaded, refuseSave } from './saves/load.js';
import { appendTimes } from './time/clock.js';
import { withoutTimers } from './time/timers.js';
import { inputOf, restartsOf } from './xstate/children.js';
import { announce, discard, intercept, moveSnapshot, nodesOf, onInspect } from './xstate/internals.js';

/** XState's own `inspect` option. */
export type Inspect = Observer<InspectionEvent> | ((event: InspectionEvent) => void);

/** The engine behind each actor, for code that is given only an action's `self`. */
export const engines = new WeakMap<object, object>();

const RESTORE: AnyEventObject = { type: 'framechart.restore' };

/** Machines that are made together tend to run together, so they keep their times side by side in memory. */
let sharedTimes: number[] = [];
const SHARED_TIMES_LENGTH = 512;

/** A machine that runs on a real XState actor. Every step is that actor's own. */
export abstract class ActorEngine<
  TMachine extends AnyStateMachine = AnyStateMachine,
  TSnapshot extends { value: unknown; context: unknown } = AnyMachineSnapshot,
  TEvent = AnyEventObject,
  TState = string,
  TRequest = unknown,
> extends FrameEngine<TSnapshot, TEvent, TState, TRequest> {
  /** @internal */
  configuration = undefined as unknown as Configuration;
  /** @internal */
  switchFirst = false;
  /** @internal */
  frames = 0;
  /** @internal Set while the actor takes a step. */
  steppingChart: Chart | undefined = undefined;
  /** @internal */
  live = undefined as unknown as AnyActor;
  /** @internal */
  inspect: Inspect | undefined = undefined;
  /** @internal Where the last step led, and where the running one has, if they were shortcuts. */
  place: Place | undefined = undefined;
  /** @internal */
  reached: Place | undefined = undefined;
  /** @internal XState's inspectors hear of each action and microstep only from a full step. */
  isInspected = false;
  /** @internal */
  chosen: AnyTransitionDefinition[] | undefined = undefined;
  /** @internal The event that each invoke's `input` function was last given. */
  startedBy: Record<string, AnyEventObject> | undefined = undefined;
  private copy = undefined as unknown as MachineCopy;
  private deliver = undefined as unknown as (event: AnyEventObject) => void;

  /** @internal */
  constructor(timesLength: number) {
    if (sharedTimes.length > SHARED_TIMES_LENGTH) sharedTimes = [];
    super(sharedTimes, sharedTimes.length);
    appendTimes(sharedTimes, timesLength);
  }

  /** The XState machine that this runs. */
  get machine(): TMachine {
    return this.settled().chart.machine as TMachine;
  }

  /** The XState actor. Events sent straight to it work. A restore, or a change to the states, replaces it. */
  get actor(): Actor<TMachine> {
    this.settled();
    return this.live as Actor<TMachine>;
  }

  /** @internal */
  current(): AnyMachineSnapshot {
    return this.live.getSnapshot();
  }

  /** @internal */
  frameCount(): number {
    return this.frames;
  }

  /** @internal */
  override countFrame(): void {
    this.frames++;
  }

  /** @internal */
  override release(): void {
    if (this.live) discard(this.live);
  }

  override send(event: TEvent): void {
    if (this.running && typeof (event as AnyEventObject)?.type === 'string')
      announce(this.actor, event as AnyEventObject);
    super.send(event);
  }

  /** @internal The transitions that the running step must take, once. */
  takeChosen(): AnyTransitionDefinition[] | undefined {
    const { chosen } = this;
    this.chosen = undefined;
    return chosen?.map(this.copy.twin);
  }

  /** @internal The running step's result, if there is a quicker way to it than XState's full step. */
  shortcut(_snapshot: AnyMachineSnapshot, _event: AnyEventObject): AnyMachineSnapshot | undefined {
    return undefined;
  }

  /** @internal */
  macrostep(_call: Call, event: AnyEventObject, chosen?: AnyTransitionDefinition[]): void {
    const { chart } = this.configuration;
    if (chosen && this.isInspected) announce(this.live, event);
    this.chosen = chosen;
    this.steppingChart = chart;
    this.deliver(event);
    this.steppingChart = undefined;
    this.adopt(chart);
  }

  /** @internal Starts a new actor: in the initial states, or in a snapshot's with no entry action. */
  boot(chart: Chart, input: unknown, snapshot?: AnyMachineSnapshot): void {
    this.copy = guardedMachine(chart);
    const { machine } = this.copy;
    this.steppingChart = chart;
    const actor: AnyActor = createActor(machine, {
      input,
      inspect: this.inspect,
      snapshot: snapshot && moveSnapshot(snapshot, machine),
    });
    const { status, error } = actor.getSnapshot();
    if (status === 'error') throw error;
    this.live = actor;
    this.connect(actor);
    this.adopt(chart);
    actor.start();
    this.steppingChart = undefined;
  }

  /** @internal */
  load(call: Call, { snapshot, restart, invoked }: Loaded): void {
    const { chart } = this.configuration;
    const isStopped = snapshot.status === 'stopped';
    this.boot(chart, undefined, isStopped ? ({ ...snapshot, status: 'active' } as AnyMachineSnapshot) : snapshot);
    if (isStopped) this.release();
    this.running = snapshot.status === 'active';
    this.startedBy = invoked;
    const actions = [...restart, ...restartsOf(nodesOf(snapshot), invoked)];
    if (!this.running || actions.length === 0) return;
    call.halted = true;
    this.macrostep(call, RESTORE, [actionsOnly(chart.machine.root, actions)]);
    call.halted = false;
    // A restore runs no hook, so what the new children have already sent waits for the next frame.
    const { live } = this;
    for (const event of call.queue.splice(0))
      this.schedule({ event, id: undefined, duration: 0, source: live, target: live });
  }

  /** @internal An `input` that throws must refuse the save before anything has changed. */
  override vet(loaded: Loaded): void {
    super.vet(loaded);
    const { snapshot, invoked } = loaded;
    for (const invoke of snapshot.status === 'active' ? nodesOf(snapshot).flatMap((node) => node.invoke) : []) {
      try {
        inputOf(invoke, { context: snapshot.context, event: RESTORE, self: this.live }, invoked);
      } catch (error) {
        refuseSave(this.configuration.chart, `the input of ${quote(invoke.id)} threw ${error}`);
      }
    }
  }

  private adopt(chart: Chart): void {
    const snapshot = this.current();
    this.place = this.reached;
    this.reached = this.chosen = undefined;
    this.configuration = this.place?.configuration ?? chart.configurationOf(snapshot);
    this.data = snapshot.context;
    if (snapshot.status !== 'active') this.running = false;
  }

  private connect(actor: AnyActor): void {
    engines.set(actor, this);
    this.isInspected = !!this.inspect;
    onInspect(actor, () => {
      this.isInspected = true;
    });
    actor.send = (event) => this.send(event as TEvent);
    actor.stop = () => {
      if (actor === this.live) this.stop();
      return actor;
    };
    const sender = (source: unknown): unknown => source ?? actor;
    this.deliver = intercept(
      actor,
      {
        schedule: (source, target, event, delay, id) => {
          const duration = delay > 0 ? delay / 1000 : 0;
          this.schedule(
            source === actor && target === actor ? { event, id, duration } : { event, id, duration, source, target },
          );
        },
        cancel: (source, id) =>
          this.setTimers(withoutTimers(this.timers, (alarm) => alarm.id === id && sender(alarm.source) === source)),
        cancelAll: (source) => this.setTimers(withoutTimers(this.timers, (alarm) => sender(alarm.source) === source)),
      },
      (event) => {
        try {
          if (actor === this.live) this.post(event);
        } catch (error) {
          // Another actor sent this, and the error is not its own.
          this.gather().held ??= [error];
        }
      },
    );
  }
}
