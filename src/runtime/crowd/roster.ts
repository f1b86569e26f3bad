import type { MachineContext } from 'xstate';
import type { Chart } from '../chart/chart.js';
import type { StepCache } from '../chart/step-cache.js';
import type { Call } from '../engine/call.js';
import { type FrameEngine, Phase } from '../engine/engine.js';
import { appendTimes } from '../time/clock.js';
import { type Exit, Member } from './member.js';

/**
 * A crowd's members in the order added. What a quiet frame reads of them is in parallel arrays, so that it never
 * visits the members themselves.
 */
export class Roster {
  /** Undefined where a member has left, until `compact`. */
  readonly slots: (FrameEngine | undefined)[] = [];
  /** Each member's case in the generated loop; 0 sends it down the plain path. */
  readonly cases: number[] = [];
  readonly contexts: (MachineContext | undefined)[] = [];
  /** `stride` numbers for each member. See time.ts. */
  readonly times: number[] = [];
  readonly stride: number;
  readonly chart: Chart;
  /** Absent when the members are Runners. */
  readonly steps: StepCache | undefined;
  readonly switchFirst: boolean;
  frames = 0;
  private vacant = 0;
  private readonly leaving = new Map<number, Member>();
  /** Where Runners sit. A `Member` knows its own seat. */
  private readonly seats = new Map<FrameEngine, number>();

  constructor(chart: Chart, steps: StepCache | undefined, switchFirst: boolean) {
    this.switchFirst = switchFirst;
    this.chart = chart;
    this.steps = steps;
    this.stride = steps ? chart.timesLength : 0;
  }

  get size(): number {
    return this.slots.length - this.vacant;
  }

  /** Seats a Runner, or else a new member, last. */
  seat(runner?: FrameEngine): FrameEngine {
    const index = this.slots.length;
    const member = runner ?? new Member(this, index);
    if (runner) this.seats.set(runner, index);
    this.slots.push(member);
    this.cases.push(0);
    this.contexts.push(undefined);
    appendTimes(this.times, this.stride);
    return member;
  }

  /** A member's seat, or -1. */
  indexOf(member: FrameEngine): number {
    const index = member instanceof Member ? member.index : (this.seats.get(member) ?? -1);
    return this.slots[index] === member ? index : -1;
  }

  /** Empties a member's seat, and returns whether it had one. */
  vacate(member: FrameEngine): boolean {
    const index = this.indexOf(member);
    if (index < 0) return false;
    this.seats.delete(member);
    this.slots[index] = undefined;
    this.vacant++;
    // One that leaves from its own hook has the rest of its step to finish, in its seat.
    if (member instanceof Member && member.ownCall()) this.leaving.set(index, member);
    else if (member instanceof Member) this.release(member);
    return true;
  }

  /** Closes the gaps once they are worth it. No member may be running. */
  compact(): void {
    if (this.leaving.size > 0) {
      for (const member of this.leaving.values()) this.release(member);
      this.leaving.clear();
    }
    if (this.vacant * 8 <= this.slots.length) return;
    const { slots, cases, contexts, times, stride } = this;
    let kept = 0;
    for (const [index, member] of slots.entries()) {
      if (!member) continue;
      slots[kept] = member;
      cases[kept] = cases[index];
      contexts[kept] = contexts[index];
      times.copyWithin(kept * stride, index * stride, (index + 1) * stride);
      if (member instanceof Member) member.at = kept * stride;
      else this.seats.set(member, kept);
      kept++;
    }
    slots.length = cases.length = contexts.length = kept;
    times.length = kept * stride;
    this.vacant = 0;
  }

  /** Runs the rest of one member's frame the plain way. See `FrameEngine.runFrame`. */
  resume(call: Call, from: number, passed: number): void {
    const member = this.runningAt(call.index);
    try {
      if (this.steps) {
        call.transitions = 0;
        member?.runFrame(call, from, passed);
        (member as Member | undefined)?.rest();
      } else {
        member?.FSMRun(call.event.deltaTime);
      }
    } catch (error) {
      call.fail(error);
    }
    call.event.type = 'frame';
  }

  /** Like `resume`, for a guard that has passed and that hides every later one. Most switches end here. */
  leave(call: Call, phase: number, passed: number, exit: Exit): void {
    const { index } = call;
    const loopCase = (this.runningAt(index) as Member).takeSimpleStep(call, exit);
    if (loopCase < 0) this.resume(call, phase, passed);
    else if (this.cases[index] === 0 || this.switchFirst) this.resume(call, Phase.lateStay, -1);
    else this.cases[index] = loopCase;
    if (phase === Phase.interrupt) call.event.type = 'frame';
  }

  /** The member whose turn this seat is, even if it has just asked to leave. */
  runningAt(index: number): FrameEngine | undefined {
    return this.slots[index] ?? this.leaving.get(index);
  }

  /** Gives a member that has left its own copy of its times. */
  private release(member: Member): void {
    this.contexts[member.index] = undefined;
    this.cases[member.index] = 0;
    member.times = this.times.slice(member.at, member.at + this.stride);
    member.at = 0;
  }
}
