import type { AnyEventObject, StateValue, Subscription } from 'xstate';
import * as xstate from 'xstate';
import { attempt, calls, ENGINE } from '../runtime/engine/call.js';
import { MAX_NESTING, runFlat } from '../runtime/engine/chains.js';
import { FramechartError, quote } from '../runtime/errors.js';
import { ANY, CALLBACK, checkArgument, checkOptions, isGiven, type Rule } from '../runtime/options.js';
import type { Saved } from '../runtime/saves/saved.js';
import { ClassicChart } from './classic-chart.js';
import { Condition } from './condition.js';
import type { StateMachineOptions } from './options.js';
import { checkId, MACHINE_RULES, notStarted } from './rules.js';
import type { State } from './state.js';
import type { StateId } from './state-base.js';
import { addState } from './state-machine/add-state.js';
import {
  ConfiguredTransition,
  eventOf,
  TRANSITION_RULES,
  TRIGGER,
  type TransitionOptions,
} from './state-machine/configured-transition.js';
import { StateMachineEngine } from './state-machine/engine.js';
import { keyOf, requestFor } from './state-machine/events.js';
import { LEVEL, type Level, STATE_RULES, type StateOptions } from './state-machine/level.js';
import type { StateNode } from './state-node.js';
import { Transition } from './transition.js';

/** A `ParallelStates`, as far as a machine's types need to know it. */
interface Regions {
  AddState(key: StateId, state: never): unknown;
  StateCanExit(): void;
}

const ANY_RULES = { ...TRANSITION_RULES, reenter: TRANSITION_RULES.force };

/**
 * States joined by guarded transitions: the second tutorial's machine, with all that UnityHFSM adds to it. A machine can
 * be a state of another, and the whole tree is then one nested XState chart, which the outermost machine runs.
 */
export class StateMachine<TKey extends number | string = number | string, TOwner = unknown> extends ClassicChart<
  TKey | null,
  TKey | null
