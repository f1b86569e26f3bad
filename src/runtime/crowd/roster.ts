import type { MachineContext } from 'xstate';
import type { Choice } from '../chart/chart.js';
import type { Place } from '../chart/place.js';
import { type Call, calls, type Subject } from '../engine/call.js';
import { Engine } from '../engine/engine.js';
import { select, selectInterrupt } from '../engine/select.js';
import { reentrantCall } from '../errors.js';
import { FIRST_SLOT, WAKE } from '../time/clock.js';
import { coarsePart } from '../time/seconds.js';
import type { Timer } from '../time/timers.js';
import type { Handover, Seating, SharedLoop } from './generated-loop.js';
import { Wakes } from './wakes.js';

/** The engine of one of a crowd. While its frames are quiet nothing visits it, so it reads the time off the crowd. */
export class MemberEngine extends Engine {
  /** Its seat, or -1; and its place in the order added, which is negative while it is out of the crowd. */
  seat = -1;
  rank = 0;
  /** What users hold. */
  face: object | undefined = undefined;

  constructor(
    readonly roster: Roster,
    place: Place,
  ) {
    super(place, place.chart.timesLength, roster.switchFirst);
    this.rank = -++roster.added;
  }

  override frameCount(): number {
    return this.roster.frames;
  }

  override ownCall(): Call | undefined {
    return this.roster.current() === this ? calls.stack[this.roster.depth] : super.ownCall();
  }

  override disturb(): void {
    const { roster, seat } = this;
    if (seat >= 0) roster.cases[seat] = 0;
    if (seat === roster.cursor) roster.disturbed = seat;
  }

  override syncClock(): void {
    if (this.depth > 0 || this.running === false || this.seat < 0) return;
    const { roster } = this;
    const { times, at } = this.clock;
    const offset = roster.clockOf(this.seat);
    times[at] = roster.clock[offset];
    times[at + 1] = roster.clock[offset + 1];
  }

  /** One warning does for a whole crowd, in which thousands may have died. */
  override ignore(what: string): void {
    super.ignore(what, this.roster);
  }

  override open(method: string): Call {
    if (this.ownCall()) throw reentrantCall(this.where(), method);
    this.syncClock();
    return super.open(method);
  }

  override close(call: Call): void {
    this.rest();
    super.close(call);
  }

  /** A member that was removed comes back with its save, which is how a game rolls back across a death. */
  override reset(place: Place, running: boolean, timers: Timer | undefined): void {
    super.reset(place, running, timers);
    if (this.rank < 0 && (running || place.isDone)) this.roster.admit(this);
  }

  /** Goes on with a frame from a guard of `interrupt` or of `frame` that has passed in the crowd's loop. */
  afterGuard(call: Call, type: 'interrupt' | 'frame', passed: number): void {
    const { place } = this;
    const watcher = this.extras?.watcher;
    const choice =
      type === 'frame'
        ? select(call, place, place.frame, call.args, watcher, passed)
        : selectInterrupt(call, place, watcher, passed);
    this.take(call, choice as Choice, type);
    this.afterSwitch(call, 0);
  }

  /** Ends a call or a frame: tells the roster all that its next quiet frame needs. */
  rest(): void {
    const { roster, seat, extras, running } = this;
    const { times, at } = this.clock;
    if (seat < 0) return;
    const offset = roster.clockOf(seat);
    const coarse = roster.clock[offset] - times[at];
    const fine = roster.clock[offset + 1] - times[at + 1];
    if ((coarse !== 0 || fine !== 0) && running) this.shift(coarse, fine);
    const wake = times[at + WAKE];
    const isQuiet =
      running === true &&
      this.isRequested === false &&
      !(extras?.watcher || extras?.error || extras?.frameHooks?.isBusy);
    roster.cases[seat] = isQuiet && roster.clock[0] + roster.clock[1] < wake ? roster.loop.caseOf(this.place) : 0;
    roster.contexts[seat] = this.context;
    roster.wakes.set(seat, wake);
    if (this.rank < 0 && !running) roster.vacate(this);
  }

  /** Moves all its times by as much as its clock is off the crowd's: after a restore, or a frame of its own. */
  private shift(coarse: number, fine: number): void {
    for (let slot = 0; slot < this.place.chart.timesLength; slot += slot ? 2 : FIRST_SLOT) {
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
export class Roster implements Subject, Seating {
  depth = 0;
  cursor = -1;
  timed = -1;
  count = 0;
  disturbed = -1;
  /** Undefined where a member has left, until the gaps are closed. */
  readonly members: (MemberEngine | undefined)[] = [];
  readonly cases: number[] = [];
  readonly contexts: (MachineContext | undefined)[] = [];
  readonly wakes = new Wakes();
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
  clockOf(seat: number): number {
    return seat > this.timed && seat < this.count ? 2 : 0;
  }

  /** Counts a new or returning member in, and seats it last. */
  admit(member: MemberEngine): void {
    member.rank = -member.rank;
    this.size++;
    if (member.seat >= 0) return;
    if (member.rank < this.added) this.isInOrder = false;
    member.seat = this.members.push(member) - 1;
    this.cases.push(0);
    this.contexts.push(undefined);
    this.wakes.set(member.seat, Infinity);
  }

  /** Counts a member out, and returns whether it was in. It keeps its seat until it has stopped. */
  dismiss(member: MemberEngine | undefined): member is MemberEngine {
    if (member?.roster !== this || member.rank < 0) return false;
    member.rank = -member.rank;
    this.size--;
    return true;
  }

  vacate(member: MemberEngine): void {
    member.disturb();
    if (member.seat >= 0) this.members[member.seat] = this.contexts[member.seat] = undefined;
    member.seat = -1;
  }

  /** The members, in the order added. */
  list(): MemberEngine[] {
    const members = this.members.filter((member) => member && member.rank > 0) as MemberEngine[];
    return this.isInOrder ? members : members.sort((a, b) => a.rank - b.rank);
  }

  /** Closes the gaps once they are worth it, and before a frame gives those who came back their old places. */
  tidy(isBeforeFrame: boolean): void {
    const { members, cases, contexts, wakes } = this;
    if (this.size * 8 >= members.length * 7 && (this.isInOrder || !isBeforeFrame)) return;
    const kept = this.list();
    for (const member of members) if (member) member.seat = -1;
    members.length = cases.length = contexts.length = kept.length;
    wakes.clear();
    for (const [seat, member] of kept.entries()) {
      members[seat] = member;
      member.seat = seat;
      member.syncClock();
      member.rest();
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
    this.timed = this.disturbed = -1;
    this.count = this.members.length;
    this.wakes.rouse(clock, this.cases);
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
    member.rest();
  }
}
