// What the user has built: machines and parallel states, each a level of one tree. The chart is made from this.
import { stateKey } from '../../runtime/chart/state-key.js';
import { ENGINE } from '../../runtime/engine/call.js';
import { FramechartError, quote, unknownState } from '../../runtime/errors.js';
import { CALLBACK, FLAG, orNone, type Rule } from '../../runtime/options.js';
import { type AnimatedState, checkMeta } from '../animated-state.js';
import { type ClassicEngine, labelOf } from '../classic-engine.js';
import type { StateMachineOptions } from '../options.js';
import { machineAt } from '../rules.js';
import type { State } from '../state.js';
import type { StateId } from '../state-base.js';
import { HOLDER, LIST, type StateNode } from '../state-node.js';
import type { ChartContext, Pending } from './chart-context.js';
import type { UserTransition } from './configured-transition.js';
import type { CompiledState } from './tree-chart.js';

/** The key of the level behind a `StateMachine` or a `ParallelStates`. */
export const LEVEL: unique symbol = /* @__PURE__ */ Symbol('level');

/** The key under which a `StateMachine` knows that it is a state of another. */
export const IS_CHILD: unique symbol = /* @__PURE__ */ Symbol('is child');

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

/** A state, with the hooks that only some have. */
export type AnyState = State & AnimatedState & { OnAction?(name: unknown, data: unknown): void };

/** The error for a call on a child machine that is not active. */
export function notActive(level: Level, method: string): FramechartError {
  return new FramechartError(
    'NOT_STARTED',
    `${level.where()} is not active, so ${method} has no state to start from. ` +
      'Enter it from its parent, and choose its first state with SetStartState.',
  );
}

/** A state in its level. */
export class TreeState {
  /** It has been entered, and not left. */
  isActive = false;
  /** What it is in the last chart that had it. */
  compiled = undefined as unknown as CompiledState;
  readonly id: StateId;
  /** For a child, its `hooks`. */
  readonly state: AnyState;
  readonly canExit: (() => boolean) | undefined;
  /** Transitions out of it wait until it lets them go. */
  readonly holds: boolean;
  readonly ghost: boolean;
  readonly remember: boolean;
  /** It has hooks of its own. */
  readonly isHooked: boolean;

  constructor(
    readonly level: Level,
    readonly node: StateNode<StateId>,
    readonly label: string,
    readonly key: string,
    readonly child: Level | undefined,
    options: StateOptions,
  ) {
    this.id = node.Key;
    this.state = node.State;
    this.canExit = options.canExit || undefined;
    this.holds = !!(options.canExit || options.needsExitTime);
    this.ghost = !!options.ghost;
    this.remember = !!options.remember;
    this.isHooked = !child || !!options.hooks;
  }
}

/** The states of one machine, or the regions of parallel states. */
export class Level {
  /** In the order added. */
  readonly members: TreeState[] = [];
  /** The state that it is, in its parent. */
  holder: TreeState | undefined = undefined;
  /** The engine of the whole tree. Parallel states have none until they are added to a machine. */
  engine: ClassicEngine | undefined = undefined;
  start: StateId | null = null;
  /** The state that was entered last, whether or not it has been left since. */
  current: TreeState | undefined = undefined;
  /** How many times it has entered a state. */
  entries = 0;
  /** Its transitions from any state. */
  readonly any: UserTransition[] = [];
  /** The `StateMachine` or the `ParallelStates` that it is behind. */
  facade = undefined as unknown as object;
  /** Its `nextState`. The root's passes through the engine first. */
  request: StateId | null = null;
  /** The delays that were computed on entry. */
  delays: Map<UserTransition, number> | undefined = undefined;
  listeners: Set<(key: never) => void> | undefined = undefined;
  private readonly byId = new Map<unknown, TreeState>();
  /** By their keys in the chart. */
  readonly byKey = new Map<string, TreeState>();

  constructor(
    readonly isParallel: boolean,
    private readonly title: string,
    private readonly names: StateMachineOptions['names'],
  ) {}

  /** Its current state, unless it has none or has been left. */
  get active(): TreeState | undefined {
    return this.current?.isActive ? this.current : undefined;
  }

  /** The states that are active while it is. */
  get inner(): readonly TreeState[] {
    return this.isParallel ? this.members : this.current ? [this.current] : [];
  }

  /** The ids that lead to it from the root. */
  get path(): StateId[] {
    return this.holder ? [...this.holder.level.path, this.holder.id] : [];
  }

  /** What an event needs in order to be for this machine. */
  get address(): { within?: StateId[] } {
    return this.holder ? { within: this.path } : {};
  }

  /** Its path in the chart, under which the context has what concerns it. */
  get keyPath(): string {
    const outer = this.holder?.level.keyPath;
    return outer ? `${outer}.${this.holder?.key}` : (this.holder?.key ?? '');
  }

