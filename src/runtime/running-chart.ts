import type { AnyEventObject, AnyMachineSnapshot, AnyStateMachine, StateValue, Subscription } from 'xstate';
import { ENGINE } from './engine/call.js';
import type { Engine } from './engine/engine.js';
import { FramechartError, quote, unknownState } from './errors.js';
import { restoreEngine } from './saves/load.js';
import { saveEngine } from './saves/save.js';
import type { Saved } from './saves/saved.js';

/** A function that takes each new snapshot, or an observer with one as its `next`. */
export type Subscriber<TSnapshot> =
  ((snapshot: TSnapshot) => void) | { next?(snapshot: TSnapshot): void; complete?(): void };

/**
 * The members that a Runner, a crowd's member, an `FSM` and a `StateMachine` have in common. Its engine is behind a
 * symbol, so a subclass may use any other name.
 */
export class RunningChart<
  TMachine extends AnyStateMachine = AnyStateMachine,
  TSnapshot extends { value: unknown; context: unknown } = AnyMachineSnapshot,
  TEvent = AnyEventObject,
  TState = string,
  TRequest = unknown,
> {
  /** @internal */
  declare readonly [ENGINE]: Engine;

  /** @internal */
  constructor(engine: Engine) {
    this[ENGINE] = engine;
  }

  /** The state to ask for in the next switch. It is cleared once handled, whether or not it was granted. */
  get nextState(): TRequest {
    return this[ENGINE].request as TRequest;
  }

  set nextState(request: TRequest) {
    this[ENGINE].setRequest(request);
  }

  /** The first active leaf. */
  get curState(): TState {
    return this[ENGINE].configuration.leaf.key as TState;
  }

  /** The active states, as XState writes them. */
  get value(): TSnapshot['value'] {
    return this[ENGINE].view().snapshot.value;
  }

  /** The machine's context. */
  get context(): TSnapshot['context'] {
    return this[ENGINE].context;
  }

  /** Seconds of game time since `curState` was entered. */
  get timeInState(): number {
    const { chart, leaf } = this[ENGINE].configuration;
    return this[ENGINE].timeIn(chart.factsOf(leaf).slot);
  }

  /** The XState machine that this runs. */
  get machine(): TMachine {
    return this[ENGINE].view().chart.machine as TMachine;
  }

  /** Whether these states are active: `'alive.move'`, or `{ alive: 'move' }`. */
  matches(states: StateValue): boolean {
    return this[ENGINE].view().matches(states);
  }

  /** XState's snapshot of the machine now. It is the same object until something changes. */
  getSnapshot(): TSnapshot {
    return this[ENGINE].snapshot() as unknown as TSnapshot;
  }

  /**
   * Asks for a state on every frame until that is granted, or `seconds` of game time have passed, so that a button
   * pressed just too early still counts. A later call takes its place, and `nextState` comes first.
   */
  bufferRequest(request: TRequest, seconds: number): void {
    const engine = this[ENGINE];
    const isNone = engine.isNoRequest(request);
    if (!(typeof seconds === 'number' && seconds >= 0 && seconds <= 1e9)) {
      const problem = `the buffer is ${quote(seconds)}. Pass seconds, such as 0.2.`;
      throw new FramechartError('BAD_ARGUMENT', `${engine.where()}: ${problem}`);
    }
    if (!isNone && !engine.canRequest(request)) throw unknownState(engine.where(), request, engine.requestable());
    if (engine.running) engine.needExtras().buffered = isNone ? undefined : { request, seconds };
    else engine.ignore('bufferRequest');
    engine.markDirty();
  }

  /** Runs one frame of `deltaTime` seconds: by default the stay actions, then timers, then at most one polled transition. */
  FSMRun(deltaTime = 0): void {
    this[ENGINE].run('FSMRun', deltaTime);
  }

  /** Runs the `meta.onFixedStay` actions of the active states. Game time does not move. */
  fixedRun(deltaTime = 0): void {
    this[ENGINE].runFixed('fixedRun', deltaTime);
  }

  /** Sends an event now. From one of the machine's own hooks or guards, it waits for the step to end. */
  send(event: TEvent): void {
    this[ENGINE].send(event as AnyEventObject);
  }

  /** Calls `subscriber` after every step that takes a transition, and after a restore. It outlives the actor. */
  subscribe(subscriber: Subscriber<TSnapshot>): Subscription {
    return this[ENGINE].needExtras().subscribe(subscriber as never);
  }

  /** The machine's whole state as plain JSON, without `context.owner`. */
  save(): Saved {
    return saveEngine(this[ENGINE]);
  }

  /** Returns to a save, running no hook. A save that does not fit is refused, and nothing changes. */
  restore(saved: Saved): void {
    restoreEngine(this[ENGINE], saved);
  }

  /** Runs the exit actions of the active states and stops. From a hook or guard, it waits for the step to end. */
  stop(): void {
    this[ENGINE].stop();
  }
}
