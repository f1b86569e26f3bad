import type { AnyStateNode, StateValue } from 'xstate';
import * as xstate from 'xstate';
import { invoking } from '../../runtime/chart/effects.js';
import type { Place } from '../../runtime/chart/place.js';
import { ActionArgs, type Call } from '../../runtime/engine/call.js';
import { escortOf } from '../../runtime/link/escort.js';
import { newTimes } from '../../runtime/time/clock.js';
import type { Condition } from '../condition.js';
import { NamedEngine, ROOMY, STATE_SLOT } from '../named-engine.js';
import { outgrow } from '../shared-layouts.js';
import type { Level, Member } from './level.js';
import { type NestedLayout, nestedLayoutFor, type Part } from './nested-layout.js';
import { type Numbered, TreeOutline } from './outline.js';
import { historyOf } from './tree-save.js';

const RESTART = { type: 'framechart.restart' };

/** A machine that changes no more often than this, as while a game sets it up, always gets a whole chart. */
const FEW_CHANGES = 4;

/** The place in a layout where these states are active, with what the levels remember. */
function placeIn({ steps }: NestedLayout, parts: ReadonlyMap<Member, Part>, active: readonly Member[]): Place {
  const { root } = steps.chart.machine;
  if (active.length === 0) return steps.placeIn(root);
  const nodeOf = (member: Member): AnyStateNode => (parts.get(member) as Part).node;
  const history = [...parts].flatMap(([{ child }, part]): [string, AnyStateNode[]][] => {
    const node = historyOf(part);
    return node && child?.current ? [[node.id, [nodeOf(child.current)]]] : [];
  });
  return steps.placeWith([root, ...active.map(nodeOf)], history, false);
}

/** A part's value, with the states' own keys in place of their numbers. */
function withKeys(value: StateValue, members: readonly Member[]): StateValue {
  if (typeof value === 'string') return members[+value].key;
  return Object.fromEntries(
    Object.entries(value).map(([number, inner]) => [members[+number].key, withKeys(inner as StateValue, members)]),
  );
}

function partsOf(members: readonly Member[], { parts }: NestedLayout): Map<Member, Part> {
  return new Map(members.map((member, number) => [member, parts[number]]));
}

/**
 * The engine on the chart of a tree of levels, which it keeps up to date with the tree. It is never constructed: see `grow`.
 *
 * A new chart takes as long as the tree is large. So while the tree keeps changing and nobody is looking, it runs on the
 * part of the chart around the active states, as a flat machine does.
 */
export abstract class FittedEngine extends NamedEngine {
  declare root: Level;
  declare layout: NestedLayout | undefined;
  /** The chart's states and transitions, by number. */
  declare protected members: readonly Member[];
  declare protected ways: readonly Numbered[];
  /** By number, the condition of each transition that waits for nothing else. A frame reads far less memory so. */
  declare protected conditions: readonly (Condition | undefined)[];
  declare protected isWhole: boolean;
  /** The whole chart that a hook was shown, while the step was on a part. */
  declare protected shown: { layout: NestedLayout; ways: readonly Numbered[] } | undefined;
  declare private isOutdated: boolean;
  /** About how many states and transitions the tree has, and how many whole charts it has had. */
  declare private weight: number;
  declare private charts: number;
  /** A new chart has ended the coroutines of the active states. */
  declare protected owesCoroutines: boolean;
  /** How many numbers it has in its array of times. */
  declare private room: number;

  /** Takes over from the flat engine that this object has been. */
  takeOver(root: Level): void {
    this.root = root;
    this.layout = this.shown = undefined;
    this.members = this.ways = this.conditions = [];
    this.isOutdated = this.stale = this.isWhole = true;
    this.weight = this.charts = 0;
    this.owesCoroutines = false;
    this.room = escortOf(this)?.link ? ROOMY : STATE_SLOT + 2;
  }

  change(): void {
    this.isOutdated = this.stale = true;
    this.rare.parts = 0;
    this.weight++;
  }

