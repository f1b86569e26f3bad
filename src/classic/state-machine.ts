import { ENGINE } from '../runtime/engine/call.js';
import { quote } from '../runtime/errors.js';
import { ClassicChart } from './classic-chart.js';
import type { Condition } from './condition.js';
import type { StateMachineOptions } from './options.js';
import { checkState, duplicateState } from './rules.js';
import type { State } from './state.js';
import { StateMachineEngine } from './state-machine-engine.js';
import { HOLDER, StateNode } from './state-node.js';
import { Transition } from './transition.js';

/** States joined by guarded transitions: the second tutorial's machine, on an XState chart. */
export class StateMachine<TKey extends number | string = number | string, TOwner = unknown> extends ClassicChart<
  TKey | null,
  TKey | null
> {
  /** @internal */
  declare readonly [ENGINE]: StateMachineEngine<TOwner>;

  constructor(options: StateMachineOptions = {}) {
    super(new StateMachineEngine(options));
  }

  /** Adds a state, and returns its node. */
  AddState(key: TKey, state: State<TOwner>): StateNode<TKey, TOwner> {
    const engine = this[ENGINE];
    checkState(() => engine.where(), key, state, 'OnUpdate');
    if (engine.nodes.has(key)) throw duplicateState(engine.where(), key);
    engine.checkMeta(key, state);
    const node = new StateNode(key, state);
    node[HOLDER] = engine;
    engine.nodes.set(key, node);
    engine.change();
    return node;
  }

  /** Adds a transition out of a state, after those that it has. One to the same state re-enters it. */
  AddTransition(from: TKey, to: TKey, condition: Condition): void {
    this[ENGINE].nodeOf(from).AddTransition(to, condition);
  }

  /** Adds a transition that is tried first, in every state. It is skipped in its target, unless it re-enters. */
  AddAnyTransition(to: TKey, condition: Condition, options: { reenter?: boolean } = {}): void {
    this[ENGINE].any.push(Object.assign(new Transition(to, condition), { reenter: !!options.reenter }));
    this[ENGINE].change();
  }

  /** Switches now: `OnExit` if a state is current, then `OnEnter`. From a hook, it waits for the hook's step to end. */
  SetState(key: TKey): void {
    const engine = this[ENGINE];
    engine.nodeOf(key);
    if (!engine.running) {
      engine.ignore(`SetState(${quote(key)})`);
      return;
    }
    engine.initial ??= key;
    engine.setState(key);
  }

  /** Takes the first transition that holds, if any, then runs the current state's `OnUpdate`. */
  Update(deltaTime = 0): void {
    this[ENGINE].run('Update', deltaTime);
  }

  /** `Update`, by the first tutorial's name. */
  override FSMRun(deltaTime = 0): void {
    this.Update(deltaTime);
  }

  /** Runs the current state's `OnFixedUpdate`. */
  FixedUpdate(deltaTime = 0): void {
    this[ENGINE].runFixed('FixedUpdate', deltaTime);
  }
}
