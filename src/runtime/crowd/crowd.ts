import type { AnyStateMachine } from 'xstate';
import { chartOf } from '../chart/chart.js';
import type { Configuration } from '../chart/place.js';
import { StepCache } from '../chart/step-cache.js';
import { type Call, calls, closeCall, openCall } from '../engine/call.js';
import { type FrameEngine, type FrameOrder, isSwitchFirst } from '../engine/engine.js';
import { badDeltaTime, isDeltaTime, reentrantCall } from '../errors.js';
import type { InputOf, OwnerOf } from '../frame-types.js';
import { whyActorsAreNeeded } from '../replay/needs-actor.js';
import { Runner } from '../runner.js';
import { generateLoop, type Loop, plainLoop } from './generated-loop.js';
import type { Member } from './member.js';
import { Roster } from './roster.js';

/** One of a crowd. It reads and behaves like a Runner, with no actor. */
export type CrowdMember<TMachine extends AnyStateMachine = AnyStateMachine> = Omit<Runner<TMachine>, 'actor'>;

/** Options of a `Crowd`. */
export interface CrowdOptions {
  /** `'switch-first'` runs the stay actions last in a member's frame. */
  order?: FrameOrder;
  /** False keeps to the plain loop, so that a Content Security Policy sees no attempt to generate code. */
  generateCode?: boolean;
}

/** V8 does not optimise a function past a certain size, so only this many calls get a place in the loop. */
const MAX_CALL_SITES = 250;

/** Thousands of characters on one chart. XState computes each distinct step once, and the members replay it. */
export class Crowd<TMachine extends AnyStateMachine = AnyStateMachine> implements Iterable<CrowdMember<TMachine>> {
  /** The XState machine that every member runs. */
  readonly machine: TMachine;
  /** Why the members are Runners, which are slower, or undefined when they replay steps. */
  readonly fallbackReason: string | undefined;
  private readonly roster: Roster;
  private readonly order: FrameOrder | undefined;
  private mayGenerate: boolean;
  /** The configurations met so far that have a case in the loop. */
  private readonly configurations: Configuration[] = [];
  private callSites = 0;
  private loop: Loop | undefined;

  constructor(machine: TMachine, options: CrowdOptions = {}) {
    const chart = chartOf(machine);
    this.machine = machine;
    this.order = options.order;
    this.mayGenerate = options.generateCode ?? true;
    this.fallbackReason = whyActorsAreNeeded(chart);
    this.roster = new Roster(
      chart,
      this.fallbackReason ? undefined : new StepCache(chart, (each) => this.caseOf(each)),
      isSwitchFirst(options.order),
    );
  }

  /** How many members it has. */
  get size(): number {
    return this.roster.size;
  }

  /** The members, in the order added. */
  [Symbol.iterator](): Iterator<CrowdMember<TMachine>> {
    return this.roster.slots.filter(Boolean).values() as Iterator<never>;
  }

  /** Adds a member and runs its entry actions. One added during a frame has its first frame on the next. */
  add(owner: OwnerOf<TMachine>, input?: InputOf<TMachine>): CrowdMember<TMachine> {
    const { roster } = this;
    if (!this.isBusy()) roster.compact();
    if (this.fallbackReason)
      return roster.seat(new Runner(this.machine, { owner, input, order: this.order }) as never) as never;
    const member = roster.seat() as Member;
    try {
      member.start({ owner, ...input });
    } catch (error) {
      roster.vacate(member);
      throw error;
    }
    return member as never;
  }

  /** Takes a member out and runs its exit actions. Returns whether it was a member. */
  remove(member: CrowdMember<TMachine>): boolean {
    if (!this.roster.vacate(member as never)) return false;
    member.stop();
    return true;
  }

  /** Runs one frame of every member, in the order added. All of them run, and then the first error is thrown. */
  FSMRun(deltaTime = 0): void {
    const call = this.open('FSMRun', deltaTime);
    const { roster } = this;
    roster.frames++;
    try {
      this.loop ??= this.makeLoop();
      this.loop(roster, call, roster.slots.length);
    } catch (error) {
      call.fail(error);
    }
    closeCall(call);
  }

  /** Runs the `meta.onFixedStay` actions of every member. */
  fixedRun(deltaTime = 0): void {
    const call = this.open('fixedRun', deltaTime);
    const { slots } = this.roster;
    for (let index = 0, count = slots.length; index < count; index++) {
      try {
        slots[index]?.fixedRun(deltaTime);
      } catch (error) {
        call.fail(error);
      }
    }
    closeCall(call);
  }

  private isBusy(): boolean {
    const { roster } = this;
    for (let call: Call | undefined = calls.top; call?.subject; call = call.outer) {
      const subject = call.subject as Member;
      if (call.subject === roster || subject.roster === roster || roster.indexOf(subject as FrameEngine) >= 0)
        return true;
    }
    return false;
  }

  private open(method: string, deltaTime: number): Call {
    const { roster } = this;
    if (!isDeltaTime(deltaTime)) throw badDeltaTime(roster.chart.where(), deltaTime);
    if (this.isBusy()) throw reentrantCall(roster.chart.where(), method);
    roster.compact();
    const call = openCall(roster);
    call.index = -2;
    call.event.type = 'frame';
    call.event.deltaTime = deltaTime;
    return call;
  }

  private caseOf(configuration: Configuration): number {
    const known = this.configurations.findIndex(({ key }) => key === configuration.key);
    if (known >= 0) return known + 1;
    const callSites =
      this.callSites + 1 + configuration.onStay.length + configuration.interrupts.length + configuration.frame.length;
    if (callSites > MAX_CALL_SITES) return 0;
    this.callSites = callSites;
    this.loop = undefined;
    return this.configurations.push(configuration);
  }

  private makeLoop(): Loop {
    try {
      if (this.mayGenerate && !this.fallbackReason) return generateLoop(this.configurations, this.roster.switchFirst);
    } catch (error) {
      // Chrome, Firefox and Node throw an EvalError under a policy, or a TypeError under Trusted Types.
      if (error instanceof SyntaxError) throw error;
      this.mayGenerate = false;
    }
    return plainLoop;
  }
}
