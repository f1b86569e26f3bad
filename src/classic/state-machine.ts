import type { StateValue, Subscription } from 'xstate';
import * as xstate from 'xstate';
import { attempt, calls, ENGINE } from '../runtime/engine/call.js';
import { MAX_NESTING, runFlat } from '../runtime/engine/chains.js';
import { FramechartError, quote } from '../runtime/errors.js';
import type { Saved } from '../runtime/saves/save.js';
import { checkMeta } from './animated-state.js';
import { ClassicChart } from './classic-chart.js';
import { Condition } from './condition.js';
import { labelOf } from './named-engine.js';
import { addState, isNestable } from './nested/add-state.js';
import { grow } from './nested/grow.js';
import { LEVEL, type Level, STATE_RULES, type StateOptions } from './nested/level.js';
import {
  addRoute,
  mayCall,
  nodeOf,
  OWN_LEVEL,
  rootLevel,
  routeTo,
  sendWithin,
  triggerEvent,
  whereIs,
} from './nested/machine-calls.js';
import { CAN_EXIT, REQUEST_EXIT } from './nested/nested-engine.js';
import { CALLBACK, checkArgument, checkOptions, FLAG, knownOptions } from './nested/option-checks.js';
import { COROUTINE } from './nested/outline.js';
import { Route, TRANSITION_RULES, type TransitionOptions } from './nested/route.js';
import type { StateMachineOptions } from './options.js';
import { checkId, checkState, duplicateState, placeOf } from './rules.js';
import type { State } from './state.js';
import type { StateId } from './state-base.js';
import { StateMachineEngine } from './state-machine-engine.js';
import { HOLDER, StateNode } from './state-node.js';
import { Transition } from './transition.js';

/** A `ParallelStates`, as far as a machine's types need to know it. */
interface Regions {
  AddState(key: StateId, state: never): unknown;
  StateCanExit(): void;
}

const ANY_RULES = { ...TRANSITION_RULES, reenter: FLAG };

/**
 * States joined by guarded transitions: the second tutorial's machine, with all that UnityHFSM adds to it. A machine can
 * be a state of another, and the whole tree is then one nested XState chart, which the outermost machine runs.
 */
export class StateMachine<TKey extends number | string = number | string, TOwner = unknown> extends ClassicChart<
  TKey | null,
  TKey | null