> {
  /** Its own until it is added to another machine, and then the whole tree's. @internal */
  declare readonly [ENGINE]: StateMachineEngine;
  /** @internal */
  declare readonly [LEVEL]: Level;

  constructor(options: StateMachineOptions = {}) {
    checkOptions('StateMachine', options, { ...MACHINE_RULES, animator: ANY });
    super(new StateMachineEngine(options));
    this[LEVEL] = this[ENGINE].root;
    this[LEVEL].facade = this;
  }

  /** The key of this machine's own current state. A child that is not active has none. */
  override get curState(): TKey | null {
    const level = this[LEVEL];
    return (level.parentState ? (level.active?.id ?? null) : this[ENGINE].id) as TKey | null;
  }

  override get timeInState(): number {
    if (!this[LEVEL].parentState) return super.timeInState;
    const { active } = this[LEVEL];
    return active ? this[ENGINE].timeIn(active.compiled.slot) : 0;
  }

  /** The state to ask for in this machine's next switch. It waits if the current state holds transitions back. */
  override get nextState(): TKey | null {
    return (this[LEVEL].parentState ? this[LEVEL].request : this[ENGINE].request) as TKey | null;
  }

  override set nextState(key: TKey | null) {
    if (this[LEVEL].parentState) this[LEVEL].request = key;
    else this[ENGINE].setRequest(key);
  }

  /** The active states from this machine inward, as XState writes them. */
  override get value(): StateValue {
    const inside = ({ parentState }: Level): StateValue => {
      if (!parentState) return this[ENGINE].view().snapshot.value;
      // The outermost machine goes on showing where it stopped, but a child that is not active is in no state.
      const outer = this[ENGINE].running && inside(parentState.level);
      return (typeof outer === 'object' && outer[parentState.key]) || {};
    };
    return this[LEVEL].parentState ? inside(this[LEVEL]) : super.value;
  }

  override matches(states: StateValue): boolean {
    return this[LEVEL].parentState ? xstate.matchesState(states, this.value) : super.matches(states);
  }

  /** Whether the current state is holding a transition back. */
  get HasPendingTransition(): boolean {
    return this[LEVEL].waiting !== undefined;
  }

  /** Where the waiting transition leads. It is null if there is none, or if that is an exit. */
  get PendingStateName(): TKey | null {
    const { byKey, waiting } = this[LEVEL];
    return (byKey.get(keyOf(waiting))?.id ?? null) as TKey | null;
  }

  /** Adds a state, a child machine or parallel states, and returns its node. */
  AddState<TInner extends StateId, TInnerOwner>(
    key: TKey,
    state: State<TOwner> | StateMachine<TInner, TInnerOwner> | Regions,
    options?: StateOptions<TOwner>,
  ): StateNode<TKey, TOwner> {
    checkOptions(() => this[LEVEL].where(), options ?? {}, STATE_RULES);
    return addState(this[LEVEL], key, state, options ?? {}) as StateNode<TKey, TOwner>;
  }

  /** Adds a transition out of a state, after those that it has. One to the same state re-enters it. */
  AddTransition(from: TKey, to: TKey, condition: Condition | null, options?: TransitionOptions): void {
    checkId(() => this[LEVEL].where(), to);
    addTransition(this[LEVEL], from, to, condition, options);
  }

  /** Adds a transition that is tried first, in every state. It is skipped in its target, unless it re-enters. */
  AddAnyTransition(
    to: TKey,
    condition: Condition | null,
    options: TransitionOptions & { reenter?: boolean } = {},
  ): void {
    checkId(() => this[LEVEL].where(), to);
    addTransition(this[LEVEL], ANY_STATE, to, condition, options, ANY_RULES);
  }

  /** Adds a transition from `a` to `b` while a condition holds, and one back while it does not. */
  AddTwoWayTransition(a: TKey, b: TKey, condition: Condition, options: TransitionOptions = {}): void {
    checkOptions(() => this[LEVEL].where(), options ?? {}, TRANSITION_RULES);
    for (const key of [a, b]) this[LEVEL].stateOf(key);
    const { label } = new Transition(b, condition).Condition;
    const { onTransition, afterTransition } = options;
    const opposite = new Condition(() => !condition.Evaluate(), `not ${label}`);
    this.AddTransition(a, b, condition, options);
    // On the way back the callbacks change places too, as in UnityHFSM.
    this.AddTransition(b, a, opposite, { ...options, onTransition: afterTransition, afterTransition: onTransition });
  }

  /** Adds a way out of a child machine. It is tried only while the parent has a transition waiting, and lets that go. */
  AddExitTransition(from: TKey, condition: Condition | null = null, options?: TransitionOptions): void {
    addTransition(this[LEVEL], from, null, condition, options);
  }

  /** Adds an exit transition that is tried in every state. */
  AddExitTransitionFromAny(condition: Condition | null = null, options?: TransitionOptions): void {
    addTransition(this[LEVEL], ANY_STATE, null, condition, options);
  }

  /** The state of this key, or null. For a child machine or parallel states, it is that object. */
  GetState(key: TKey): State<TOwner> | StateMachine | Regions | null {
    const state = this[LEVEL].find(key);
    return (state?.child?.facade ?? state?.hooks ?? null) as State<TOwner> | StateMachine | null;
  }

  /** Chooses the state that a child machine starts in, or that `Init` enters. What it remembers is forgotten. */
  SetStartState(key: TKey): void {
    checkId(() => this[LEVEL].where(), key);
    this[LEVEL].setStart(key);
  }

  /** Starts the outermost machine in its start state. */
  Init(): void {
    checkOutermost(this[LEVEL], 'Init');
    const { start } = this[LEVEL];
    if (start === null) {
      throw new FramechartError(
        'NOT_STARTED',
        `${this[LEVEL].where()} has no start state. Call SetStartState(key) first.`,
      );
    }
    this.SetState(start as TKey);
  }

  /** Switches now: `OnExit` if a state is current, then `OnEnter`. From a hook, it waits for the hook's step to end. */
  SetState(key: TKey): void {
    const engine = this[ENGINE];
    const level = this[LEVEL];
    const request = requestFor(level.path, level.stateOf(key).key);
    if (!engine.running) engine.ignore(`SetState(${quote(key)})`);
    else if (level.parentState) send(level, 'SetState', request);
    else {
      if (level.start === null) level.setStart(key);
      engine.send(request);
    }
  }

  /** Switches now, unless the current state holds transitions back: then it waits, as a transition would. */
  RequestStateChange(key: TKey, force = false): void {
    const level = this[LEVEL];
    send(level, 'RequestStateChange', requestFor(level.path, level.stateOf(key).key, { waits: !force }));
  }

  /** Does what an exit transition does: once the current state allows it, the parent's waiting transition goes. */
  RequestExit(force = false): void {
    send(this[LEVEL], 'RequestExit', requestFor(this[LEVEL].path, null, { waits: !force }));
  }

  /** Says that the current state may be left, now or at any time until it is. A waiting transition goes. */
  StateCanExit(): void {
    this[ENGINE].allowExit(this[LEVEL]);
  }

  /**
   * Tries the transitions that have this trigger: this machine's and, if none is taken, those of the machines inside.
   * From a hook, it waits until the switch is over.
   */
  Trigger(trigger: string | number): void {
    send(this[LEVEL], 'Trigger', triggerFor(this[LEVEL], trigger));
  }

  /** `Trigger`, for this machine's own transitions alone. */
  TriggerLocally(trigger: string | number): void {
    send(this[LEVEL], 'TriggerLocally', { ...triggerFor(this[LEVEL], trigger), isLocalTrigger: true });
  }

  /** Calls `OnAction(name, data)` of each active state that has one, outermost first. */
  OnAction(name: string | number, data?: unknown): void {
    const engine = this[ENGINE];
    const level = this[LEVEL];
    const run = (): void => {
      for (const { hooks, isActive } of level.activeStates()) if (isActive) attempt(() => hooks.OnAction?.(name, data));
    };
    if (!mayCall(level, 'OnAction')) return;
    if (engine.depth > 0) run();
    else if (calls.depth < MAX_NESTING) engine.during('OnAction', run);
    else runFlat(engine, () => engine.during('OnAction', run));
  }

  /** Calls `listener` with the key of each state that this machine enters, once the transition is done. */
  StateChanged(listener: (key: TKey) => void): Subscription {
    checkArgument(() => this[LEVEL].where(), 'the listener', listener, CALLBACK);
    const level = this[LEVEL];
    const own = (key: TKey): void => listener(key);
    // The chart calls listeners only in machines that have had one.
    if (!level.listeners) level.change();
    level.listeners ??= new Set();
    level.listeners.add(own);
    return { unsubscribe: () => void level.listeners?.delete(own) };
  }

  /** The active states from this machine inward, as `/fight/chase`. It is empty if the machine is not active. */
  GetActiveHierarchyPath(): string {
    return this[LEVEL].pathText();
  }

  /** At each level, outermost first: takes the first transition that holds, if any, then updates the current state. */
  Update(deltaTime = 0): void {
    checkOutermost(this[LEVEL], 'Update');
    this[ENGINE].run('Update', deltaTime);
  }

  /** `Update`, by the first tutorial's name. */
  override FSMRun(deltaTime = 0): void {
    this.Update(deltaTime);
  }

  /** Runs the `OnFixedUpdate` of the active states, outermost first. */
  FixedUpdate(deltaTime = 0): void {
    checkOutermost(this[LEVEL], 'FixedUpdate');
    this[ENGINE].runFixed('FixedUpdate', deltaTime);
  }

  override fixedRun(deltaTime = 0): void {
    checkOutermost(this[LEVEL], 'fixedRun');
    super.fixedRun(deltaTime);
  }

  override bufferRequest(key: TKey | null, seconds: number): void {
    checkOutermost(this[LEVEL], 'bufferRequest');
    super.bufferRequest(key, seconds);
  }

  override save(): Saved {
    checkOutermost(this[LEVEL], 'save');
    return super.save();
  }

  override restore(saved: Saved): void {
    checkOutermost(this[LEVEL], 'restore');
    super.restore(saved);
  }

  override stop(): void {
    checkOutermost(this[LEVEL], 'stop');
    super.stop();
  }
}

