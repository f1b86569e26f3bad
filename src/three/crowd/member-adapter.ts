import { DrivenAnimator } from '../../animation/driven.js';
import { isRewinding } from '../../animation/playback/idle-check.js';
import type { Playhead } from '../../animation/playback/playhead.js';
import type { Playing } from '../../runtime/link/animator-adapter.js';
import type { MemberCore } from './member-core.js';

/**
 * How a chart drives a member. A frame that lies within an idle time is only counted. If the chart calls the member in the
 * middle of one, the frame is opened after all, and goes on as an Animator's does.
 */
export class MemberAdapter extends DrivenAnimator {
  private resting = false;
  /** Of the frame that it is resting through: its length, what has been played, and whether the layers have been looked at. */
  private readonly frame = { deltaTime: 0.5, spent: 0.5, looked: false };
  /** The playhead that was measured last in this idle time. */
  private head: Playhead | undefined = undefined;

  constructor(
    private readonly member: MemberCore,
    calls: ConstructorParameters<typeof DrivenAnimator>[1],
  ) {
    super(member, calls);
    member.attach(this);
  }

  /** Is called when the member has just caught up. */
  wake(): void {
    this.head = undefined;
    if (!this.resting) return;
    this.resting = false;
    super.open(this.frame);
    if (this.frame.looked) super.look();
    this.member.announcer.offset = this.frame.spent;
  }

  override open(frame: { readonly deltaTime: number }): void {
    const { member } = this;
    member.deltaTime = frame.deltaTime;
    this.resting = member.mayBegin('FSMRun') && member.mayRest();
    if (!this.resting) {
      member.noteCalls();
      super.open(frame);
      return;
    }
    this.frame.deltaTime = frame.deltaTime;
    this.frame.spent = 0;
    this.frame.looked = false;
  }

  override look(): void {
    this.frame.looked = true;
    if (this.resting) this.deltaTime = Infinity;
    else super.look();
  }

  override run(): void {
    if (!this.resting) {
      super.run();
      return;
    }
    this.frame.spent += this.deltaTime;
    this.member.rest(this);
  }

  override close(): void {
    if (this.resting) this.resting = false;
    else {
      super.close();
      this.member.settle();
    }
  }

  override measure(cue: string, playing: Playing): boolean {
    const { member } = this;
    if (!this.resting) return super.measure(cue, playing);
    if (this.head?.cue !== cue) this.head = member.peek(playing).current;
    const { head } = this;
    if (head.cue !== cue) return super.measure(cue, playing);
    const { speed } = member.own;
    const time = head.time + head.rate * speed * member.owed;
    this.progress = time < 0 && isRewinding(head) ? 0 : time;
    this.length = head.length / speed;
    return true;
  }
}
