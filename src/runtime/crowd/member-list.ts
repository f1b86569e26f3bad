import type { MachineContext } from 'xstate';
import type { Selection } from '../chart/chart.js';
import type { Configuration } from '../chart/configuration.js';
import { type Call, type CallTarget, calls } from '../engine/call.js';
import { Engine } from '../engine/engine.js';
import { select, selectInterrupt } from '../engine/select.js';
import { reentrantCall } from '../errors.js';
import { FIRST_SLOT, NEXT_DEADLINE } from '../time/clock.js';
import { coarsePart } from '../time/seconds.js';
import type { Timer } from '../time/timers.js';
import { Deadlines } from './deadlines.js';
import type { Handover, LoopState, SharedLoop } from './generated-loop.js';

/** The engine of one of a crowd. While its frames are quiet nothing visits it, so it reads the time off the crowd. */
export class MemberEngine extends Engine {
  /** Its seat, or -1; and its place in the order added, which is negative while it is out of the crowd. */
  index = -1;
  rank = 0;
  /** What users hold. */
  facade: object | undefined = undefined;

  constructor(
    readonly list: MemberList,
    configuration: Configuration,
  ) {
    super(configuration, configuration.chart.timesLength, list.switchFirst);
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
    if (this.depth > 0 || this.running === false || this.index < 0) return;
    const { list } = this;
    const { times, at } = this.clock;
    const offset = list.clockOf(this.index);
    times[at] = list.clock[offset];
    times[at + 1] = list.clock[offset + 1];
  }

  /** One warning does for a whole crowd, in which thousands may have died. */
  override ignore(what: string): void {
    super.ignore(what, this.list);
  }

  override open(method: string): Call {
    if (this.ownCall()) throw reentrantCall(this.where(), method);
    this.syncClock();
    return super.open(method);
  }

  override close(call: Call): void {
    this.writeBack();
    super.close(call);
  }

  /** A member that was removed comes back with its save, which is how a game rolls back across a death. */
  override reset(configuration: Configuration, running: boolean, timers: Timer | undefined): void {
    super.reset(configuration, running, timers);
    if (this.rank < 0 && (running || configuration.isDone)) this.list.add(this);
  }

  /** Goes on with a frame from a guard of `interrupt` or of `frame` that has passed in the crowd's loop. */
  afterGuard(call: Call, type: 'interrupt' | 'frame', passed: number): void {
    const { configuration } = this;
    const watcher = this.extras?.watcher;
    const selection =
      type === 'frame'
        ? select(call, configuration, configuration.frame, call.args, watcher, passed)
        : selectInterrupt(call, configuration, watcher, passed);
    this.take(call, selection as Selection, type);
    this.afterSwitch(call, 0);
  }

  /** Ends a call or a frame: tells the roster all that its next quiet frame needs. */
  writeBack(): void {
    const { list, index, extras, running } = this;
    const { times, at } = this.clock;
    if (index < 0) return;
    const offset = list.clockOf(index);
    const coarse = list.clock[offset] - times[at];
    const fine = list.clock[offset + 1] - times[at + 1];
    if ((coarse !== 0 || fine !== 0) && running) this.shift(coarse, fine);
    const deadline = times[at + NEXT_DEADLINE];
    const isQuiet =
      running === true &&
      this.isRequested === false &&
      !(extras?.watcher || extras?.error || extras?.frameHooks?.isBusy);
    list.cases[index] = isQuiet && list.clock[0] + list.clock[1] < deadline ? list.loop.caseOf(this.configuration) : 0;
    list.contexts[index] = this.context;
    list.deadlines.set(index, deadline);
    if (this.rank < 0 && !running) list.freeIndex(this);
  }

  /** Moves all its times by as much as its clock is off the crowd's: after a restore, or a frame of its own. */
  private shift(coarse: number, fine: number): void {
    for (let slot = 0; slot < this.configuration.chart.timesLength; slot += slot ? 2 : FIRST_SLOT) {
      this.clock.times[this.clock.at + slot] += coarse;
      this.clock.times[this.clock.at + slot + 1] += fine;
    }
    for (let timer = this.clock.timers; timer; timer = timer.next) {
      timer.coarse += coarse;
      timer.fine += fine;
    }
    this.clock.setTimers(this.clock.timers);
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
  readonly deadlines = new Deadlines();
  /** The crowd's time after the running frame, and then before it. See seconds.ts. */
  readonly clock = new Float64Array(4);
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

  /** The offset in `clock` of a seat's time. */
  clockOf(index: number): number {
    return index > this.timed && index < this.count ? 2 : 0;
  }

  /** Counts a new or returning member in, and seats it last. */
  add(member: MemberEngine): void {
    member.rank = -member.rank;
    this.size++;
    if (member.index >= 0) return;
    if (member.rank < this.added) this.isInOrder = false;
    member.index = this.members.push(member) - 1;
    this.cases.push(0);
    this.contexts.push(undefined);
    this.deadlines.set(member.index, Infinity);
  }

  /** Counts a member out, and returns whether it was in. It keeps its seat until it has stopped. */
  remove(member: MemberEngine | undefined): member is MemberEngine {
    if (member?.list !== this || member.rank < 0) return false;
    member.rank = -member.rank;
    this.size--;
    return true;
  }

  freeIndex(member: MemberEngine): void {
    member.markDirty();
    if (member.index >= 0) this.members[member.index] = this.contexts[member.index] = undefined;
    member.index = -1;
  }

  /** The members, in the order added. */
  inOrder(): MemberEngine[] {
    const members = this.members.filter((member) => member && member.rank > 0) as MemberEngine[];
    return this.isInOrder ? members : members.sort((a, b) => a.rank - b.rank);
  }

  /** Closes the gaps once they are worth it, and before a frame gives those who came back their old places. */
  compact(isBeforeFrame: boolean): void {
    const { members, cases, contexts, deadlines } = this;
    if (this.size * 8 >= members.length * 7 && (this.isInOrder || !isBeforeFrame)) return;
    const kept = this.inOrder();
    for (const member of members) if (member) member.index = -1;
    members.length = cases.length = contexts.length = kept.length;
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
    const { clock } = this;
    const part = coarsePart(call.event.deltaTime);
    clock.copyWithin(2, 0);
    clock[0] += part;
    clock[1] += call.event.deltaTime - part;
    this.frames++;
    this.timed = this.dirty = -1;
    this.count = this.members.length;
    this.deadlines.markDue(clock, this.cases);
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
      if (from === 'frame' || from === 'interrupt') member.afterGuard(call, from, passed);
      else if (from === 'start') member.frame(call, 0);
      else if (from === 'stay') member.afterStay(call, 0);
      else if (from === 'switch') member.afterSwitch(call, 0);
      else member.drain(call);
    } catch (error) {
      call.fail(error);
    }
    member.depth = 0;
    this.timed = this.cursor;
    member.writeBack();
  }
}
