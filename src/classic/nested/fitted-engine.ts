import type { AnyStateNode, StateValue } from 'xstate';
import { invoking } from '../../runtime/chart/effects.js';
import type { Place } from '../../runtime/chart/place.js';
import { ActionArgs, type Call } from '../../runtime/engine/call.js';
import { escortOf } from '../../runtime/link/escort.js';
import { newTimes } from '../../runtime/time/clock.js';
import type { Condition } from '../condition.js';
import { NamedEngine, ROOMY, STATE_SLOT } from '../named-engine.js';
import { outgrow } from '../shared-layouts.js';
import type { Level, Member } from './level.js';
import { type NestedLayout, nestedLayoutFor } from './nested-layout.js';
import { type Numbered, TreeOutline } from './outline.js';
import { historyOf } from './tree-save.js';

const RESTART = { type: 'framechart.restart' };

/** The engine on the chart of a tree of levels, which it keeps up to date with the tree. It is never constructed: see `grow`. */
export abstract class FittedEngine extends NamedEngine {
  declare root: Level;
  declare layout: NestedLayout | undefined;
  /** The chart's states and transitions, by number. */
  declare protected members: readonly Member[];
  declare protected ways: readonly Numbered[];
  /** By number, the condition of each transition that waits for nothing else. A frame reads far less memory so. */
  declare protected conditions: readonly (Condition | undefined)[];
  declare private isOutdated: boolean;
  /** A new chart has ended the coroutines of the active states. */
  declare protected owesCoroutines: boolean;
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
  protected placeNow(): Place {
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
