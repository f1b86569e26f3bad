import { CORE } from '../../animation/controls.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import type { Figure } from './figure.js';
import { AnimatorCrowdMember } from './member.js';
import { MemberCore } from './member-core.js';
import { FIGURE } from './member-keys.js';
import { CHARTED, DIRTY, IDLE_TIME, Timetable } from './timetable.js';

/** A crowd's members, and their time. */
export class Roster {
  /** By slot. One that was removed leaves a gap, so that listeners may remove any member at any moment. */
  readonly members: (AnimatorCrowdMember | undefined)[] = [];
  readonly timetable: Timetable;
  size = 0;
  /** The length of the update that is running. */
  deltaTime = 0;
  private readonly gaps: number[] = [];
  /** Those whose listeners are owed a call. */
  private readonly speakers: MemberCore[] = [];

  constructor(
    private readonly figure: Figure,
    private readonly title: string,
  ) {
    this.timetable = new Timetable(figure.baked.plan);
  }

  add(): AnimatorCrowdMember {
    const { members, figure } = this;
    const slot = this.gaps.pop() ?? members.length;
    this.timetable.open(slot);
    const member = new AnimatorCrowdMember(
      new MemberCore(figure.rig, figure.scale, this.timetable, slot, this.title),
      figure,
    );
    members[slot] = member;
    this.size++;
    return member;
  }

  remove(member: AnimatorCrowdMember): void {
    if (member?.[FIGURE] !== this.figure) {
      const what = member instanceof AnimatorCrowdMember ? 'a member of another crowd' : quote(member);
      throw new FramechartError('BAD_ARGUMENT', `${this.title}: remove() was given ${what}. Pass what add() returned.`);
    }
    const core = member[CORE];
    if (core.status === 'disposed') return;
    core.release();
    this.timetable.close(core.slot);
    this.members[core.slot] = undefined;
    this.gaps.push(core.slot);
    this.size--;
  }

  /** Gives `deltaTime` to every member that no chart runs. */
  advance(): void {
    const { members, timetable } = this;
    for (let slot = 0, end = members.length; slot < end; slot++) {
      // The member itself is read only if need be, since that is likely to miss the cache.
      const member = members[slot] as AnimatorCrowdMember;
      const at = slot * timetable.stride;
      if (timetable.rows[at + CHARTED] === 0) {
        if (!timetable.skip(slot, this)) this.step(member[CORE]);
      } else if (timetable.rows[at + IDLE_TIME] === DIRTY) member[CORE].settle();
    }
  }

  /** Calls the listeners. If any throw, the rest still run, and the first error comes out after. */
  announce(): void {
    if (this.speakers.length === 0) return;
    const errors: unknown[] = [];
    for (const core of this.speakers.splice(0)) {
      try {
        core.finish();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }

  private step(core: MemberCore): void {
    core.deltaTime = this.deltaTime;
    core.step();
    const { queue, errors } = core.announcer;
    if (queue.length > 0 || errors.length > 0) this.speakers.push(core);
  }
}
