import { type Call, closeCall, report } from '../runtime/engine/call.js';
import { unknownState } from '../runtime/errors.js';
import { ClassicEngine } from './classic-engine.js';
import { checkId, checkState, type FSMOptions, stateInUse } from './rules.js';
import type { StateBase, StateId } from './state-base.js';

/**
 * States with enter, stay and exit hooks, switched by `nextState`: the first tutorial's machine, call for call,
 * on an XState actor. docs/classic.md lists the oddities that it keeps.
 */
export class FSM<TOwner = unknown> extends ClassicEngine<StateId, StateId, StateId | null> {
  private state: StateBase<TOwner> | undefined = undefined;
  /** The running switch was asked for by `nextState`, not by an event. */
  private switching = false;
  private readonly states = new Map<StateId, StateBase<TOwner>>();
  private readonly initial: StateId;

  constructor(initialId: StateId, options: FSMOptions = {}) {
    super('FSM', options);
    checkId(this.where(), initialId);
    this.id = this.initial = initialId;
    this.inside = !options.enterInitial;
    this.enlist(initialId);
  }

  /** The id to switch to at the end of the next `FSMRun`, or `0` for none. */
  override get nextState(): StateId | null {
    return this.wanted as StateId | null;
  }

  override set nextState(id: StateId | null) {
    this.wanted = id;
    this.args = undefined;
  }

  /** Sets `nextState`, with arguments for the `OnExit` and the `OnEnter` of that switch. */
  request(id: StateId, ...args: unknown[]): void {
    this.wanted = id;
    this.args = args;
  }

  /** Adds a state. An id that it already has is ignored. */
  AddState(id: StateId, state: StateBase<TOwner>): void {
    checkState(this.where(), id, state, 'OnStay');
    if (this.states.has(id)) return;
    this.states.set(id, state);
    this.enlist(id);
    if (id === this.id) this.state = state;
  }

  /** Removes a state, if there is one. The current state is refused. */
  RemoveState(id: StateId): void {
    if (!this.states.has(id)) return;
    if (id === this.id) throw stateInUse(this.where());
    this.states.delete(id);
    this.ids.delete(this.keys.get(id) as string);
    this.keys.delete(id);
    this.stale = true;
  }

  /** `RemoveState`, as the original spells it. */
  RemoveSatate(id: StateId): void {
    this.RemoveState(id);
  }

  /** The state with this id, or null. */
  GetState(id: StateId): StateBase<TOwner> | null {
    return this.states.get(id) ?? null;
  }

  /** Runs the current state's `OnStay`, then switches if `nextState` names another. */
  override FSMRun(deltaTime = 0): void {
    const call = this.openFrame('FSMRun', deltaTime);
    try {
      if (this.running) this.runClassicFrame(call, deltaTime);
    } catch (error) {
      call.fail(error);
    }
    closeCall(call);
  }

  /** @internal */
  outline(): ReturnType<ClassicEngine<StateId, unknown, unknown>['outline']> {
    return { initial: this.initial, stay: 'OnStay', any: [], edges: () => [] };
  }

  /** @internal */
  become(id: StateId | null): void {
    this.id = id;
    this.state = this.states.get(id as StateId);
  }

  /** @internal */
  enter(): void {
    const args = (this.switching && this.args) || [];
    try {
      this.state?.OnEnter(...args);
    } finally {
      if (this.switching) this.nextState = 0;
    }
  }

  /** @internal */
  exit(): void {
    this.state?.OnExit(...((this.switching && this.args) || []));
  }

  /** @internal */
  runStay(deltaTime: number): void {
    this.state?.OnStay(deltaTime);
  }

  /** @internal */
  override destination(id: StateId | undefined): StateId {
    const wanted = this.switching ? this.wanted : id;
    if (this.states.has(wanted as StateId)) return wanted as StateId;
    report(unknownState(`${this.where()}, after its OnExit`, wanted, this.states.keys()));
    // With the first target gone too, the state that was left is entered again.
    const instead = (this.states.has(id as StateId) ? id : this.id) as StateId;
    if (this.switching) this.nextState = instead;
    return instead;
  }

  /** @internal */
  override mayRequest(request: unknown): boolean {
    return request === 0 || request === null || this.states.has(request as StateId);
  }

  private runClassicFrame(call: Call, deltaTime: number): void {
    if (!this.state) throw unknownState(this.where(), this.id, this.states.keys());
    this.frames++;
    if (!this.inside) this.enterInitial(call);
    try {
      if (this.running) this.state.OnStay(deltaTime);
    } catch (error) {
      call.fail(error);
    }
    if (call.queue.length > 0) this.drain(call);
    if (!this.running) return;
    this.advance(call);
    const { wanted } = this;
    if (wanted !== 0 && wanted !== null && (wanted !== this.id || this.audience))
      this.switchTo(call, wanted as StateId);
  }

  private enterInitial(call: Call): void {
    const { wanted, args } = this;
    const id = this.id as StateId;
    this.leaveBy(call, this.transitionTo(id));
    // As after any `OnEnter`, what it wrote is erased. A request from before the first frame stands.
    this.wanted = wanted;
    this.args = args;
    this.drain(call);
  }

  private switchTo(call: Call, id: StateId): void {
    const isKnown = this.states.has(id);
    const chosen = isKnown && id !== this.id ? this.transitionTo(id) : undefined;
    const watcher = this.audience?.watcher;
    if (watcher) {
      this.settled();
      watcher.polling(id, isKnown ? this.eventOf(id) : undefined);
      watcher.polled(chosen);
    }
    if (!isKnown) {
      this.nextState = 0;
      throw unknownState(this.where(), id, this.states.keys());
    }
    if (!chosen) return;
    this.switching = true;
    this.leaveBy(call, chosen);
    this.switching = false;
    this.drain(call);
  }
}
