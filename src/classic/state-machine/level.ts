// What the user has built: machines and parallel states, each a level of one tree. The chart is written from this.
import { stateKey } from '../../runtime/chart/state-key.js';
import { attempt } from '../../runtime/engine/call.js';
import { FramechartError, quote, unknownState } from '../../runtime/errors.js';
import { CALLBACK, FLAG, orNone, type Rule } from '../../runtime/options.js';
import type { CoroutineRun } from '../../runtime/time/coroutine.js';
import type { AnimatedState } from '../animated-state.js';
import type { ClassicEngine } from '../classic-engine.js';
import type { MachineName } from '../machine-name.js';
import { machineAt } from '../rules.js';
import type { State } from '../state.js';
import type { StateId } from '../state-base.js';
import { HOLDER, type StateNode } from '../state-node.js';
import type { CompiledState } from './compiled-state.js';
import type { UserTransition } from './configured-transition.js';
import type { ChartContext, Request } from './events.js';

/** The key of the level behind a `StateMachine` or a `ParallelStates`. */
export const LEVEL: unique symbol = /* @__PURE__ */ Symbol('level');

/** The key under which a `CoState` has its coroutine. */
export const COROUTINE: unique symbol = /* @__PURE__ */ Symbol('coroutine');

/** Options of a `StateMachine`'s state. */
export interface StateOptions<TOwner = unknown> {
  /** Holds transitions back until this is true. It is asked when one begins to wait, and after each `OnUpdate`. */
  canExit?: () => boolean;
  /** Holds transitions back until `StateCanExit` is called or, for a child machine, an exit transition is taken. */
  needsExitTime?: boolean;
  /** Its own transitions are tried as soon as it is entered. */
  ghost?: boolean;
  /** A child machine resumes in the state that was last current. */
  remember?: boolean;
  /** For a child machine or parallel states: a state whose hooks run around theirs. */
  hooks?: State<TOwner>;
}

/** The checks of `StateOptions`. */
export const STATE_RULES: Readonly<Record<keyof StateOptions, Rule>> = /* @__PURE__ */ orNone({
  canExit: CALLBACK,
  needsExitTime: FLAG,
  ghost: FLAG,
  remember: FLAG,
  hooks: [(value) => typeof (value as State).OnUpdate === 'function', 'an instance of a State'],
});

/** A user's state, with the members that only some have. */
export interface Hooks extends State, AnimatedState {
  OnAction?(name: unknown, data: unknown): void;
  readonly [COROUTINE]?: { readonly isRestartable: boolean; prepare(state: TreeState): CoroutineRun };
}

/** A state in its level. */
export class TreeState {
  /** It has been entered, and not left. */
  isActive = false;
  /** A switch is under way that will enter it. Only noted on the way to parallel states. */
  isEntering = false;
  /** What it is in the chart. */
  compiled = undefined as unknown as CompiledState;
  /** The user's state or, for a child, its `hooks`. */
  readonly hooks: Hooks;
  readonly child: Level | undefined;
  readonly level: Level;
  readonly node: StateNode<StateId>;
  /** The run of its coroutine since it was entered, if it is a `CoState`. */
  coroutine: CoroutineRun | undefined;
  readonly id: StateId;
  /** What diagrams call it, and its key in the chart. */
  readonly label: string;
  readonly key: string;
  /** Among the states of its level. */
  readonly position: number;
  readonly hasHooks: boolean;
  readonly canExit: (() => boolean) | undefined;
  /** Transitions out of it wait until it lets them go. */
  readonly hasExitTime: boolean;
  readonly ghost: boolean;
  readonly remember: boolean;

  constructor(level: Level, node: StateNode<StateId>, child: Level | undefined, options: StateOptions) {
    this.hooks = node.State;
    this.child = child;
    this.level = level;
    this.node = node;
    this.coroutine = undefined;
    this.id = node.Key;
    this.label = level.naming.labelOf(node.Key);
    this.key = stateKey(this.label, level.byKey);
    this.position = level.states.length;
    this.hasHooks = !child || !!options.hooks;
    this.canExit = options.canExit || undefined;
    this.hasExitTime = !!(options.canExit || options.needsExitTime);
    this.ghost = !!options.ghost;
    this.remember = !!options.remember;
  }

  /** The keys that lead to it, joined by dots. */
  get path(): string {
    return this.level.path ? `${this.level.path}.${this.key}` : this.key;
  }

  beginEntry(): void {
    this.isEntering = true;
    for (const state of this.child?.firstStates() ?? []) state.beginEntry();
  }

  startCoroutine(): void {
    this.coroutine = this.hooks[COROUTINE]?.prepare(this);
    this.coroutine?.resume(0);
  }

  stopCoroutine(): void {
    const { coroutine } = this;
    this.coroutine = undefined;
    if (coroutine) attempt(() => coroutine.stop());
  }
}

