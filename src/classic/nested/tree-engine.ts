import type { AnyEventObject, AnyStateNode } from 'xstate';
import { attempt, type Call } from '../../runtime/engine/call.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import type { Saved } from '../../runtime/saves/save.js';
import { FIRST_SLOT, SAME_INSTANT } from '../../runtime/time/clock.js';
import { TAKE_REQUEST } from '../classic-engine.js';
import type { ClassicSave } from '../named-engine.js';
import { notStarted } from '../rules.js';
import type { StateId } from '../state-base.js';
import { LIST } from '../state-node.js';
import { FittedEngine } from './fitted-engine.js';
import type { AnyState, Level, Member } from './level.js';
import type { NestedLayout, TreeHooks } from './nested-layout.js';
import { isSeconds, type Way } from './route.js';
import { adaptTreeSave, saveTree } from './tree-save.js';

/** What the actions and guards of a tree's chart call. Its entry and exit actions keep the tree up to date with it. */
export abstract class TreeEngine extends FittedEngine implements TreeHooks {
  /** `0` is a key like any other. */
  override isNoRequest(request: unknown): boolean {
    return request === null;
  }

  override eventFor(id: unknown): string | undefined {
    const member = this.root.find(id);
    return member && `next.${member.key}`;
  }

  override requestable(): Iterable<unknown> {
    return this.root.members.map(({ id }) => id);
  }

  /** Writes a level's `nextState`. */
  requestIn(level: Level, id: StateId | null): void {
    if (level === this.root) this.setRequest(id);
    else level.request = id;
  }

  /** Asks for one of the chart's states or, if its machine is not active, for the nearest around it. */
  requestNode(node: AnyStateNode): void {
    let member = this.members.find(({ part }) => part.node === node);
    while (member?.level.holder && !member.level.active) member = member.level.holder;
    if (member) this.requestIn(member.level, member.id);
  }

  stateAt(state: number): AnyState {
    return this.members[state].state;
  }

  isActive(state: number): boolean {
    return this.members[state].isActive;
  }

  runEnter(state: number): void {
    const member = this.members[state];
    const { level, child } = member;
    member.isActive = true;
    if (level.isParallel === false) level.current = member;
    if (level === this.root) this.id = member.id;
    const isFirst = level.holder === undefined && level.delays === undefined;
    level.isFree = false;
    try {
      member.state.OnEnter();
    } finally {
      if (isFirst) this.time(level, level.any);
      this.time(level, member.node[LIST]);
      if (child !== undefined) this.time(child, child.any);
    }
  }

  runExit(state: number): void {
    const member = this.members[state];
    const { level, child } = member;
    member.isActive = false;
    level.waiting = undefined;
    if (child !== undefined) {
      child.delays = undefined;
      child.request = null;
    }
    member.state.OnExit();
  }

  /** Calls a state's `OnClip`. A `nextState` that it writes, in its machine or one around, is taken after this step. */
  runClip(state: number, event: AnyEventObject): void {
    const member = this.members[state];
    const levels = this.root.tree().filter((level) => level.holder && level.active);
    const before = levels.map(({ request }) => request);
    const { isRequested } = this;
    this.isRequested = false;
    for (const level of levels) level.request = null;
    attempt(() => member.state.OnClip?.(event.type.slice('clip.'.length), event));
    if (this.isRequested) this.post({ type: TAKE_REQUEST });
    else this.isRequested = isRequested;
    for (const [index, level] of levels.entries()) {
      if (level.request === null) level.request = before[index];
      else this.post({ type: TAKE_REQUEST, within: level.path });
    }
  }

  evaluate(at: number): boolean {
    const condition = this.conditions[at];
    if (condition !== undefined) return condition.Evaluate();
    const { way, level, from } = this.ways[at];
    return this.holds(level, way, from);
  }

  evaluateIn(layout: NestedLayout | undefined, at: number): boolean {
    if (!this.shown || this.shown.layout !== layout) return false;
    const { way, level, from } = this.shown.ways[at];
    return this.holds(level, way, from);
  }

  saveExtra(): ClassicSave {
    this.view();
    return saveTree(this.root);
  }

  adaptSave(saved: Saved, refuse: (problem: string) => never): () => void {
    const restoreTree = adaptTreeSave(this.root, saved, refuse);
    return () => {
      restoreTree();
      this.id = this.root.current?.id ?? null;
      this.owesCoroutines = false;
      this.stale = true;
      if (this.id === null) this.place = this.placeNow();
    };
  }

  /** Whether a transition's time has come and its condition holds. `from` is its state, unless it is from any. */
  protected holds(level: Level, way: Way, from: Member | undefined): boolean {
    if (way.isExit === true && level.holder?.level.timing.waiting === undefined) return false;
    const { after } = way;
    if (after !== undefined) {
      const source = from ?? level.holder;
      const slot = source === undefined ? FIRST_SLOT : source.part.slot;
      const seconds = typeof after === 'number' ? after : (level.delays?.get(way) ?? this.delayOf(level, way));
      if (this.timeIn(slot) < seconds - SAME_INSTANT) return false;
    }
    return way.Condition.Evaluate();
  }

  protected override refresh(call: Call): void {
    if (!this.root.current) throw notStarted(this.where());
    this.catchUp(call);
  }

  /** Computes the delays that are computed on entry. */
  private time(level: Level, ways: readonly Way[]): void {
    for (let index = 0; index < ways.length; index++) {
      if (ways[index].isTimedOnEntry !== true) continue;
      level.delays?.delete(ways[index]);
      this.delayOf(level, ways[index]);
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
