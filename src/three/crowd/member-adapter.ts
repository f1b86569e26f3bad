import { DrivenAnimator } from '../../animation/driven.js';
import { isRewinding } from '../../animation/playback/idle-check.js';
import type { Span } from '../../animation/playback/parameters.js';
import type { Playhead } from '../../animation/playback/playhead.js';
import type { Playing } from '../../runtime/link/animator-adapter.js';
import type { MemberCore } from './member-core.js';
import { HAS_CHART, type PlaybackTable } from './playback-table.js';

/**
 * How a chart drives a member. A frame that lies within the member's idle time is only counted. If the member is called
 * later in such a frame, the frame is opened after all, and ends as an Animator's does.
 */
export class MemberAdapter extends DrivenAnimator {
  /** Nothing has called the member since the end of the chart's last frame. */
  private isUntouched = false;
  /** The running frame, while it is being skipped. */
  private skipped: Span | undefined = undefined;
  /** The playhead that was measured last in this idle time. */
  private head: Playhead | undefined = undefined;
  // The member has these too, but reading it in every frame would miss the cache.
  private readonly table: PlaybackTable;
  private readonly slot: number;

  constructor(
    private readonly member: MemberCore,
    calls: ConstructorParameters<typeof DrivenAnimator>[1],
  ) {
    super(member, calls);
    this.table = member.table;
    this.slot = member.slot;
    member.adapter = this;
  }

  /** Is called when the member has just caught up, since something is about to read or change it. */
  wake(): void {
    const { skipped } = this;
    this.head = this.skipped = undefined;
    this.isUntouched = false;
    if (!skipped) return;
    super.beginFrame(skipped);
    this.lookAhead();
    this.member.announcer.offset = skipped.deltaTime;
  }

  override setDriver(driver: object | undefined): void {
    const { rows, stride } = this.table;
    super.setDriver(driver);
    // The row of a member that was removed may be another's by now.
    if (this.member.status !== 'disposed') rows[this.slot * stride + HAS_CHART] = Number(driver !== undefined);
  }

  override beginFrame(frame: Span): void {
    this.member.countCalls();
    super.beginFrame(frame);
  }

  override checkIdle(): void {
    this.member.checkIdle();
    this.isUntouched = this.member.status === 'idle';
  }

  override skip(frame: Span): boolean {
    if (!this.isUntouched || !this.table.skip(this.slot, frame)) return false;
    this.skipped = frame;
    return true;
  }

  override endSkip(): boolean {
    const wasSkipped = this.skipped !== undefined;
    this.skipped = undefined;
    return wasSkipped;
  }

  /** In a skipped frame, it works out where the playhead would be, so that `clipPast` does not end the idle time. */
  override measure(cue: string, playing: Playing): boolean {
    const { member } = this;
    if (!this.skipped) return super.measure(cue, playing);
    if (this.head?.cue !== cue) this.head = member.peek(playing).current;
    const { head } = this;
    if (head.cue !== cue) return super.measure(cue, playing);
    const { speed } = member.rawPlayback;
    const time = head.time + head.rate * speed * member.lag;
    this.progress = time < 0 && isRewinding(head) ? 0 : time;
    this.length = head.length / speed;
    return true;
  }
}
