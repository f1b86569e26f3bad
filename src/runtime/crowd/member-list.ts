import type { MachineContext } from 'xstate';
import type { Selection } from '../chart/chart.js';
import type { Configuration } from '../chart/configuration.js';
import { type Call, type CallTarget, calls } from '../engine/call.js';
import { childLogic } from '../engine/child-engine.js';
import { Engine } from '../engine/engine.js';
import { select, selectInterrupt } from '../engine/select.js';
import type { AnimatorLink } from '../link/animator-link.js';
import { coarsePart } from '../time/seconds.js';
import { Deadlines } from './deadlines.js';
import type { Handover, LoopState, SharedLoop } from './generated-loop.js';

/** The engine of one of a crowd. While its frames are quiet nothing visits it, so it reads the time off the crowd. */
export class MemberEngine extends Engine {
  /** Its index in the crowd's arrays, or -1. */
  index = -1;
  /** Its position in the order added, which is negative while it is out of the crowd. */
  rank = 0;
  /** What users hold. */
  facade: object | undefined = undefined;
  /** How far its clock is ahead of the crowd's: after a restore, or a frame of its own. */
  coarseOffset = 0;
  fineOffset = 0;
  /** The crowd's time a little before its first timer is due. */
  deadline = Infinity;

  constructor(
    readonly list: MemberList,
    configuration: Configuration,
  ) {
    super(configuration, list.switchFirst, childLogic);
    this.rank = -++list.added;
  }

  override frameCount(): number {
    return this.list.frames;
  }

  override ownCall(): Call | undefined {
    return this.list.current() === this ? calls.stack[this.list.depth] : super.ownCall();
  }

  override markDirty(): void {
    const { list, index } = this;
    if (index >= 0) list.cases[index] = 0;
    if (index === list.cursor) list.dirty = index;
  }

  override syncClock(): void {
    if (this.depth > 0 || !this.running || this.index < 0) return;
    this.clock.followAt(this.list.times, this.list.timeOf(this.index), this);
  }

  /** One warning does for a whole crowd, in which thousands may have died. */
  override ignore(what: string): void {
    super.ignore(what, this.list);
  }

  override close(call: Call): void {
    this.writeBack();
    super.close(call);
  }

  /** A member that was removed comes back with its save, which is how a game rolls back across a death. */
  override reset(configuration: Configuration, running: boolean): void {
    super.reset(configuration, running);
    if (this.rank < 0 && (running || configuration.isDone)) this.list.add(this);
  }

  /** Goes on with its frame from where the crowd's loop has got to. `passed` is the index of a guard that has passed. */
  continueFrame(call: Call, from: Handover, passed: number): void {
    const { configuration } = this;
    if (from === 'interrupt' || from === 'frame') {
      const selection =
        from === 'frame'
          ? select(call, configuration, configuration.lists.frame, call.args, undefined, passed)
          : selectInterrupt(call, configuration, undefined, passed);
      this.take(call, selection as Selection, from);
      this.frame(call, 0, 'afterSwitch');
    } else if (from === 'end') {
      this.drain(call);
      this.extras?.link?.finishFrame(call);
    } else this.frame(call, 0, from);
  }

  /** Ends a call or a frame: writes all that its next quiet frame needs into the crowd's arrays. */
  writeBack(): void {
    const { list, index, clock, running } = this;
    if (index < 0) return;
    const at = list.timeOf(index);
    this.coarseOffset = clock.coarse - list.times[at];
    this.fineOffset = clock.fine - list.times[at + 1];
    this.deadline = clock.nextDeadline - this.coarseOffset - this.fineOffset;
    const isQuiet =
      running && !this.isRequestNew && !this.extras?.isBusy && list.times[0] + list.times[1] < this.deadline;
    list.cases[index] = isQuiet ? list.loop.caseOf(this.configuration) : 0;
    list.contexts[index] = this.context;
    list.links[index] = this.extras?.link;
    list.deadlines.set(index, this);
    if (this.rank < 0 && !running) list.freeIndex(this);
  }
}