/** The states of one machine, or the regions of parallel states. */
export class Level {
  /** The state that was entered last, whether or not it has been left since. */
  current: TreeState | undefined = undefined;
  /** Its `nextState`. The root's passes through the engine first. */
  request: StateId | null = null;
  /** The state that it is, in its parent, and that state's path. */
  parentState: TreeState | undefined = undefined;
  path = '';
  /** The engine of the whole tree. Parallel states have none until they are added to a machine. */
  engine: ClassicEngine | undefined = undefined;
  /** The `StateMachine` or the `ParallelStates` that it is behind. */
  facade = undefined as unknown as object;
  /** In the order added. */
  readonly states: TreeState[] = [];
  /** Its transitions from any state. */
  readonly any: UserTransition[] = [];
  start: StateId | null = null;
  /** How many times it has entered a state. */
  entries = 0;
  /** The delays that were computed on entry. */
  delays: Map<UserTransition, number> | undefined = undefined;
  listeners: Set<(key: never) => void> | undefined = undefined;
  readonly byId = new Map<unknown, TreeState>();
  readonly byKey = new Map<string | undefined, TreeState>();

  constructor(
    readonly isParallel: boolean,
    readonly naming: MachineName,
  ) {}

  /** Its current state, unless it has none or has been left. */
  get active(): TreeState | undefined {
    return this.current?.isActive ? this.current : undefined;
  }

  /** Its own states that are active while it is. */
  get inner(): readonly TreeState[] {
    return this.isParallel ? this.states : this.current ? [this.current] : [];
  }

  /** The request that the current state is holding back. */
  get waiting(): Request | undefined {
    return this.active && (this.engine?.context as ChartContext | undefined)?.waiting?.[this.path];
  }

  /** Itself or, for parallel states, the nearest machine around them. */
  get nearestMachine(): Level {
    return this.isParallel && this.parentState ? this.parentState.level.nearestMachine : this;
  }

  /** Its name in errors: its own, or the way to it from the root. */
  get name(): string {
    return this.parentState ? `${this.parentState.level.name}/${this.parentState.label}` : this.naming.title;
  }

  /** How an error message names it and its state. */
  where(): string {
    return machineAt(this.name, (this.parentState?.isActive === false ? undefined : this.current?.id) ?? null);
  }

  /** Says that its states or transitions have changed. */
  change(): void {
    this.engine?.change();
  }

  /** Chooses the state that it starts in. What it remembers is forgotten. */
  setStart(id: StateId): void {
    this.start = id;
    if (this.parentState && !this.parentState.isActive) this.current = undefined;
    this.change();
  }

  find(id: unknown): TreeState | undefined {
    return this.byId.get(id);
  }

  /** A state. An id that it lacks throws. */
  stateOf(id: unknown): TreeState {
    const state = this.byId.get(id);
    if (!state) throw unknownState(this.where(), id, this.byId.keys());
    return state;
  }

  /** The level at a path from this one. */
  at(path: string): Level | undefined {
    return path ? path.split('.').reduce<Level | undefined>((level, key) => level?.byKey.get(key)?.child, this) : this;
  }

  /** Itself, and every level below it. */
  levels(): Level[] {
    return [this, ...this.states.flatMap(({ child }) => child?.levels() ?? [])];
  }

  /** The states that are active while it is, at every depth and outermost first. */
  activeStates(): TreeState[] {
    return this.inner.flatMap((state) => [state, ...(state.child?.activeStates() ?? [])]);
  }

  /** Adds a state that has been checked. */
  add(node: StateNode<StateId>, child: Level | undefined, options: StateOptions): void {
    const state = new TreeState(this, node, child, options);
    this.byKey.set(state.key, state);
    this.byId.set(state.id, state);
    this.states.push(state);
    node[HOLDER] = this;
    if (child) child.parentState = state;
    for (const level of child?.levels() ?? []) {
      level.engine = this.engine;
      level.path = (level.parentState as TreeState).path;
    }
    this.change();
  }

  /** Throws if it could not be entered, for want of a start state here or further in. */
  checkStart(): void {
    for (const { child } of this.firstStates()) child?.checkStart();
  }

  /** Its own states that are entered with it. */
  firstStates(): readonly TreeState[] {
    const isResumed = this.isParallel || (this.parentState?.remember && this.current);
    if (!isResumed && this.start === null) {
      throw new FramechartError(
        'NOT_STARTED',
        `Machine ${quote(this.name)} has no start state, so it cannot be entered. Call its SetStartState(key) first.`,
      );
    }
    return isResumed ? this.inner : [this.stateOf(this.start)];
  }

  /** The error for a call on a child machine that is not active. */
  notActive(method: string): FramechartError {
    return new FramechartError(
      'NOT_STARTED',
      `${this.where()} is not active, so ${method} has no state to start from. ` +
        'Enter it from its parent, and choose its first state with SetStartState.',
    );
  }

  /** Its active states, as UnityHFSM writes them: `/fight/chase`, or `/move/(legs/run & arms)`. */
  pathText(): string {
    const texts = this.inner
      .filter(({ isActive }) => isActive)
      .map(({ label, child }) => label + (child?.pathText() ?? ''));
    return texts.length > 1 ? `/(${texts.join(' & ')})` : texts.map((text) => `/${text}`).join('');
  }
}
