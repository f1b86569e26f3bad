import type { Choice } from '../runtime/chart/chart.js';
import { type Call, closeCall, openCall, report } from '../runtime/engine/call.js';
import { isDeltaTime, unknownState } from '../runtime/errors.js';
import { ClassicEngine } from './classic-engine.js';
import type { ClassicSave } from './named-engine.js';
import type { FSMOptions } from './options.js';
import type { StateBase, StateId } from './state-base.js';

/** What is particular to an `FSM`: when its request is cleared, the arguments of a switch, and redirects. */
export class FsmEngine<TOwner> extends ClassicEngine<StateBase<TOwner>> {
  /** Arguments for the hooks of the requested switch. */
  args: unknown[] | undefined = undefined;
  /** The running switch was asked for by `nextState`, not by an event. */
  private switching = false;
  readonly states = new Map<StateId, StateBase<TOwner>>();
  private readonly initial: StateId;

  constructor(initial: StateId, options: FSMOptions) {
    super('FSM', options);
    this.id = this.initial = initial;
    this.inside = !options.enterInitial;
  }

  protected get size(): number {
    return this.states.size;
  }

  override setRequest(request: unknown): void {
    super.setRequest(request);
    this.args = undefined;
  }

  /**
   * Runs the quiet part of a frame in line, as a crowd's loop does, and hands over to the engine's frame as soon as there
   * is more to do. `OnStay` is often so short that the engine's tests for what an `FSM` never has would outweigh it.
   */
  override run(method: string, deltaTime: number): void {
    const isQuiet = this.stale === false && this.running === true && this.extras === undefined && this.depth === 0;
    if (isQuiet === false || !isDeltaTime(deltaTime)) {
      super.run(method, deltaTime);
      return;
    }
    const call = openCall(this);
    call.event.deltaTime = deltaTime;
    this.frames++;
    try {
      (this.state as StateBase<TOwner>).OnStay(deltaTime);
    } catch (error) {
      call.fail(error);
    }
    try {
      if (this.isRequested === false && this.extras === undefined && call.queue === undefined) this.advance(call);
      else {
        if (call.queue !== undefined) this.drain(call);
        this.afterStay(call, deltaTime);
      }
    } catch (error) {
      call.fail(error);
    }
    closeCall(call, this);
  }

  runStay(deltaTime: number): void {
    (this.state as StateBase<TOwner>).OnStay(deltaTime);
  }

  override saveExtra(): ClassicSave {
    return { ...super.saveExtra(), args: this.args ?? [] };
  }

  protected override restoreExtra(classic: ClassicSave): void {
    super.restoreExtra(classic);
    this.args = classic.args;
  }

  /** The first state has its place in the chart even before it is added. */
  protected allIds(): StateId[] {
    const { initial, states } = this;
    return [...new Set([...(initial === this.id || states.has(initial) ? [initial] : []), ...states.keys()])];
  }

  protected firstId(): StateId {
    return this.initial;
  }

  stateOf(id: unknown): StateBase<TOwner> | undefined {
    return this.states.get(id as StateId);
  }

  protected enter(state: StateBase<TOwner>): void {
    const { switching, args } = this;
    this.switching = false;
    try {
      if (switching === true && args !== undefined) state.OnEnter(...args);
      else state.OnEnter();
    } finally {
      if (switching) this.clearRequest();
    }
  }

  protected exit(state: StateBase<TOwner>): void {
    if (this.switching === true && this.args !== undefined) state.OnExit(...this.args);
    else state.OnExit();
  }

  protected override isSentOn(id: StateId): boolean {
    return this.switching && this.request !== id && this.states.has(this.request as StateId);
  }

  protected override destination(id: StateId): StateId {
    const wanted = this.switching === true ? (this.request as StateId) : id;
    if ((wanted === id && this.isOutdated === false && this.state !== undefined) || this.states.has(wanted))
      return wanted;
    report(unknownState(`${this.where()}, after its OnExit`, wanted, this.states.keys()));
    // With the first target gone too, the state that was left is entered again.
    const instead = this.states.has(id) ? id : (this.id as StateId);
    if (this.switching) this.setRequest(instead);
    return instead;
  }

  protected override prepare(call: Call): void {
    if (!this.state) throw unknownState(this.where(), this.id, this.states.keys());
    if (!this.inside) {
      const { request, args } = this;
      const choice = this.choiceFor(this.id as StateId);
      this.take(call, choice, choice.transitions[0].eventType);
      // As after any `OnEnter`, what it wrote is erased. A request from before the first frame stands.
      this.request = request;
      this.args = args;
      this.drain(call);
    }
    this.refresh(call);
  }

  protected override accept(call: Call, request: unknown): string | undefined {
    // A request for the current state stays set. Only a watcher need hear of it.
    const isCurrent = request === this.id;
    const type = isCurrent && this.extras === undefined ? undefined : super.accept(call, request);
    if (isCurrent) this.isRequested = true;
    else if (type === undefined && !this.isNoRequest(request)) this.clearRequest();
    return type;
  }

  override requestable(): Iterable<unknown> {
    return this.states.keys();
  }

  /** The request stays set through `OnExit`, which may change it, and `OnEnter`. */
  protected override retire(choice: Choice | undefined): void {
    this.switching = choice !== undefined;
  }

  private clearRequest(): void {
    this.request = 0;
    this.isRequested = false;
    this.args = undefined;
  }
}
