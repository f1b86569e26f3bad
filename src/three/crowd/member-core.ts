import { Quaternion, Vector3 } from 'three';
import { AnimatorCore } from '../../animation/animator-core.js';
import { isEager } from '../../animation/playback/idle-check.js';
import type { LayerPlayer } from '../../animation/playback/layer-player.js';
import type { Playback } from '../../animation/playback/playback.js';
import type { Visit } from '../../animation/playback/playhead.js';
import type { SavedAnimator } from '../../animation/save.js';
import type { LayerStack } from '../../animation/stages/layers.js';
import type { RootDelta, RootMotion } from '../../animation/stages/root-motion.js';
import { defaultState, type GraphNode } from '../../controller/graph.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import type { Playing } from '../../runtime/link/animator-adapter.js';
import { type Rig, stagesOf } from '../rig.js';
import { DIRTY, IDLE_TIME, LAG, type PlaybackSource, type PlaybackTable, SKIPPED } from './playback-table.js';

/** A member that has been called on this many frames in a row will be again, so its idle time is not worked out. */
const MAX_CALLED_FRAMES = 2;
/** The argument of `catchUp`'s step, reused so that it allocates nothing. */
const skipped = { deltaTime: 0 };

/** One member's playback. It skips the frames in which it has nothing to do, and catches up before anything reads it. */
export class MemberCore extends AnimatorCore implements PlaybackSource {
  readonly rawPlayback: Playback;
  readonly stack: LayerStack;
  readonly frozen: Float32Array[] = [];
  readonly rootMotion: RootMotion | undefined;
  /** The last update's root motion, made when it is first needed. */
  private moved: RootDelta | undefined = undefined;
  /** True once it has been stepped or called since its row in the table was written. */
  private dirty = true;
  /** On how many frames in a row it has been called. */
  private calledFrames = 0;
  /** The adapter by which charts drive it, which must hear when it catches up. */
  adapter: { wake(): void } | undefined = undefined;

  constructor(
    rig: Rig,
    /** The member's own, which a gait tree's speeds grow with. */
    public scale: Vector3,
    readonly table: PlaybackTable,
    readonly slot: number,
    title: string,
  ) {
    super();
    this.title = title;
    this.announcer.unheard = true;
    ({ playback: this.rawPlayback, stack: this.stack, rootMotion: this.rootMotion } = stagesOf(rig, this.announcer));
    this.prepare();
  }

  get playback(): Playback {
    this.catchUp();
    return this.rawPlayback;
  }

  get travel(): RootDelta {
    this.moved ??= { position: new Vector3(), rotation: new Quaternion() };
    return this.moved;
  }

  prepare(): void {
    this.rootMotion?.clear();
    this.rawPlayback.parameters.modelScale = Math.abs(this.scale.z);
  }

  show(): void {
    if (this.rootMotion) this.rootMotion.read(this.travel);
    else if (this.moved) this.clearTravel();
  }

  showRestored(): void {}

  override checkVisit(node: GraphNode, visit: Visit): void {
    super.checkVisit(node, visit);
    const { rootMotion } = visit;
    const state = defaultState(node);
    if (!this.rootMotion || !state || (rootMotion ?? state.rootMotion) === state.rootMotion) return;
    throw this.fault(
      `a crowd's clips are baked as its controller has them, so one playing cannot change rootMotion. Set "rootMotion" on the state ${quote(state.name)}.`,
    );
  }

  override planRestore(saved: unknown): () => void {
    const restore = super.planRestore(saved);
    const heads = (saved as SavedAnimator).layers.flatMap(({ playing }) => [playing?.current, playing?.fade?.source]);
    const changed = this.rootMotion && heads.find((head) => head?.rootMotion !== undefined);
    if (!changed) return restore;
    throw new FramechartError(
      'BAD_SAVE',
      `${this.title} cannot restore this save: it plays ${quote(changed.state.at(-1))} with a rootMotion that is not the state's own, and a crowd's clips are baked as its controller has them. Restore it into an Animator. Nothing was changed.`,
    );
  }

  release(): void {
    this.playback.stop();
    this.status = 'disposed';
    this.announcer.listeners.clear();
    if (this.moved) this.clearTravel();
  }

  /** Seconds that its playback is behind. */
  get lag(): number {
    return this.table.rows[this.slot * this.table.stride + LAG];
  }

  /** The player that has a state. That does not depend on time, so `dirty` is set to keep `locate` from catching up. */
  peek({ state, layer }: Playing): LayerPlayer {
    const { dirty } = this;
    this.dirty = true;
    const player = this.locate(state, layer);
    this.dirty = dirty;
    return player;
  }

  /** Is called at the start of each frame that it does not skip. */
  countCalls(): void {
    this.calledFrames = this.dirty ? Math.min(this.calledFrames + 1, MAX_CALLED_FRAMES) : 0;
  }

  /** Plays `deltaTime` seconds as an Animator's update does, short of calling the listeners. */
  step(): void {
    const { rawPlayback } = this;
    this.countCalls();
    this.catchUp();
    this.status = 'stepping';
    this.prepare();
    rawPlayback.damp(this);
    if (isEager(rawPlayback)) rawPlayback.open();
    else rawPlayback.parameters.pose();
    rawPlayback.run(this);
    // An inspector that hears of a step may have removed it.
    if (this.status !== 'stepping') return;
    this.status = 'idle';
    this.show();
    this.checkIdle();
  }

  /** Writes its row in the table. Root motion is wanted on every frame, so a member that has it is never idle. */
  checkIdle(): void {
    if (this.status === 'disposed') return;
    this.table.writeRow(this, this.calledFrames < MAX_CALLED_FRAMES && !this.rootMotion);
    this.dirty = false;
  }

  /** Plays the frames that it has skipped. Whoever asks may go on to change it, so its next frame is a full step. */
  catchUp(): void {
    if (this.dirty) return;
    const { rows, stride } = this.table;
    const at = this.slot * stride;
    this.dirty = true;
    rows[at + IDLE_TIME] = DIRTY;
    if (rows[at + SKIPPED] !== 0) {
      this.rawPlayback.parameters.pose();
      skipped.deltaTime = rows[at + LAG];
      this.rawPlayback.run(skipped);
      rows[at + LAG] = rows[at + SKIPPED] = 0;
    }
    this.adapter?.wake();
  }
}