  override view(): Place {
    // A hook sees the chart that its step began on.
    const isFree = this.depth === 0 || !this.layout || (!this.isWhole && this.ownCall()?.notifying);
    if (isFree && (this.isOutdated || !this.isWhole)) this.adopt(this.outline(), true);
    return this.isWhole ? this.place : this.showWhole();
  }

  value(): StateValue {
    // A part's value has to be translated, so reading it counts towards a whole chart too.
    const isDue = this.isOutdated || (!this.isWhole && ++this.rare.parts > this.weight);
    if (isDue && (this.depth === 0 || !this.layout)) this.fit(undefined);
    const { value } = this.place.snapshot;
    return this.isWhole ? value : withKeys(value, this.members);
  }

  matches(states: StateValue): boolean {
    const value = this.value();
    return this.isWhole ? this.place.matches(states) : xstate.matchesState(states, value);
  }

  /** Brings the chart up to date between two steps, and makes sure that it has `target`. */
  protected catchUp(call: Call, target?: Member): void {
    if (this.isOutdated || (target && !this.isWhole)) this.fit(target);
    this.stale = !this.root.current;
    if (!this.owesCoroutines) return;
    this.owesCoroutines = false;
    const effects = this.place.active.flatMap((node) => node.invoke.map((invoke) => invoking(node, invoke)));
    this.runEffects(call, this.place, effects, new ActionArgs(this, this.context, RESTART));
    this.updateActor(RESTART);
  }

  /** The chart's place for what the tree has active, and remembers. */
  protected placeNow(): Place {
    const layout = this.layout as NestedLayout;
    return placeIn(layout, partsOf(this.members, layout), this.root.line());
  }

  private outline(targets?: readonly Member[]): TreeOutline {
    return new TreeOutline(this.root, !!escortOf(this)?.link, targets);
  }

  private fit(target: Member | undefined): void {
    const needsWhole = this.shown || this.extras?.subscribers?.size || this.needsWholeChart();
    const targets: Member[] = [];
    for (let member = target; member; member = member.level.holder) targets.push(member);
    const part =
      needsWhole || this.charts < FEW_CHANGES || ++this.rare.parts > this.weight ? undefined : this.outline(targets);
    // A coroutine would start again with each new part.
    if (part && !part.coroutine) this.adopt(part, false);
    else this.adopt(this.outline(), true);
  }

  /** The running step's place in the whole chart, which is adopted once the step is over. */
  private showWhole(): Place {
    const { members, ways, root, coroutine } = this.outline();
    const layout = nestedLayoutFor(root, coroutine);
    this.shown = { layout, ways };
    this.isOutdated = this.stale = true;
    const active = this.place.active.slice(1).map(({ key }) => this.members[+key]);
    return placeIn(layout, partsOf(members, layout), active);
  }

  /** Moves to the chart of an outline, with no hook run. */
  private adopt({ members, ways, root, coroutine }: TreeOutline, isWhole: boolean): void {
    const link = escortOf(this)?.link;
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
    this.isWhole = isWhole;
    this.shown = undefined;
    if (isWhole) [this.weight, this.charts] = [layout.weight, this.charts + 1];
    if (old === layout) return;
    if (old) outgrow(old);
    link?.resume(link.save());
    // An actor that a hook asked for, in a step on a part, has this chart already.
    if (this.extras?.live?.actor.logic.root !== layout.steps.chart.machine.root) {
      this.owesCoroutines = this.running && active.some(({ part }) => part.node.invoke.length > 0);
      this.dropActor();
    }
    this.extras?.watcher?.reset();
  }

  private makeRoom(length: number): void {
    if (length <= this.room) return;
    const clock = this.times.slice(this.at, this.at + STATE_SLOT);
    this.room = Math.max(length, ROOMY);
    [this.times, this.at] = newTimes(this.room);
    this.times.set(clock, this.at);
  }
}
