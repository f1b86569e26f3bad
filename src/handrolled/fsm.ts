import { checkId, checkState, type FSMOptions, stateInUse } from '../classic/rules.js';
import type { StateBase, StateId } from '../classic/state-base.js';
import { unknownState } from '../runtime/errors.js';
import { HandrolledMachine } from './machine.js';

/** The first tutorial's machine with no XState: a map of states and two ids. */
export class FSM<TOwner = unknown> extends HandrolledMachine<StateId> {
  private state: StateBase<TOwner> | undefined = undefined;
  private wanted: StateId | null = 0;
  private inside: boolean;
  private args: unknown[] | undefined = undefined;
  private readonly states = new Map<StateId, StateBase<TOwner>>();

  constructor(initialId: StateId, options: FSMOptions = {}) {
    super('FSM', initialId, options);
    checkId(this.where(), initialId);
    this.inside = !options.enterInitial;
  }

  /** The id to switch to at the end of the next `FSMRun`, or `0` for none. */
  get nextState(): StateId | null {
    return this.wanted;
  }

  set nextState(id: StateId | null) {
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
    if (!this.states.has(id)) this.states.set(id, state);
    this.state = this.states.get(this.id);
  }

  /** Removes a state, if there is one. The current state is refused. */
  RemoveState(id: StateId): void {
    if (id === this.id && this.state) throw stateInUse(this.where());
    this.states.delete(id);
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
  FSMRun(deltaTime = 0): void {
    this.begin('FSMRun', deltaTime);
    if (this.running && this.state) {
      if (!this.inside) this.enterInitial();
      try {
        if (this.running) this.state.OnStay(deltaTime);
      } catch (error) {
        this.fail(error);
      }
      if (!this.stopping) {
        this.tick(deltaTime);
        if (this.wanted !== 0 && this.wanted !== null && this.wanted !== this.id) this.switchTo(this.wanted);
      }
    } else if (this.running) {
      this.known(this.id);
    }
    this.end();
  }

  protected exit(): void {
    if (this.inside) this.state?.OnExit();
  }

  private known(id: StateId | null, when = ''): id is StateId {
    if (this.states.has(id as StateId)) return true;
    this.fail(unknownState(this.where() + when, id, this.states.keys()));
    return false;
  }

  private enterInitial(): void {
    const { wanted, args } = this;
    this.inside = true;
    this.attempt(() => this.state?.OnEnter());
    this.wanted = wanted;
    this.args = args;
    this.settle();
  }

  private switchTo(asked: StateId): void {
    if (this.known(asked)) {
      this.attempt(() => this.state?.OnExit(...(this.args ?? [])));
      // `OnExit` may have redirected the switch, or removed its target.
      if (!this.known(this.wanted, ', after its OnExit')) this.nextState = this.states.has(asked) ? asked : this.id;
      this.become(this.wanted as StateId);
      this.state = this.states.get(this.id);
      this.attempt(() => this.state?.OnEnter(...(this.args ?? [])));
    }
    this.nextState = 0;
  }
}
