import type { AnyActorRef, MachineContext } from 'xstate';
import type { Place } from '../chart/place.js';
import type { Call, Subject } from '../engine/call.js';
import { Engine, type Restored, STAY } from '../engine/engine.js';
import { coarsePart, FIRST_SLOT, WAKE } from '../time/clock.js';
import type { Seating, SharedLoop } from './generated-loop.js';

/** The engine of one of a crowd. While its frames are quiet nothing visits it, so it reads the time off the crowd. */
export class Member extends Engine {
  readonly roster: Roster;
  /** Its seat, or -1. */
  seat = -1;
  /** Its place in the order added. It is negative while it is out of the crowd. */
  rank: number;
  /** What users hold. */
  face: object | undefined = undefined;

  constructor(roster: Roster, place: Place, rank: number) {
    super(place, place.chart.timesLength, roster.switchFirst);
    this.roster = roster;
    this.rank = rank;
  }

  override frameCount(): number {
    return this.roster.frames;
  }

  override self(): AnyActorRef | undefined {
    return this.roster.givesSelf ? super.self() : this.extras?.live?.actor;
  }

  override ownCall(): Call | undefined {
    const { roster } = this;
    return this.call ?? (roster.cursor === this.seat && this.seat >= 0 ? roster.call : undefined);
  }

  override disturb(): void {
    if (this.seat >= 0) this.roster.cases[this.seat] = 0;
  }

  override syncClock(): void {
    if (this.call || !this.running || this.seat < 0) return;
    const { clock } = this.roster;
    const offset = this.roster.clockOf(this.seat);
    this.times[this.at] = clock[offset];
    this.times[this.at + 1] = clock[offset + 1];
  }

  /** One warning does for a whole crowd, in which thousands may have died. */
  override ignore(what: string): void {
    if (this.roster.hasWarned) return;
    super.ignore(what);
    this.roster.hasWarned = !!this.extras?.hasWarned;
  }

  override close(call: Call): void {
    this.rest();
    super.close(call);
  }

  /** A member that was removed comes back with its save, which is how a game rolls back across a death. */
  protected override restoreExtra({ running, place }: Restored): void {
    if (this.rank < 0 && (running || place.isDone)) this.roster.admit(this);
  }

  /** Ends a call or a frame: tells the roster all that its next quiet frame needs. */
  rest(): void {
    const { roster, seat, times, at, extras } = this;
    if (seat < 0) return;
    if (this.rank < 0 && !this.running) {
      roster.vacate(this);
      return;
    }
    const offset = roster.clockOf(seat);
    const isOff = times[at] !== roster.clock[offset] || times[at + 1] !== roster.clock[offset + 1];
    if (isOff && this.running) this.shiftTo(offset);
    const isQuiet = this.running && !this.isRequested && !extras?.watcher && !extras?.error;
    roster.cases[seat] = isQuiet ? roster.loop.caseOf(this.place) : 0;
    roster.contexts[seat] = this.context;
    roster.wakes[seat] = times[at + WAKE];
  }

  /** Moves all its times by as much as its clock is off the crowd's: after a restore, or a frame of its own. */
  private shiftTo(offset: number): void {
    const { times, at, roster } = this;
    const coarse = roster.clock[offset] - times[at];
    const fine = roster.clock[offset + 1] - times[at + 1];
    for (let slot = FIRST_SLOT; slot < this.place.chart.timesLength; slot += 2) {
      times[at + slot] += coarse;
      times[at + slot + 1] += fine;
    }
    for (let timer = this.timers; timer; timer = timer.next) {
      timer.coarse += coarse;
      timer.fine += fine;
    }
    times[at] = roster.clock[offset];
    times[at + 1] = roster.clock[offset + 1];
    this.setTimers(this.timers);
  }
}

