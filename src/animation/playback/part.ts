import type { ClipEvent } from '../../controller/controller.js';
import type { GraphMotion } from '../../controller/graph.js';

/** A clip as a motion plays it: whole or a range, mirrored or not. Playback needs only its length. */
export interface Take {
  /** Its place in the list of clips that are sampled. */
  readonly index: number;
  readonly name: string;
  readonly duration: number;
}

/** A motion, or one of its descendants in a blend tree. */
export class MotionPart {
  /** Its share of the whole motion, as last weighed. */
  weight = 0;
  /** Seconds a pass. 0 for what does not count toward a tree's length: a tree, no clip, one pose or a stopped clip. */
  length: number;
  /** Where a loop of it starts, in passes of its clip. */
  cycleOffset: number;
  /** The state's passes in one pass of its clip. In a gait tree, a clip may hold several strides. */
  cycles = 1;
  /** In a gait tree, as last weighed: its weight in deciding when the feet are on the ground. */
  contactWeight = 1;
  /** In a gait tree, as last weighed: the seconds added to each end of a foot's contact. */
  contactMargin = 0;
  /**
   * In a gait tree, its stride warping: the fractions by which the stride grows along the model's X, along its Z and
   * straight ahead, and then the radians to turn it by.
   */
  readonly warp = new Float64Array(4);
  /** In order of `at`. */
  readonly events: readonly ClipEvent[];
  readonly children: MotionPart[] = [];
  readonly shares: Float64Array;

  constructor(
    readonly motion: GraphMotion,
    readonly parent: MotionPart | undefined,
    readonly take: Take | undefined,
    /** What it plays while its state's mirror parameter is true. */
    readonly flipped: Take | undefined,
  ) {
    const length = take ? take.duration / Math.abs(motion.timeScale) : 0;
    this.length = length < 1e12 ? length : 0;
    this.cycleOffset = motion.cycleOffset;
    this.events = motion.events.toSorted((a, b) => a.at - b.at);
    this.shares = new Float64Array(motion.tree?.children.length ?? 0);
  }

  /** Whether its events of this name fire, as last weighed. In each tree above it, a heavier child may suppress them. */
  isHeard(name: string): boolean {
    const { parent } = this;
    if (!parent) return true;
    const rule = parent.motion.tree?.events;
    const own = parent.children.indexOf(this);
    for (let i = 0; i < parent.children.length && rule !== 'all'; i++) {
      const other = parent.children[i];
      const isStronger = other.weight > this.weight || (other.weight === this.weight && i < own);
      if (isStronger && (rule === 'heaviest' || other.fires(name))) return false;
    }
    return parent.isHeard(name);
  }

  /** Whether it, or a part of it, plays an event of this name. */
  private fires(name: string): boolean {
    const { events, children } = this;
    if (this.weight === 0) return false;
    for (let i = 0; i < events.length; i++) if (events[i].name === name) return true;
    let heaviest = 0;
    for (let i = 0; i < children.length; i++) {
      if (this.motion.tree?.events !== 'heaviest' && children[i].fires(name)) return true;
      if (children[i].weight > children[heaviest].weight) heaviest = i;
    }
    return children.length > 0 && children[heaviest].fires(name);
  }
}
