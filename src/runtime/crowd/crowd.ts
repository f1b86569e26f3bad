import type { AnyStateMachine } from 'xstate';
import type { Chart } from '../chart/chart.js';
import { stepsOf } from '../chart/step-cache.js';
import { type Call, calls, closeCall, ENGINE, openCall } from '../engine/call.js';
import type { FrameOrder } from '../engine/engine.js';
import { badDeltaTime, isDeltaTime, reentrantCall } from '../errors.js';
import type { InputOf, OwnerOf } from '../frame-types.js';
import { linkAnimator } from '../link/link-animator.js';
import { ANY, checkOptions, FLAG } from '../options.js';
import { ORDER, Runner, type RunnerOptions } from '../runner.js';
import { RunningChart } from '../running-chart.js';
import { SharedLoop } from './generated-loop.js';
import { MemberEngine, MemberList } from './member-list.js';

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

/** Whether a hook of one of a crowd's members is running. */
function isBusy(list: MemberList): boolean {
  for (let depth = calls.depth; depth > 0; depth--) {
    const { target } = calls.stack[depth];
    if (target === list || (target as MemberEngine).list === list) return true;
  }
  return false;
}

function open(crowd: Crowd, method: string, deltaTime: number): Call {
  const list = crowd[ENGINE];
  const isValid = isDeltaTime(deltaTime);
  if (!isValid || isBusy(list)) {
    const where = stepsOf(crowd.machine).chart.where();
    throw isValid ? reentrantCall(where, method) : badDeltaTime(where, deltaTime);
  }
  list.compact(true);
  const call = openCall(list);
  call.event.deltaTime = deltaTime;
  return call;
}

/** Thousands of characters on one chart, whose quiet frames run in one tight loop. */
export class Crowd<TMachine extends AnyStateMachine = AnyStateMachine> implements Iterable<CrowdMember<TMachine>> {
  /** The XState machine that every member runs. */
  readonly machine: TMachine;
  /** @internal */
  declare readonly [ENGINE]: MemberList;

  constructor(machine: TMachine, options: CrowdOptions = {}) {
    checkOptions('Crowd', options, { order: ORDER, generateCode: FLAG });
    const { order, generateCode } = options;
    const { chart } = stepsOf(machine);
    const loop = loops.get(chart) ?? new SharedLoop();
    loops.set(chart, loop);
    this.machine = machine;
    this[ENGINE] = new MemberList(loop, order === 'switch-first', generateCode ?? true);
  }

  /** How many members it has. */
  get size(): number {
    return this[ENGINE].size;
  }

  /** The members, in the order added. */
  [Symbol.iterator](): Iterator<CrowdMember<TMachine>> {
    const facades = this[ENGINE].inOrder().map(({ facade }) => facade as CrowdMember<TMachine>);
    return facades.values();
  }

  /** Adds a member and runs its entry actions. One added during a frame has its first frame on the next. */
  add(
    owner: OwnerOf<TMachine>,
    input?: InputOf<TMachine>,
    options?: Pick<RunnerOptions, 'animator'>,
  ): CrowdMember<TMachine> {
    checkOptions('Crowd.add', options, { animator: ANY });
    const list = this[ENGINE];
    const { initial } = stepsOf(this.machine);
    if (!isBusy(list)) list.compact(false);
    const member = new MemberEngine(list, initial.to);
    linkAnimator(member, options?.animator)?.claim();
    member.facade = Reflect.construct(RunningChart, [member], Runner);
    list.add(member);
    try {
      member.start(initial, { owner, ...input });
    } catch (error) {
      list.remove(member);
      list.freeIndex(member);
      throw error;
    }
    return member.facade as CrowdMember<TMachine>;
  }

  /** Takes a member out and runs its exit actions. Returns whether it was a member. A restore brings it back. */
  remove(member: CrowdMember<TMachine>): boolean {
    const engine = (member as unknown as RunningChart | undefined)?.[ENGINE] as MemberEngine | undefined;
    if (!this[ENGINE].remove(engine)) return false;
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
    for (let index = 0, count = members.length; index < count; index++) {
      try {
        members[index]?.runFixed('fixedRun', deltaTime);
      } catch (error) {
        call.fail(error);
      }
    }
    closeCall(call, this[ENGINE]);
  }
}