/** A crowd's members in the order added. What a quiet frame reads of them is in parallel arrays. */
export class MemberList implements CallTarget, LoopState {
  depth = 0;
  cursor = -1;
  timed = -1;
  count = 0;
  dirty = -1;
  /** Undefined where a member has left, until the gaps are closed. */
  readonly members: (MemberEngine | undefined)[] = [];
  readonly cases: number[] = [];
  readonly contexts: (MachineContext | undefined)[] = [];
  readonly links: (AnimatorLink | undefined)[] = [];
  readonly deadlines = new Deadlines();
  /** The crowd's time after the running frame, and then before it. See seconds.ts. */
  readonly times = new Float64Array(4);
  size = 0;
  frames = 0;
  added = 0;
  hasWarned = false;
  private isInOrder = true;

  constructor(
    readonly loop: SharedLoop,
    readonly switchFirst: boolean,
    private readonly mayGenerate: boolean,
  ) {}

  current(): MemberEngine | undefined {
    return this.cursor < 0 ? undefined : this.members[this.cursor];
  }

  /** The offset in `times` of a member's time. In a frame, those whose turn is yet to come have the earlier one. */
  timeOf(index: number): number {
    return index > this.timed && index < this.count ? 2 : 0;
  }

  /** Adds a new or restored member at the end. */
  add(member: MemberEngine): void {
    member.rank = -member.rank;
    this.size++;
    if (member.index >= 0) return;
    if (member.rank < this.added) this.isInOrder = false;
    member.index = this.members.push(member) - 1;
    this.cases.push(0);
    this.contexts.push(undefined);
    this.links.push(undefined);
    this.deadlines.set(member.index, member);
  }

  /** Marks a member as removed, and returns whether it was in the crowd. It keeps its index until it has stopped. */
  remove(member: MemberEngine | undefined): member is MemberEngine {
    if (member?.list !== this || member.rank < 0) return false;
    member.rank = -member.rank;
    this.size--;
    return true;
  }

  freeIndex(member: MemberEngine): void {
    const { index } = member;
    member.markDirty();
    if (index >= 0) this.members[index] = this.contexts[index] = this.links[index] = undefined;
    member.index = -1;
  }

  /** The members, in the order added. */
  inOrder(): MemberEngine[] {
    const members = this.members.filter((member) => member && member.rank > 0) as MemberEngine[];
    return this.isInOrder ? members : members.sort((a, b) => a.rank - b.rank);
  }

  /** Closes the gaps once they are worth it, and before a frame moves restored members back to their old positions. */
  compact(isBeforeFrame: boolean): void {
    const { members, cases, contexts, links, deadlines } = this;
    if (this.size * 8 >= members.length * 7 && (this.isInOrder || !isBeforeFrame)) return;
    const kept = this.inOrder();
    for (const member of members) if (member) member.index = -1;
    members.length = cases.length = contexts.length = links.length = kept.length;
    deadlines.clear();
    for (const [index, member] of kept.entries()) {
      members[index] = member;
      member.index = index;
      member.syncClock();
      member.writeBack();
    }
    this.isInOrder = true;
  }

  /** Runs a frame of every member, in a call that is open. */
  frame(call: Call): void {
    const { times } = this;
    const part = coarsePart(call.event.deltaTime);
    times.copyWithin(2, 0);
    times[0] += part;
    times[1] += call.event.deltaTime - part;
    this.frames++;
    this.timed = this.dirty = -1;
    this.count = this.members.length;
    this.deadlines.markDue(times, this.cases);
    try {
      const loop = this.mayGenerate && this.loop.generated(this.switchFirst);
      if (loop) loop(this, call);
      else for (this.cursor = 0; this.cursor < this.count; this.cursor++) this.resume(call, 'start', 0);
    } catch (error) {
      call.fail(error);
    }
    this.cursor = -1;
    this.count = 0;
  }

  resume(call: Call, from: Handover, passed: number): void {
    const member = this.members[this.cursor];
    if (member === undefined) return;
    call.isInterrupt = false;
    member.syncClock();
    member.depth = this.depth;
    try {
      if (member.extras !== undefined) member.takeHeldError(call);
      member.continueFrame(call, from, passed);
    } catch (error) {
      call.fail(error);
    }
    member.depth = 0;
    this.timed = this.cursor;
    member.writeBack();
  }
}
