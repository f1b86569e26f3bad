import { FramechartError, quote } from '../../runtime/errors.js';
import type { Figure } from './figure.js';
import { AnimatorCrowdMember } from './member.js';
import { MemberPerformer } from './member-performer.js';
import { AGE, LULL, OWED, SKIPPED, STIRRED, Timetable } from './timetable.js';

/** A crowd's members, and their time. */
export class Roster {
  /** By slot. One that was removed leaves a gap, so that listeners may remove any member at any moment. */
  readonly members: (AnimatorCrowdMember | undefined)[] = [];
  readonly timetable: Timetable;
  size = 0;
  /** The length of the update that is running. */
  deltaTime = 0.5;
  private readonly gaps: number[] = [];
  private readonly masks: readonly Uint8Array[];
  /** Those whose listeners are owed a call. */
  private readonly speakers: MemberPerformer[] = [];

  constructor(
    private readonly figure: Figure,
    private readonly title: string,
  ) {
    this.timetable = new Timetable(figure.baked.plan);
    this.masks = figure.rig.poser.layers.map(({ mask }) => mask);
  }

  add(): AnimatorCrowdMember {
    const { members, figure } = this;
    const slot = this.gaps.pop() ?? members.length;
    this.timetable.open(slot);
    const member = new AnimatorCrowdMember(
      new MemberPerformer(figure.rig, this.masks, this.timetable, slot, this.title),
      figure,
    );
    members[slot] = member;
    this.size++;
    return member;
  }

  remove(member: AnimatorCrowdMember): void {
    if (member?.figure !== this.figure) {
      const what = member instanceof AnimatorCrowdMember ? 'a member of another crowd' : quote(member);
      throw new FramechartError('BAD_ARGUMENT', `${this.title}: remove() was given ${what}. Pass what add() returned.`);
    }
    const { performer } = member;
    if (performer.status === 'disposed') return;
    performer.release();
    this.members[performer.slot] = undefined;
    this.gaps.push(performer.slot);
    this.size--;
  }

  /** Gives `deltaTime` to every member that no chart runs. */
  advance(): void {
    const { members, timetable, deltaTime } = this;
    for (let slot = 0, end = members.length; slot < end; slot++) {
      const member = members[slot];
      if (!member) continue;
      const { rows } = timetable;
      const at = slot * timetable.stride;
      if (member.puppet?.driver) {
        if (rows[at + LULL] === STIRRED) member.performer.settle(true);
      } else if (rows[at + OWED] + deltaTime < rows[at + LULL]) {
        rows[at + OWED] += deltaTime;
        rows[at + AGE] += deltaTime;
        rows[at + SKIPPED] = 1;
      } else this.step(member.performer);
    }
  }

  /** Calls the listeners. If any throw, the rest still run, and the first error comes out after. */
  announce(): void {
    if (this.speakers.length === 0) return;
    const errors: unknown[] = [];
    for (const performer of this.speakers.splice(0)) {
      try {
        performer.finish();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }

  private step(performer: MemberPerformer): void {
    performer.deltaTime = this.deltaTime;
    performer.step();
    const { queue, errors } = performer.announcer;
    if (queue.length > 0 || errors.length > 0) this.speakers.push(performer);
  }
}