// What those methods share. These are not members, so that a subclass may use any name.

const ANY_STATE: unique symbol = /* @__PURE__ */ Symbol('any state');

/** Adds a transition to a state, which may be added later, or with null an exit. */
function addTransition(
  level: Level,
  from: StateId | typeof ANY_STATE,
  to: StateId | null,
  condition: Condition | null,
  options: TransitionOptions | undefined,
  rules: Readonly<Record<string, Rule>> = TRANSITION_RULES,
): void {
  checkOptions(() => level.where(), options ?? {}, rules);
  const hasOptions = Object.values(options ?? {}).some(isGiven);
  const node = from === ANY_STATE ? undefined : level.stateOf(from).node;
  if (node && to !== null && condition !== null && !hasOptions) {
    node.AddTransition(to, condition);
    return;
  }
  // A condition may be left out only where an option, such as a trigger, can take its place.
  const transition = new ConfiguredTransition(to, hasOptions ? (condition ?? null) : condition, options ?? {});
  if (node) node.Transitions.add(transition);
  else level.any.push(transition);
  level.change();
}

/** Refuses a method that is for the whole tree, if it is called on a child machine. */
function checkOutermost(level: Level, method: string): void {
  if (level.parentState === undefined) return;
  throw new FramechartError(
    'BAD_ARGUMENT',
    `${level.where()} is a state of another machine, so it has no ${method} of its own. Call the outermost machine's.`,
  );
}

/** Whether a machine is running. One that has no current state throws, unless a switch may be about to give it one. */
function mayCall(level: Level, method: string): boolean {
  const engine = (level.facade as StateMachine)[ENGINE];
  if (!engine.running) engine.ignore(method);
  else if (engine.depth === 0 && !level.active)
    throw level.parentState ? level.notActive(method) : notStarted(level.where());
  return engine.running;
}

function send(level: Level, method: string, event: AnyEventObject): void {
  if (mayCall(level, method)) level.engine?.send(event);
}

function triggerFor(level: Level, trigger: string | number): AnyEventObject {
  checkArgument(() => level.where(), 'the trigger', trigger, TRIGGER);
  return { type: eventOf(trigger), ...(level.path && { machinePath: level.path }) };
}