/** A crowd's members in the order added. What a quiet frame reads of them is in parallel arrays. */
export class Roster implements Subject, Seating {
  call: Call | undefined = undefined;
  cursor = -1;
  timed = -1;
  /** How many seats the running frame has. Later ones were taken during it. */
  count = 0;
  /** Undefined where a member has left, until the gaps are closed. */
  readonly members: (Member | undefined)[] = [];
  readonly cases: number[] = [];
  readonly contexts: (MachineContext | undefined)[] = [];
  readonly wakes: number[] = [];
  /** The crowd's time after the running frame, and then before it. See clock.ts. */
  readonly clock = new Float64Array(4);
  readonly loop: SharedLoop;
  readonly switchFirst: boolean;
  /** Its members are Runners, whose actions get a `self`. */
  readonly givesSelf: boolean;
  size = 0;
  frames = 0;
  added = 0;
  hasWarned = false;
  private readonly mayGenerate: boolean;
  private isInOrder = true;

  constructor(loop: SharedLoop, switchFirst: boolean, mayGenerate: boolean, givesSelf: boolean) {
    this.mayGenerate = mayGenerate;
    this.loop = loop;
    this.switchFirst = switchFirst;
    this.givesSelf = givesSelf;
  }

  current(): Member | undefined {
    return this.members[this.cursor];
  }

  /** The offset in `clock` of a seat's time. */
  clockOf(seat: number): number {
    return seat > this.timed && seat < this.count ? 2 : 0;
  }

  /** Counts a new or returning member in, and seats it last. */
  admit(member: Member): void {
    member.rank = Math.abs(member.rank);
    this.size++;
    if (member.seat >= 0) return;
    if (member.rank < this.added) this.isInOrder = false;
    member.seat = this.members.push(member) - 1;
    this.cases.push(0);
    this.contexts.push(undefined);
    this.wakes.push(Infinity);
  }

  /** Counts a member out. It keeps its seat until it has stopped. */
  dismiss(member: Member): void {
    member.rank = -member.rank;
    this.size--;
  }

  vacate(member: Member): void {
    const { seat } = member;
    this.members[seat] = this.contexts[seat] = undefined;
    this.cases[seat] = 0;
    member.seat = -1;
  }

  /** The members, in the order added. */
  list(): Member[] {
    const members = this.members.filter((member) => member && member.rank > 0) as Member[];
    return this.isInOrder ? members : members.sort((a, b) => a.rank - b.rank);
  }

  /** Readies the seats for a frame: those who came back get their old places. No member may be running. */
  tidy(): void {
    if (this.isInOrder) this.closeGaps();
    else this.reseat();
  }

  /** Closes the gaps once they are worth it. No member may be running. */
  closeGaps(): void {
    if (this.size * 8 < this.members.length * 7) this.reseat();
  }

  private reseat(): void {
    const { members, cases, contexts, wakes } = this;
    const kept = this.list();
    for (const member of members) if (member) member.seat = -1;
    members.length = cases.length = contexts.length = wakes.length = kept.length;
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
    const { deltaTime } = call.event;
    const part = coarsePart(deltaTime);
    clock[2] = clock[0];
    clock[3] = clock[1];
    clock[0] += part;
    clock[1] += deltaTime - part;
    this.frames++;
    this.timed = -1;
    this.count = this.members.length;
    try {
      const loop = this.mayGenerate && this.loop.generated(this.switchFirst);
      if (loop) loop(this, call);
      else for (this.cursor = 0; this.cursor < this.count; this.cursor++) this.resume(call, STAY, -1);
    } catch (error) {
      call.fail(error);
    }
    this.cursor = -1;
    this.count = 0;
  }

  resume(call: Call, from: number, passed: number): void {
    const { cursor } = this;
    const member = this.members[cursor];
    if (member === undefined) return;
    member.syncClock();
    member.call = call;
    call.event.type = 'frame';
    try {
      if (member.extras !== undefined) member.takeHeldError(call);
      member.frame(call, from, passed);
    } catch (error) {
      call.fail(error);
    }
    member.call = undefined;
    this.timed = cursor;
    member.rest();
  }
}
