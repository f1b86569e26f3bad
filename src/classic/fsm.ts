import { ENGINE } from '../runtime/engine/call.js';
import { ANY, checkOptions } from '../runtime/options.js';
import { checkMeta } from './animated-state.js';
import { ClassicChart } from './classic-chart.js';
import { FsmEngine } from './fsm-engine.js';
import type { FSMOptions } from './options.js';
import { checkId, checkState, FSM_RULES, machineAt, stateInUse } from './rules.js';
import type { StateBase, StateId } from './state-base.js';

/**
 * States with enter, stay and exit hooks, switched by `nextState`: the first tutorial's machine, call for call,
 * on an XState chart. docs/unity/from-unity.md lists the oddities that it keeps.
 */
export class FSM<TOwner = unknown> extends ClassicChart<StateId, StateId | null> {
  /** @internal */
  declare readonly [ENGINE]: FsmEngine<TOwner>;

  constructor(initialId: StateId, options: FSMOptions = {}) {
    checkOptions('FSM', options, { ...FSM_RULES, animator: ANY });
    super(new FsmEngine(initialId, options));
    checkId(() => this[ENGINE].where(), initialId);
  }

  /** The id to switch to at the end of the next `FSMRun`, or `0` for none. */
  override get nextState(): StateId | null {
    return this[ENGINE].request as StateId | null;
  }

  override set nextState(id: StateId | null) {
    this[ENGINE].setRequest(id);
  }

  /** Sets `nextState`, with arguments for the `OnExit` and the `OnEnter` of that switch. */
  request(id: StateId, ...args: unknown[]): void {
    this[ENGINE].setRequest(id);
    this[ENGINE].args = args;
  }

  /** Adds a state. An id that it already has is ignored. */
  AddState(id: StateId, state: StateBase<TOwner>): void {
    const engine = this[ENGINE];
    checkState(() => engine.where(), id, state, 'OnStay');
    if (engine.states.has(id)) return;
    checkMeta(engine, state, () => machineAt(engine.name.title, id));
    engine.states.set(id, state);
    if (id === engine.id) engine.state = state;
    engine.change();
  }

  /** Removes a state, if there is one. The current state is refused. */
  RemoveState(id: StateId): void {
    const engine = this[ENGINE];
    if (id === engine.id && engine.state) throw stateInUse(engine.where());
    if (engine.states.delete(id)) engine.change();
  }

  /** `RemoveState`, as the original spells it. */
  RemoveSatate(id: StateId): void {
    this.RemoveState(id);
  }

  /** The state with this id, or null. */
  GetState(id: StateId): StateBase<TOwner> | null {
    return this[ENGINE].states.get(id) ?? null;
  }

  /** Runs the current state's `OnStay`, then switches if `nextState` names another. */
  override FSMRun(deltaTime = 0): void {
    this[ENGINE].run('FSMRun', deltaTime);
  }
}
