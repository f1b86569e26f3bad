import type { AnyEventObject } from 'xstate';
import { attempt, type Call } from '../../runtime/engine/call.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import { escortOf } from '../../runtime/link/escort.js';
import { FIRST_SLOT } from '../../runtime/time/clock.js';
import { SAME_INSTANT } from '../../runtime/time/seconds.js';
import { type NamedEngine, TAKE_REQUEST } from '../named-engine.js';
import { LIST } from '../state-node.js';
import type { ChartContext, Task } from './chart-context.js';
import type { UserCode } from './chart-writer.js';
import type { AnyState, Level, Member } from './level.js';
import type { NestedLayout } from './nested-layout.js';
import { isSeconds, type Way } from './route.js';
import type { Numbered } from './tree-outline.js';

/** One tree's states and conditions, as its chart's guards and actions call them. It decides nothing. */
export class UserHooks implements UserCode {
  /** How many states have been entered. */
  entries = 0;

  constructor(
    private readonly engine: NamedEngine,
    private readonly root: Level,
    readonly layout: NestedLayout,
    readonly members: readonly Member[],
    readonly ways: readonly Numbered[],
  ) {}

  stateAt(state: number): AnyState {
    return this.members[state].state;
  }

  wayAt(at: number): Way {
    return this.ways[at].way;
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
    const { way, level, from } = this.ways[at];
    if (way.trigger !== undefined) {
      const source = (from ?? level.holder)?.part.node ?? this.layout.steps.chart.machine.root;
      if (escortOf(this.engine)?.link?.isHeardBy(source, event) === false) return false;
    }
    if (!this.holds(level, way, from, isJustEntered)) return false;
    level.find(way.To)?.child?.checkStart();
    return true;
  }

  /** Whether a pending transition is to be dropped, since it rechecks and no longer holds. */
  hasLapsed(state: number, way: Way | undefined): boolean {
    if (!way?.recheck) return false;
    const level = this.levelAt(state);
    const call = this.engine.ownCall();
    if (call) call.slot = (level.current as Member).part.slot;
    if (way.isExit && !level.holder?.level.timing.pending) return true;
    return !attempt(() => this.holds(level, way, level.any.includes(way) ? undefined : level.current, false));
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

  runCallback({ kind, path, way }: Task): void {
    if (kind === 'after') {
      way?.afterTransition?.call(undefined);
      return;
    }
    const keys = path.split('.');
    const key = keys.pop() as string;
    const level = keys.reduce((outer, each) => outer.byKey.get(each)?.child as Level, this.root);
    for (const listener of [...(level.listeners ?? [])]) attempt(() => listener(level.byKey.get(key)?.id as never));
  }

  /** A transition's target was missing when the chart was made. Its own condition may have added it since. */
  runMissing(at: number): void {
    const { way, level } = this.ways[at];
    const event = { type: `next.${level.memberOf(way.To).key}`, within: level.path, waits: !way.force };
    const call = this.engine.ownCall() as Call;
    call.queue ??= [];
    call.queue.splice(call.handled, 0, [event, call.chain]);
  }

  private holds(level: Level, way: Way, from: Member | undefined, isJustEntered: boolean): boolean {
    const { after } = way;
    if (after !== undefined) {
      const source = from ?? level.holder;
      const time = isJustEntered ? 0 : this.engine.timeIn(source ? source.part.slot : FIRST_SLOT);
      const seconds = typeof after === 'number' ? after : (level.delays?.get(way) ?? this.delayOf(level, way));
      if (time < seconds - SAME_INSTANT) return false;
    }
    return way.Condition.Evaluate();
  }

  /** Asks for the delays that are computed on entry. */
  private computeDelays(level: Level, ways: readonly Way[]): void {
    for (const way of ways) {
      if (!way.isTimedOnEntry) continue;
      level.delays?.delete(way);
      this.delayOf(level, way);
    }
  }

  private delayOf(level: Level, way: Way): number {
    const seconds = (way.after as () => unknown)();
    if (!isSeconds(seconds)) {
      throw new FramechartError('BAD_ARGUMENT', `${level.where()}: "after" gave ${quote(seconds)}. Return seconds.`);
    }
    if (way.isTimedOnEntry) {
      level.delays ??= new Map();
      // A save cannot hold Infinity.
      level.delays.set(way, Math.min(seconds, 1e15));
    }
    return seconds;
  }
}
