import { CORE } from '../../animation/controls.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import { AnimatorCrowdMember } from './member.js';
import { MemberCore } from './member-core.js';
import { SHARED } from './member-keys.js';
import { DIRTY, HAS_CHART, IDLE_TIME, PlaybackTable } from './playback-table.js';
import type { SharedModel } from './shared-model.js';

/** A crowd's members, each in a slot that is also its row in the table. */
export class MemberPool {
  /** By slot. One that was removed leaves a gap, so that listeners may remove any member at any moment. */
  readonly members: (AnimatorCrowdMember | undefined)[] = [];
  readonly table: PlaybackTable;
  size = 0;
  /** The length of the update that is running. */
  deltaTime = 0;
  private readonly gaps: number[] = [];
  /** The members whose listeners have yet to be called for this update. */
  private readonly withEvents: MemberCore[] = [];

  constructor(
    private readonly shared: SharedModel,
    private readonly title: string,
  ) {
    this.table = new PlaybackTable(shared.baked.plan);
  }

  add(): AnimatorCrowdMember {
    const { members, shared } = this;
    const slot = this.gaps.pop() ?? members.length;
    this.table.resetRow(slot);
    const member = new AnimatorCrowdMember(
      new MemberCore(shared.rig, shared.scale, this.table, slot, this.title),
      shared,
    );
    members[slot] = member;
    this.size++;
    return member;
  }

  remove(member: AnimatorCrowdMember): void {
    if (member?.[SHARED] !== this.shared) {
      const what = member instanceof AnimatorCrowdMember ? 'a member of another crowd' : quote(member);
      throw new FramechartError('BAD_ARGUMENT', `${this.title}: remove() was given ${what}. Pass what add() returned.`);
    }
    const core = member[CORE];
    if (core.status === 'disposed') return;
    core.release();
    this.table.freeRow(core.slot);
    this.members[core.slot] = undefined;
    this.gaps.push(core.slot);
    this.size--;
  }

  /** Gives `deltaTime` to every member that no chart runs. */
  advance(): void {
    const { members, table } = this;
    for (let slot = 0, end = members.length; slot < end; slot++) {
      // The member itself is read only if need be, since that is likely to miss the cache.
      const member = members[slot] as AnimatorCrowdMember;
      const at = slot * table.stride;
      if (table.rows[at + HAS_CHART] === 0) {
        if (!table.skip(slot, this)) this.step(member[CORE]);
      } else if (table.rows[at + IDLE_TIME] === DIRTY) member[CORE].checkIdle();
    }
  }

  /** Calls the listeners. If any throw, the rest still run, and the first error comes out after. */
  callListeners(): void {
    if (this.withEvents.length === 0) return;
    const errors: unknown[] = [];
    for (const core of this.withEvents.splice(0)) {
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
    if (queue.length > 0 || errors.length > 0) this.withEvents.push(core);
  }
}
