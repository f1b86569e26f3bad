import type { AnyEventObject } from 'xstate';
import { attempt, type Call } from '../../runtime/engine/call.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import { frameHooksOf } from '../../runtime/link/frame-hooks.js';
import { FIRST_SLOT } from '../../runtime/time/clock.js';
import { SAME_INSTANT } from '../../runtime/time/seconds.js';
import { type ClassicEngine, TAKE_REQUEST } from '../classic-engine.js';
import type { Condition } from '../condition.js';
import { LIST } from '../state-node.js';
import type { ChartContext, Task } from './chart-context.js';
import type { UserCode } from './chart-writer.js';
import { isSeconds, type UserTransition } from './configured-transition.js';
import type { AnyState, Level, TreeState } from './level.js';
import type { TreeChart } from './tree-chart.js';
import type { Numbered } from './tree-outline.js';

/** One tree's states and conditions, as its chart's guards and actions call them. It decides nothing. */
export class UserHooks implements UserCode {
  /** How many states have been entered. */
  entries = 0;
  /** By number, the condition of each transition that waits for nothing else and leads to a plain state. */
  readonly conditions: readonly (Condition | undefined)[];

  constructor(
    private readonly engine: ClassicEngine,
    private readonly root: Level,
    readonly layout: TreeChart,
    readonly members: readonly TreeState[],
    readonly userTransitions: readonly Numbered[],
  ) {
    this.conditions = userTransitions.map(({ userTransition: { Condition, after, To }, level }) =>
      after === undefined && !level.find(To)?.child ? Condition : undefined,
    );
  }

  stateAt(state: number): AnyState {
    return this.members[state].state;
  }

  transitionAt(at: number): UserTransition {
    return this.userTransitions[at].userTransition;
  }

  /** A machine, by the number of the state that it is. */
  levelAt(state: number): Level {
    return this.members[state]?.child ?? this.root;
  }

  isActive(state: number): boolean {
    return this.members[state].isActive;
  }

  /** Whether a transition's time has come and its condition holds. It throws if its target cannot be entered. */
  isReady(at: number, event: AnyEventObject, isJustEntered: boolean): boolean {
    const { userTransition, level, from } = this.userTransitions[at];
    if (userTransition.trigger !== undefined) {
      const source = (from ?? level.holder)?.compiled.node ?? this.layout.steps.chart.machine.root;
      if (frameHooksOf(this.engine)?.link?.isHeardBy(source, event) === false) return false;
    }
    if (!this.holds(level, userTransition, from, isJustEntered)) return false;
    level.find(userTransition.To)?.child?.checkStart();
    return true;
  }

  /** Whether a pending transition is to be dropped, since it rechecks and no longer holds. */
  hasLapsed(state: number, userTransition: UserTransition | undefined): boolean {
    if (!userTransition?.recheck) return false;
    const level = this.levelAt(state);
    const call = this.engine.ownCall();
    if (call) call.slot = (level.current as TreeState).compiled.slot;
    if (userTransition.isExit && !level.holder?.level.timing.pending) return true;
    return !attempt(() =>
      this.holds(level, userTransition, level.any.includes(userTransition) ? undefined : level.current, false),
    );
  }

  canEnter(state: number): boolean {
    this.members[state].child?.checkStart();
    return true;
  }

  canExit(state: number): boolean {
    const { canExit } = this.members[state];
    return !!canExit?.();
  }

  runEnter(state: number, context: ChartContext): void {
    const member = this.members[state];
    const { level, child } = member;
    const isFirst = level === this.root && !level.current;
    member.isActive = true;
    this.entries++;
    level.entries++;
    if (!level.isParallel) level.current = member;
    if (level === this.root) this.engine.id = member.id;
    // The hook may ask whether a transition is pending.
    this.engine.context = context;
    try {
      member.state.OnEnter();
    } finally {
      if (isFirst) this.computeDelays(level, level.any);
      this.computeDelays(level, member.node[LIST]);
      if (child) this.computeDelays(child, child.any);
    }
  }

  runExit(state: number): void {
    const member = this.members[state];
    const { child } = member;
    member.isActive = false;
    if (child) {
      child.delays = undefined;
      child.request = null;
    }
    member.state.OnExit();
  }

  /** Calls a state's `OnClip`. A `nextState` that it writes, in its machine or one around, is taken after this step. */
  runClip(state: number, { tell: _, ...event }: AnyEventObject): void {
    const { engine } = this;
    const levels = this.root.tree().filter((level) => level.holder && level.active);
    const before = levels.map(({ request }) => request);
    const { isRequested } = engine;
    engine.isRequested = false;
    for (const level of levels) level.request = null;
    attempt(() => this.stateAt(state).OnClip?.(event.type.slice('clip.'.length), event));
    if (engine.isRequested) engine.post({ type: TAKE_REQUEST });
    else engine.isRequested = isRequested;
    for (const [index, level] of levels.entries()) {
      if (level.request === null) level.request = before[index];
      else engine.post({ type: TAKE_REQUEST, within: level.path });
    }
  }

  runCallback({ kind, path, userTransition }: Task): void {
    if (kind === 'after') {
      userTransition?.afterTransition?.call(undefined);
      return;
    }
    const keys = path.split('.');
    const key = keys.pop() as string;
    const level = keys.reduce((outer, each) => outer.byKey.get(each)?.child as Level, this.root);
    for (const listener of [...(level.listeners ?? [])]) attempt(() => listener(level.byKey.get(key)?.id as never));
  }

  /** A transition's target was missing when the chart was made. Its own condition may have added it since. */
  runMissing(at: number): void {
    const { userTransition, level } = this.userTransitions[at];
    const event = {
      type: `next.${level.memberOf(userTransition.To).key}`,
      within: level.path,
      waits: !userTransition.force,
    };
    const call = this.engine.ownCall() as Call;
    call.queue ??= [];
    call.queue.splice(call.handled, 0, [event, call.chain]);
  }

  private holds(
    level: Level,
    userTransition: UserTransition,
    from: TreeState | undefined,
    isJustEntered: boolean,
  ): boolean {
    const { after } = userTransition;
    if (after !== undefined) {
      const source = from ?? level.holder;
      const time = isJustEntered ? 0 : this.engine.timeIn(source ? source.compiled.slot : FIRST_SLOT);
      const seconds =
        typeof after === 'number' ? after : (level.delays?.get(userTransition) ?? this.delayOf(level, userTransition));
      if (time < seconds - SAME_INSTANT) return false;
    }
    return userTransition.Condition.Evaluate();
  }

  /** Asks for the delays that are computed on entry. */
  private computeDelays(level: Level, userTransitions: readonly UserTransition[]): void {
    for (let index = 0; index < userTransitions.length; index++) {
      const userTransition = userTransitions[index];
      if (!userTransition.isTimedOnEntry) continue;
      level.delays?.delete(userTransition);
      this.delayOf(level, userTransition);
    }
  }

  private delayOf(level: Level, userTransition: UserTransition): number {
    const seconds = (userTransition.after as () => unknown)();
    if (!isSeconds(seconds)) {
      throw new FramechartError('BAD_ARGUMENT', `${level.where()}: "after" gave ${quote(seconds)}. Return seconds.`);
    }
    if (userTransition.isTimedOnEntry) {
      level.delays ??= new Map();
      // A save cannot hold Infinity.
      level.delays.set(userTransition, Math.min(seconds, 1e15));
    }
    return seconds;
  }
}