  /** The transition that the current state is holding back. */
  get pending(): Pending | undefined {
    return this.active && (this.engine?.context as ChartContext | undefined)?.pending?.[this.keyPath];
  }

  /** The machine that decides when this level's states may be left: itself, or the nearest around parallel states. */
  get timing(): Level {
    return this.isParallel && this.holder ? this.holder.level.timing : this;
  }

  /** Its name in errors: its own, or the way to it from the root. */
  get name(): string {
    return this.holder ? `${this.holder.level.name}/${this.holder.label}` : this.title;
  }

  /** How an error message names it and its state. */
  where(): string {
    return machineAt(this.name, (this.holder?.isActive === false ? undefined : this.current?.id) ?? null);
  }

  /** Says that its states or transitions have changed. */
  change(): void {
    this.engine?.change();
  }

  find(id: unknown): TreeState | undefined {
    return this.byId.get(id);
  }

  /** A state. An id that it lacks throws. */
  memberOf(id: unknown): TreeState {
    const member = this.byId.get(id);
    if (!member) throw unknownState(this.where(), id, this.byId.keys());
    return member;
  }

  /** The level that some ids lead to from this one. */
  at(path: readonly unknown[]): Level | undefined {
    return path.reduce<Level | undefined>((level, id) => level?.find(id)?.child, this);
  }

  /** Itself, and every level below it. */
  tree(): Level[] {
    return [this, ...this.members.flatMap(({ child }) => child?.tree() ?? [])];
  }

  /** The states that are active while it is, at every depth and outermost first. */
  line(): TreeState[] {
    return this.inner.flatMap((member) => [member, ...(member.child?.line() ?? [])]);
  }

  /** The transitions that can be taken in a state, in an order that a save can refer to. */
  transitionsFrom(member: TreeState): UserTransition[] {
    return [...member.node[LIST], ...this.any];
  }

  /** Adds a state, which may be a level. If that is refused, nothing has changed. */
  add(node: StateNode<StateId>, child: Level | undefined, options: StateOptions): void {
    const { engine } = this;
    const label = labelOf(node.Key, this.names);
    const levels = child?.tree() ?? [];
    checkMeta(engine, node.State, () => machineAt(this.name, node.Key));
    for (const { state, id } of levels.flatMap(({ members }) => members)) {
      checkMeta(engine, state, () => machineAt(`${this.name}/${label}`, id));
    }
    const member = new TreeState(this, node, label, stateKey(label, this.byKey), child, options);
    this.byKey.set(member.key, member);
    this.byId.set(member.id, member);
    this.members.push(member);
    node[HOLDER] = this;
    if (child) child.holder = member;
    if (child && !child.isParallel) Object.assign(child.facade, { [IS_CHILD]: true });
    for (const level of levels) {
      level.engine = engine;
      if (engine && !level.isParallel) Object.assign(level.facade, { [ENGINE]: engine });
    }
    this.change();
  }

  /** Refuses a level that cannot be one of its states. */
  checkChild(id: StateId, child: Level): void {
    const refuse = (problem: string): never => {
      throw new FramechartError('BAD_ARGUMENT', `${this.where()}: the state ${quote(id)} ${problem}.`);
    };
    for (let level: Level | undefined = this; level; level = level.holder?.level) {
      if (level === child)
        refuse('is this machine itself, or one around it, so it would hold itself. Make a new machine');
    }
    if (child.holder)
      refuse(`is already ${quote(child.name)}, and a machine can have only one parent. Make one for each`);
    if (child.engine?.extras?.frameHooks?.link)
      refuse('has an animator of its own. Give that to the outermost machine');
    if (child.current || child.engine?.running === false) {
      refuse('has been started by itself. Give a child its first state with SetStartState, and not with SetState');
    }
  }

  /** Throws if it could not be entered, for want of a start state here or further in. */
  checkStart(): void {
    if (!this.isParallel && !(this.holder?.remember && this.current) && this.start === null) {
      throw new FramechartError(
        'NOT_STARTED',
        `Machine ${quote(this.name)} has no start state, so it cannot be entered. Call its SetStartState(key) first.`,
      );
    }
    const isResumed = this.isParallel || (this.holder?.remember && this.current);
    for (const { child } of isResumed ? this.inner : [this.memberOf(this.start)]) child?.checkStart();
  }

  /** Its active states, as UnityHFSM writes them: `/fight/chase`, or `/move/(legs/run & arms)`. */
  pathText(): string {
    const texts = this.inner
      .filter(({ isActive }) => isActive)
      .map(({ label, child }) => label + (child?.pathText() ?? ''));
    return texts.length > 1 ? `/(${texts.join(' & ')})` : texts.map((text) => `/${text}`).join('');
  }
}
