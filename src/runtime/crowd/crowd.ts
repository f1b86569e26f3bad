import type { AnyStateMachine } from 'xstate';
import type { Chart } from '../chart/chart.js';
import { actionOf } from '../chart/implementations.js';
import { stepsOf } from '../chart/step-cache.js';
import { actionsOf } from '../chart/tree.js';
import { type Call, calls, closeCall, ENGINE, openCall } from '../engine/call.js';
import type { FrameOrder } from '../engine/engine.js';
import { badDeltaTime, isDeltaTime, reentrantCall } from '../errors.js';
import type { InputOf, OwnerOf } from '../frame-types.js';
import { linkAnimator } from '../link/frame-hooks.js';
import { ANY, checkOptions, FLAG } from '../options.js';
import { ORDER, Runner, type RunnerOptions } from '../runner.js';
import { RunningChart } from '../running-chart.js';
import type { Implementation } from '../xstate/internals.js';
import { SharedLoop } from './generated-loop.js';
import { MemberEngine, Roster } from './roster.js';

/** One of a crowd. It is a Runner whose chart cannot be replaced. */
export type CrowdMember<TMachine extends AnyStateMachine = AnyStateMachine> = Omit<Runner<TMachine>, 'replace'>;

/** Options of a `Crowd`. */
export interface CrowdOptions {
  /** `'switch-first'` runs the stay actions last in a member's frame. */
  order?: FrameOrder;
  /** False keeps to the plain loop, so that a Content Security Policy sees no attempt to generate code. */
  generateCode?: boolean;
}

const loops = new WeakMap<Chart, SharedLoop>();

/** The first thing in a chart that works on an actor or is handed one, as a sentence. */
function whyActorsAreNeeded(chart: Chart): string | undefined {
  const featureOf = (action: Implementation): unknown => {
    const { type, resolve } = action;
    if (type === 'xstate.raise') return typeof chart.delayOf(action) === 'function' && 'a computed delay';
    return resolve && type !== 'xstate.cancel' && type !== 'xstate.assign' && type?.replace('xstate.', '');
  };
  for (const node of chart.states.keys()) {
    const feature = [
      node.invoke.length > 0 && 'invoke',
      typeof node.output === 'function' && 'a computed output',
      ...actionsOf(node).map((reference) => featureOf(actionOf(chart.machine, reference, ''))),
    ].find(Boolean);
    if (feature) return `${chart.where(node)} uses ${feature}, which needs a live actor.`;
  }
  return undefined;
}

/** Whether a hook of one of a crowd's members is running. */
function isBusy(roster: Roster): boolean {
  for (let depth = calls.depth; depth > 0; depth--) {
    const { subject } = calls.stack[depth];
    if (subject === roster || (subject as MemberEngine).roster === roster) return true;
  }
  return false;
}

function open(crowd: Crowd, method: string, deltaTime: number): Call {
  const roster = crowd[ENGINE];
  const isValid = isDeltaTime(deltaTime);
  if (!isValid || isBusy(roster)) {
    const where = stepsOf(crowd.machine).chart.where();
    throw isValid ? reentrantCall(where, method) : badDeltaTime(where, deltaTime);
  }
  roster.tidy(true);
  const call = openCall(roster);
  call.event.deltaTime = deltaTime;
  return call;
}

/** Thousands of characters on one chart, whose quiet frames run in one tight loop. */
export class Crowd<TMachine extends AnyStateMachine = AnyStateMachine> implements Iterable<CrowdMember<TMachine>> {
  /** The XState machine that every member runs. */
  readonly machine: TMachine;
  /** @internal */
  declare readonly [ENGINE]: Roster;

  constructor(machine: TMachine, options: CrowdOptions = {}) {
    checkOptions('Crowd', options, { order: ORDER, generateCode: FLAG });
    const { order, generateCode } = options;
    const { chart } = stepsOf(machine);
    const loop = loops.get(chart) ?? new SharedLoop();
    loops.set(chart, loop);
    this.machine = machine;
    this[ENGINE] = new Roster(loop, order === 'switch-first', generateCode ?? true);
  }

  /**
   * The first thing in the chart that gives a member an actor, or undefined if there is none.
   * @deprecated A crowd runs in the same way whatever this says.
   */
  get fallbackReason(): string | undefined {
    return whyActorsAreNeeded(stepsOf(this.machine).chart);
  }

  /** How many members it has. */
  get size(): number {
    return this[ENGINE].size;
  }

  /** The members, in the order added. */
  [Symbol.iterator](): Iterator<CrowdMember<TMachine>> {
    const faces = this[ENGINE].list().map(({ face }) => face as CrowdMember<TMachine>);
    return faces.values();
  }

  /** Adds a member and runs its entry actions. One added during a frame has its first frame on the next. */
  add(
    owner: OwnerOf<TMachine>,
    input?: InputOf<TMachine>,
    options?: Pick<RunnerOptions, 'animator'>,
  ): CrowdMember<TMachine> {
    checkOptions('Crowd.add', options, { animator: ANY });
    const roster = this[ENGINE];
    const { initial } = stepsOf(this.machine);
    if (!isBusy(roster)) roster.tidy(false);
    const member = new MemberEngine(roster, initial.to);
    linkAnimator(member, options?.animator)?.claim();
    member.face = Reflect.construct(RunningChart, [member], Runner);
    roster.admit(member);
    try {
      member.input = input as object | undefined;
      member.start(initial, { owner, ...input });
    } catch (error) {
      roster.dismiss(member);
      roster.vacate(member);
      throw error;
    }
    return member.face as CrowdMember<TMachine>;
  }

  /** Takes a member out and runs its exit actions. Returns whether it was a member. A restore brings it back. */
  remove(member: CrowdMember<TMachine>): boolean {
    const engine = (member as unknown as RunningChart | undefined)?.[ENGINE] as MemberEngine | undefined;
    if (!this[ENGINE].dismiss(engine)) return false;
    engine.stop();
    return true;
  }

  /** Runs one frame of every member, in the order added. All of them run, and then the first error is thrown. */
  FSMRun(deltaTime = 0): void {
    const call = open(this, 'FSMRun', deltaTime);
    this[ENGINE].frame(call);
    closeCall(call, this[ENGINE]);
  }

  /** Runs the `meta.onFixedStay` actions of every member. */
  fixedRun(deltaTime = 0): void {
    const call = open(this, 'fixedRun', deltaTime);
    const { members } = this[ENGINE];
    for (let seat = 0, count = members.length; seat < count; seat++) {
      try {
        members[seat]?.runFixed('fixedRun', deltaTime);
      } catch (error) {
        call.fail(error);
      }
    }
    closeCall(call, this[ENGINE]);
  }
}
