import type { AnyEventObject, AnyStateNode, StateValue } from 'xstate';
import { invoking } from '../../runtime/chart/effects.js';
import type { Place } from '../../runtime/chart/place.js';
import { ActionArgs, attempt, type Call } from '../../runtime/engine/call.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import { escortOf } from '../../runtime/link/escort.js';
import type { Saved } from '../../runtime/saves/save.js';
import { FIRST_SLOT, newTimes, SAME_INSTANT } from '../../runtime/time/clock.js';
import { TAKE_REQUEST } from '../classic-engine.js';
import type { Condition } from '../condition.js';
import { type ClassicSave, NamedEngine, ROOMY, STATE_SLOT } from '../named-engine.js';
import { notStarted } from '../rules.js';
import { outgrow } from '../shared-layouts.js';
import type { StateId } from '../state-base.js';
import { LIST } from '../state-node.js';
import type { AnyState, Level, Member } from './level.js';
import { type NestedLayout, nestedLayoutFor, type TreeHooks } from './nested-layout.js';
import { type Numbered, TreeOutline } from './outline.js';
import { isSeconds, type Way } from './route.js';
import { adaptTreeSave, historyOf, saveTree } from './tree-save.js';

const RESTART = { type: 'framechart.restart' };

/**
 * The engine on the chart of a tree of levels. It keeps the chart up to date with the tree, and the chart's entry and
 * exit actions keep the tree up to date with the chart. It is never constructed: see `grow`.
 */
export abstract class TreeEngine extends NamedEngine implements TreeHooks {
  declare root: Level;
  declare layout: NestedLayout | undefined;
  /** The chart's states and transitions, by number. */
  declare protected members: readonly Member[];
  declare protected ways: readonly Numbered[];
  /** By number, the condition of each transition that waits for nothing else. A frame reads far less memory so. */
  declare private conditions: readonly (Condition | undefined)[];
  declare private isOutdated: boolean;
  /** A new chart has ended the coroutines of the active states. */
  declare private owesCoroutines: boolean;
  /** How many numbers it has in its array of times. */
  declare private room: number;

  /** Takes over from the flat engine that this object has been. */
  takeOver(root: Level): void {
    this.root = root;
    this.layout = undefined;
    this.members = this.ways = this.conditions = [];
    this.isOutdated = this.stale = true;
    this.owesCoroutines = false;
    this.room = escortOf(this)?.link ? ROOMY : STATE_SLOT + 2;
  }

  change(): void {
    this.isOutdated = this.stale = true;
  }

  override view(): Place {
    // A hook sees the chart that its step began on.
    if (this.isOutdated && (this.depth === 0 || !this.layout)) this.adopt();
    return this.place;
  }

  value(): StateValue {
    return this.view().snapshot.value;
  }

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

  /** Brings the chart up to date, between two steps. */
  protected catchUp(call: Call): void {
    if (this.isOutdated) this.adopt();
    this.stale = !this.root.current;
    if (!this.owesCoroutines) return;
    this.owesCoroutines = false;
    const effects = this.place.active.flatMap((node) => node.invoke.map((invoke) => invoking(node, invoke)));
    this.runEffects(call, this.place, effects, new ActionArgs(this, this.context, RESTART));
    this.updateActor(RESTART);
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

  /** Moves to the chart of the tree as it is now, with no hook run. */
  private adopt(): void {
    const link = escortOf(this)?.link;
    const { members, ways, root, coroutine } = new TreeOutline(this.root, !!link);
    const old = this.layout;
    const layout = nestedLayoutFor(root, coroutine);
    const active = this.root.line();
    const entered = active.map(({ part }) => this.at + (part?.slot ?? STATE_SLOT));
    const times = entered.map((at) => this.times.slice(at, at + 2));
    for (const [number, member] of members.entries()) member.part = layout.parts[number];
    this.makeRoom(layout.steps.chart.timesLength);
    for (const [index, { part }] of active.entries()) this.times.set(times[index], this.at + part.slot);
    this.layout = layout;
    this.members = members;
    this.ways = ways;
    this.conditions = ways.map(({ way }) => (way.isExit || way.after !== undefined ? undefined : way.Condition));
    this.place = this.placeNow();
    this.isOutdated = false;
    if (old === layout) return;
    if (old) outgrow(old);
    link?.resume(link.save());
    this.owesCoroutines = this.running && active.some(({ part }) => part.node.invoke.length > 0);
    this.dropActor();
    this.extras?.watcher?.reset();
  }

  private makeRoom(length: number): void {
    if (length <= this.room) return;
    const clock = this.times.slice(this.at, this.at + STATE_SLOT);
    this.room = Math.max(length, ROOMY);
    [this.times, this.at] = newTimes(this.room);
    this.times.set(clock, this.at);
  }

  /** The chart's place for what the tree has active, and remembers. */
  private placeNow(): Place {
    const { steps } = this.layout as NestedLayout;
    if (!this.root.current) return steps.placeIn(steps.chart.machine.root);
    const history = this.members.flatMap((member): [string, AnyStateNode[]][] => {
      const node = historyOf(member);
      const last = member.child?.current;
      return node && last ? [[node.id, [last.part.node]]] : [];
    });
    const nodes = this.root.line().map(({ part }) => part.node);
    return steps.placeWith([steps.chart.machine.root, ...nodes], history, false);
  }
}