> {
  /** Its own until it is added to another machine, and then the whole tree's. @internal */
  declare readonly [ENGINE]: StateMachineEngine<TOwner>;
  /** A flat machine has none. @internal */
  [OWN_LEVEL]: Level | undefined = undefined;

  constructor(options: StateMachineOptions = {}) {
    super(new StateMachineEngine(options));
  }

  /** @internal */
  [LEVEL](): Level {
    this[OWN_LEVEL] ??= grow(this, this[ENGINE]);
    return this[OWN_LEVEL];
  }

  /** The key of this machine's own current state. A child that is not active has none. */
  override get curState(): TKey | null {
    const level = this[OWN_LEVEL];
    return (level?.holder ? (level.active?.id ?? null) : this[ENGINE].id) as TKey | null;
  }

  override get timeInState(): number {
    if (!this[OWN_LEVEL]?.holder) return super.timeInState;
    const { active } = this[OWN_LEVEL];
    return active ? this[ENGINE].timeIn(active.part.slot) : 0;
  }

  /** The state to ask for in this machine's next switch. It waits if the current state holds transitions back. */
  override get nextState(): TKey | null {
    return (this[OWN_LEVEL]?.holder ? this[OWN_LEVEL].request : this[ENGINE].request) as TKey | null;
  }

  override set nextState(key: TKey | null) {
    if (this[OWN_LEVEL]?.holder) this[OWN_LEVEL].request = key;
    else this[ENGINE].setRequest(key);
  }

  /** The active states from this machine inward, as XState writes them. */
  override get value(): StateValue {
    const inside = (level: Level | undefined): StateValue => {
      if (!level?.holder) return this[ENGINE].value();
      // The outermost machine goes on showing where it stopped, but a child that is not active is in no state.
      const outer = this[ENGINE].running && inside(level.holder.level);
      return (typeof outer === 'object' && outer[level.holder.key]) || {};
    };
    return this[OWN_LEVEL]?.holder ? inside(this[OWN_LEVEL]) : this[ENGINE].value();
  }

  override matches(states: StateValue): boolean {
    return this[OWN_LEVEL]?.holder ? xstate.matchesState(states, this.value) : this[ENGINE].matches(states);
  }

  /** Whether the current state is holding a transition back. */
  get HasPendingTransition(): boolean {
    return this[OWN_LEVEL]?.waiting !== undefined;
  }

  /** Where the waiting transition leads. It is null if there is none, or if that is an exit. */
  get PendingStateName(): TKey | null {
    return (this[OWN_LEVEL]?.waiting?.To ?? null) as TKey | null;
  }

  /** Adds a state, a child machine or parallel states, and returns its node. */
  AddState<TInner extends StateId, TInnerOwner>(
    key: TKey,
    state: State<TOwner> | StateMachine<TInner, TInnerOwner> | Regions,
    options?: StateOptions<TOwner>,
  ): StateNode<TKey, TOwner> {
    const engine = this[ENGINE];
    const where = (): string => whereIs(this);
    if (
      checkOptions(where, options, STATE_RULES) ||
      this[OWN_LEVEL] ||
      isNestable(state) ||
      COROUTINE in Object(state)
    ) {
      return addState(this[LEVEL](), key, state, options ?? {}) as StateNode<TKey, TOwner>;
    }
    checkState(where, key, state, 'OnUpdate');
    if (engine.nodes.has(key)) throw duplicateState(engine.where(), key);
    checkMeta(engine, state, () => placeOf(engine.rare.title, key));
    const node = new StateNode(key, state as State<TOwner>);
    node[HOLDER] = engine;
    engine.nodes.set(key, node);
    engine.change();
    return node;
  }

  /** Adds a transition out of a state, after those that it has. One to the same state re-enters it. */
  AddTransition(from: TKey, to: TKey, condition: Condition | null, options?: TransitionOptions): void {
    const isPlain = !checkOptions(() => whereIs(this), options, TRANSITION_RULES) && condition !== null;
    if (isPlain) nodeOf(this, from).AddTransition(to, condition);
    else addRoute(this, from, routeTo(this, to, condition ?? null, options));
  }

  /** Adds a transition that is tried first, in every state. It is skipped in its target, unless it re-enters. */
  AddAnyTransition(
    to: TKey,
    condition: Condition | null,
    options: TransitionOptions & { reenter?: boolean } = {},
  ): void {
    const { reenter } = options;
    const { reenter: _, ...rest } = knownOptions(() => whereIs(this), options, ANY_RULES);
    if (checkOptions(() => whereIs(this), rest, ANY_RULES) || condition === null) {
      addRoute(this, null, routeTo(this, to, condition ?? null, options));
      return;
    }
    const holder = this[OWN_LEVEL] ?? this[ENGINE];
    holder.any.push(Object.assign(new Transition(to, condition), { reenter: !!reenter }));
    holder.change();
  }

  /** Adds a transition from `a` to `b` while a condition holds, and one back while it does not. */
  AddTwoWayTransition(a: TKey, b: TKey, condition: Condition, options: TransitionOptions = {}): void {
    checkOptions(() => whereIs(this), options, TRANSITION_RULES);
    for (const key of [a, b]) nodeOf(this, key);
    const { label } = new Transition(b, condition).Condition;
    const { onTransition, afterTransition } = options;
    const opposite = new Condition(() => !condition.Evaluate(), `not ${label}`);
    this.AddTransition(a, b, condition, options);
    // On the way back the callbacks change places too, as in UnityHFSM.
    this.AddTransition(b, a, opposite, { ...options, onTransition: afterTransition, afterTransition: onTransition });
  }

  /** Adds a way out of a child machine. It is tried only while the parent has a transition waiting, and lets that go. */
  AddExitTransition(from: TKey, condition: Condition | null = null, options?: TransitionOptions): void {
    checkOptions(() => whereIs(this), options, TRANSITION_RULES);
    checkId(() => whereIs(this), from);
    addRoute(this, from, new Route(null, condition, options ?? {}));
  }

  /** Adds an exit transition that is tried in every state. */
  AddExitTransitionFromAny(condition: Condition | null = null, options?: TransitionOptions): void {
    checkOptions(() => whereIs(this), options, TRANSITION_RULES);
    addRoute(this, null, new Route(null, condition, options ?? {}));
  }

  /** The state of this key, or null. For a child machine or parallel states, it is that object. */
  GetState(key: TKey): State<TOwner> | StateMachine | Regions | null {
    const member = this[OWN_LEVEL]?.find(key);
    const state = this[OWN_LEVEL] ? (member?.child?.facade ?? member?.state) : this[ENGINE].nodes.get(key)?.State;
    return (state ?? null) as State<TOwner> | StateMachine | null;
  }

  /** Chooses the state that a child machine starts in, or that `Init` enters. What it remembers is forgotten. */
  SetStartState(key: TKey): void {
    checkId(() => whereIs(this), key);
    const level = this[OWN_LEVEL];
    if (!level) this[ENGINE].initial = key;
    else level.start = key;
    if (level?.holder && !level.holder.isActive) level.current = undefined;
    (level ?? this[ENGINE]).change();
  }

  /** Starts the outermost machine in its start state. */
  Init(): void {
    const start = rootLevel(this, 'Init')?.start ?? this[ENGINE].initial;
    if (start !== null) this.SetState(start as TKey);
    else
      throw new FramechartError('NOT_STARTED', `${whereIs(this)} has no start state. Call SetStartState(key) first.`);
  }

  /** Switches now: `OnExit` if a state is current, then `OnEnter`. From a hook, it waits for the hook's step to end. */
  SetState(key: TKey): void {
    const engine = this[ENGINE];
    const level = this[OWN_LEVEL];
    nodeOf(this, key);
    if (!engine.running) engine.ignore(`SetState(${quote(key)})`);
    else if (!level) {
      engine.initial ??= key;
      engine.setState(key);
    } else if (level.holder) sendWithin(this, 'SetState', `next.${level.memberOf(key).key}`);
    else {
      level.start ??= key;
      engine.send({ type: `next.${level.memberOf(key).key}` });
    }
  }

  /** Switches now, unless the current state holds transitions back: then it waits, as a transition would. */
  RequestStateChange(key: TKey, force = false): void {
    sendWithin(this, 'RequestStateChange', `next.${this[LEVEL]().memberOf(key).key}`, { waits: !force });
  }

  /** Does what an exit transition does: once the current state allows it, the parent's waiting transition goes. */
  RequestExit(force = false): void {
    sendWithin(this, 'RequestExit', REQUEST_EXIT, { force });
  }

  /** Says that the current state may be left, now or at any time until it is. A waiting transition goes. */
  StateCanExit(): void {
    const level = this[OWN_LEVEL];
    if (!level?.active) return;
    level.isFree = true;
    this[ENGINE].post({ type: CAN_EXIT, within: level.path });
  }

  /**
   * Tries the transitions that have this trigger: this machine's and, if none is taken, those of the machines inside.
   * From a hook, it waits until the switch is over.
   */
  Trigger(trigger: string | number): void {
    sendWithin(this, 'Trigger', triggerEvent(this, trigger));
  }

  /** `Trigger`, for this machine's own transitions alone. */
  TriggerLocally(trigger: string | number): void {
    sendWithin(this, 'TriggerLocally', triggerEvent(this, trigger), { isLocal: true });
  }

  /** Calls `OnAction(name, data)` of each active state that has one, outermost first. */
  OnAction(name: string | number, data?: unknown): void {
    const engine = this[ENGINE];
    const level = this[LEVEL]();
    const run = (): void => {
      for (const { state, isActive } of level.line()) if (isActive) attempt(() => state.OnAction?.(name, data));
    };
    if (!mayCall(this, 'OnAction')) return;
    if (engine.depth > 0) run();
    else if (calls.depth < MAX_NESTING) engine.during('OnAction', run);
    else runFlat(engine, () => engine.during('OnAction', run));
  }

  /** Calls `listener` with the key of each state that this machine enters, once the transition is done. */
  StateChanged(listener: (key: TKey) => void): Subscription {
    checkArgument(() => `${whereIs(this)}: the listener`, listener, CALLBACK);
    const level = this[LEVEL]();
    const own = (key: TKey): void => listener(key);
    level.listeners ??= new Set();
    level.listeners.add(own);
    return { unsubscribe: () => void level.listeners?.delete(own) };
  }

  /** The active states from this machine inward, as `/fight/chase`. It is empty if the machine is not active. */
  GetActiveHierarchyPath(): string {
    const { id, inside, rare } = this[ENGINE];
    return this[OWN_LEVEL]?.pathText() ?? (inside ? `/${labelOf(id as StateId, rare.names)}` : '');
  }

  /** At each level, outermost first: takes the first transition that holds, if any, then updates the current state. */
  Update(deltaTime = 0): void {
    if (this[OWN_LEVEL] !== undefined) rootLevel(this, 'Update');
    this[ENGINE].run('Update', deltaTime);
  }

  /** `Update`, by the first tutorial's name. */
  override FSMRun(deltaTime = 0): void {
    this.Update(deltaTime);
  }

  /** Runs the `OnFixedUpdate` of the active states, outermost first. */
  FixedUpdate(deltaTime = 0): void {
    rootLevel(this, 'FixedUpdate');
    this[ENGINE].runFixed('FixedUpdate', deltaTime);
  }

  override fixedRun(deltaTime = 0): void {
    rootLevel(this, 'fixedRun');
    super.fixedRun(deltaTime);
  }

  override bufferRequest(key: TKey | null, seconds: number): void {
    rootLevel(this, 'bufferRequest');
    super.bufferRequest(key, seconds);
  }

  override save(): Saved {
    rootLevel(this, 'save');
    return super.save();
  }

  override restore(saved: Saved): void {
    rootLevel(this, 'restore');
    super.restore(saved);
  }

  override stop(): void {
    rootLevel(this, 'stop');
    super.stop();
  }
}
