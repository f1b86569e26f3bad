import type { MotionPart } from './part.js';

/** How one child of a gait tree moves a model, at the child's own rate. */
export interface Gait {
  /** Its velocity in the model's space. Both are 0 for an idle. */
  readonly x: number;
  readonly z: number;
  /** That is in the model's own units, and so grows with its scale. A child's `at` is in the world's. */
  readonly measured: boolean;
  /** Its stride can be lengthened and turned, as the model has a humanoid's legs. */
  readonly warps: boolean;
  /** How many strides, of two steps each, its clip holds. */
  readonly strides: number;
  /** Where in its clip the tree's cycle starts, in passes. */
  readonly offset: number;
  /** The share of a stride for which a foot is down, or 0 if that is unknown. */
  readonly duty: number;
  /** How its hips are turned about the vertical, in radians. */
  readonly hipsAngle: number;
}

/** The size of a model's unit in the world. */
export interface ModelSize {
  readonly modelScale: number;
}

/** A child that moves the model. */
interface MovingChild {
  readonly index: number;
  readonly gait: Gait;
  readonly speed: number;
  /** Seconds a stride. */
  readonly seconds: number;
}

const TURN = 2 * Math.PI;
/** Clips whose directions differ by less than this many radians go the same way. */
const SAME_WAY = 0.4;
/** Two directions that are further apart than this cancel, and no mix of them goes between. */
const WIDEST_GAP = Math.PI - SAME_WAY;
/** Two that are further apart than this cancel so much that the nearer one's stride is turned instead, by this much at most. */
const WIDEST_MIX = 1.9;
const MOST_TURN = Math.PI / 4;
/**
 * Where no clips lie on both sides of the heading, a forward stride is turned this much further before a backward one
 * takes over.
 */
const FORWARD_BIAS = 0.35;
/** Within this many radians of that change the turn fades out, so that the pose does not jump. */
const CHANGE_FADE = 0.17;
/** Into a stop, that turn fades over this last share of a stride's length. */
const TURN_FADE = 0.25;
/** At a crawl, a stride takes this many times as long as the slowest clip's. The rest is done by shortening it. */
const CRAWL = 1.6;
/** Past the fastest clip, a stride grows by this power of the speed, and by this much at most. The rate does the rest. */
const STRETCH_POWER = 0.675;
const MOST_STRETCH = 1.22;
/** The share of a stride that a contact may be drawn out to, when the stride is shortened: that of a walk. */
const LONGEST_DUTY = 0.58;
/**
 * An idle's weight in deciding when the feet are down, as a share of a stride's. It settles them at the very end of a
 * stop.
 */
const IDLE_CONTACT = 0.02;

/** The children that go one way, blended by speed. */
class Direction {
  readonly movingChildren: MovingChild[] = [];
  /** Given to `blend`: the speed to go at, and the model's scale. */
  speed = 0;
  scale = 0;
  /** From `blend`: the two clips and their weights, which leave the rest to the idle, and the length of a stride. */
  slower: MovingChild;
  faster: MovingChild;
  slowerWeight = 0;
  fasterWeight = 0;
  stride = 0;
  /** What that length is to be multiplied by. */
  stretch = 0;

  constructor(
    /** In radians, from +Z toward +X. */
    readonly angle: number,
    first: MovingChild,
    private readonly hasIdle: boolean,
  ) {
    this.slower = this.faster = first;
  }

  blend(): void {
    const { movingChildren, speed, scale } = this;
    let below = 0;
    let above = Infinity;
    for (let i = 0; i < movingChildren.length; i++) {
      const own = movingChildren[i].speed * (movingChildren[i].gait.measured ? scale : 1);
      if (own <= speed && own > below) {
        below = own;
        this.slower = movingChildren[i];
      } else if (own > speed && own < above) {
        above = own;
        this.faster = movingChildren[i];
      }
    }
    const share = (speed - below) / (above - below);
    this.fasterWeight = below > 0 ? share : this.hasIdle ? share * (CRAWL - (CRAWL - 1) * share) : 1;
    this.slowerWeight = below > 0 ? 1 - share : 0;
    this.stride = this.slowerWeight * below * this.slower.seconds;
    if (above < Infinity) this.stride += this.fasterWeight * above * this.faster.seconds;
    this.stretch =
      above === Infinity && this.slower.gait.warps ? Math.min((speed / below) ** STRETCH_POWER, MOST_STRETCH) : 1;
  }
}

/**
 * Weighs the children of a gait tree. The weights set the length of a stride, and the rate is then whatever makes that
 * stride cover the ground at the speed given.
 * - At a speed of 0, the first child that stays where it is plays at its own pace.
 * - Below the slowest clip's speed, that clip is mixed with the idle, which gives shorter and slower steps.
 * - Above the fastest clip's, that clip plays faster. If it was measured on a humanoid, its stride is longer too.
 * - Between two speeds or directions, the two clips are mixed. On a humanoid whose two directions are over 109° apart,
 *   the nearer plays alone, with its stride turned by up to 45°.
 * - In a direction that no clip goes, the nearest clips play, or the opposite ones backward. A humanoid turns its hips
 *   and its stride the rest of the way.
 */
export class GaitTree {
  /** No clip goes the way that is asked for, so those that go the opposite way are to be played backward. */
  backward = false;
  private readonly directions: Direction[] = [];
  /** The index of the first child that stays where it is, or -1. */
  private readonly idle: number;
  /** Seconds a cycle at a standstill. */
  private readonly restingCycle: number;
  /** The direction asked for, in radians from +Z toward +X. */
  private heading = 0;
  /** From `findNeighbours`: the indexes of the nearest directions on either side of it, and the angle to each. */
  private left = 0;
  private right = 0;
  private leftGap = 0;
  private rightGap = 0;
  /** Also from `findNeighbours`: 0 if a mix of the two goes that way, and otherwise how far off the nearer is. */
  private miss = 0;
  /** From `chooseDirections`: how far `heading` is from where the play would change between forward and backward. */
  private margin = 0;
  /** From `steer`: how far the stride is to be turned, in radians from +Z toward +X. */
  private turn = 0;
  /** Also from `steer`, for two directions that cannot be mixed: 1 to play the right one, and 0 the left. */
  private rightShare = 0;
  private readonly warps: boolean;
  /** By child, how far its hips are turned from those of the clip that goes ahead. A mix with the idle turns them back, and the stride with them. */
  private readonly twists: readonly number[];

  constructor(
    private readonly part: MotionPart,
    gaits: readonly Gait[],
    private readonly mirrorParameter: number,
  ) {
    const { children } = part;
    const all = gaits.map((gait, index) => {
      const seconds = children[index].length / gait.strides;
      return { index, gait, speed: seconds > 0 ? Math.hypot(gait.x, gait.z) : 0, seconds };
    });
    const movingChildren = all.filter(({ speed }) => speed > 0).sort((a, b) => a.speed - b.speed);
    this.idle = all.findIndex(({ speed }) => speed === 0);
    this.warps = movingChildren.every(({ gait }) => gait.warps);
    const ahead = gaits.reduce((most, gait) => (gait.z > most.z ? gait : most), gaits[0]);
    const twists = gaits.map(({ hipsAngle }) => hipsAngle - ahead.hipsAngle);
    this.twists = twists.map((angle) => (this.warps ? Math.atan2(Math.sin(angle), Math.cos(angle)) : 0));
    this.restingCycle = movingChildren.length > 0 ? CRAWL * movingChildren[0].seconds : all[0]?.seconds || 1;
    for (const mover of movingChildren) this.directionOf(mover).movingChildren.push(mover);
    for (const { index, gait, speed, seconds } of all) {
      // An idle keeps its own pace within the tree's cycle, however long it is.
      children[index].cycles = speed > 0 ? gait.strides : seconds / this.restingCycle || 1;
      if (!children[index].motion.hasCycleOffset) children[index].cycleOffset += gait.offset;
    }
  }

  /** Sets the tree's `shares`, and each child's length to that of the cycle. */
  weigh(values: Float64Array, { modelScale }: ModelSize): void {
    const { children, shares, motion } = this.part;
    const parameters = motion.tree?.parameters as readonly number[];
    const side = this.mirrorParameter >= 0 && values[this.mirrorParameter] !== 0 ? -1 : 1;
    const isPlanar = parameters.length > 1;
    const x = isPlanar ? values[parameters[0]] * side : 0;
    const z = values[parameters[parameters.length - 1]];
    const speed = Math.sqrt(x * x + z * z);
    for (let i = 0; i < shares.length; i++) shares[i] = children[i].contactMargin = 0;
    let cycle = this.restingCycle;
    let moving = 0;
    let stretch = 1;
    this.backward = false;
    this.turn = 0;
    if (this.directions.length > 0 && (speed > 0 || this.idle < 0)) {
      this.heading = Math.atan2(x, z);
      this.chooseDirections();
      this.steer();
      const left = this.directions[this.left];
      const right = this.directions[this.right];
      const between = this.leftGap + this.rightGap < WIDEST_GAP;
      const leftSine = between ? Math.sin(this.leftGap) : this.rightShare;
      const rightSine = between ? Math.sin(this.rightGap) : 1 - leftSine;
      // Going between two directions, part of each one's stride cancels the other's, so both must go faster.
      const gain = between ? (leftSine + rightSine) / Math.sin(this.leftGap + this.rightGap) : 1;
      left.speed = right.speed = speed * gain;
      left.scale = right.scale = modelScale;
      left.blend();
      right.blend();
      const leftShare = (rightSine * right.stride) / (rightSine * right.stride + leftSine * left.stride);
      const stride = leftShare * left.stride + (1 - leftShare) * right.stride;
      shares[left.slower.index] += leftShare * left.slowerWeight;
      shares[left.faster.index] += leftShare * left.fasterWeight;
      shares[right.slower.index] += (1 - leftShare) * right.slowerWeight;
      shares[right.faster.index] += (1 - leftShare) * right.fasterWeight;
      stretch = leftShare * left.stretch + (1 - leftShare) * right.stretch;
      cycle = Math.min((stride * stretch) / left.speed, 1e9);
      for (let i = 0; i < shares.length; i++) moving += shares[i];
      for (let i = 0; i < shares.length; i++) this.turn += (shares[i] / moving) * this.twists[i] * (1 - moving);
    }
    // A speed or a scale that is too small to work with is a standstill.
    if (!(moving > 0 && cycle > 0)) {
      shares.fill(0);
      moving = this.turn = 0;
      stretch = 1;
      cycle = this.restingCycle;
    }
    if (moving < 1 - 1e-12) shares[Math.max(0, this.idle)] += 1 - moving;
    const growth = stretch > 1 ? (stretch - 1) / speed : 0;
    for (let i = 0; i < children.length; i++) {
      children[i].length = cycle;
      const { warp } = children[i];
      warp[0] = growth * x * side;
      warp[1] = isPlanar ? growth * z : 0;
      warp[2] = isPlanar ? 0 : growth * z;
      warp[3] = this.turn * side * Math.min(1, moving / TURN_FADE);
    }
    this.weighContacts();
  }

  /**
   * A foot stays down while the body passes over it, which is about the same way in any gait. So each clip has a say by
   * the ground that it covers, and a stride that the idle has shortened keeps its feet down for longer, though for less of the way.
   */
  private weighContacts(): void {
    const { children, shares } = this.part;
    const idle = this.idle < 0 ? 0 : shares[this.idle];
    let stride = 0;
    let longest = 0;
    for (let i = 0; i < this.directions.length; i++) {
      const { movingChildren } = this.directions[i];
      for (let j = 0; j < movingChildren.length; j++) {
        const { index, speed, seconds, gait } = movingChildren[j];
        const duty = Math.min(gait.duty / Math.sqrt(Math.max(1 - idle, 0.01)), LONGEST_DUTY);
        children[index].contactMargin = (Math.max(0, duty - gait.duty) * seconds) / 2;
        children[index].contactWeight = speed * seconds;
        stride += shares[index] * speed * seconds;
        if (shares[index] > 0) longest = Math.max(longest, speed * seconds);
      }
    }
    if (this.idle >= 0) children[this.idle].contactWeight = IDLE_CONTACT * longest || 1;
    stride += idle * (IDLE_CONTACT * longest || 1);
    for (let i = 0; i < children.length; i++)
      children[i].contactWeight = shares[i] > 0 ? children[i].contactWeight / stride : 0;
  }

  /** Flanks `heading`, or else the opposite way if the clips come nearer to that. */
  private chooseDirections(): void {
    this.findNeighbours();
    const { miss } = this;
    if (miss === 0) return;
    this.heading += Math.PI;
    this.findNeighbours();
    const lead = (miss - this.miss) / 2 - (this.warps ? FORWARD_BIAS : 1e-9);
    this.backward = lead > 0;
    this.margin = Math.abs(lead);
    if (this.backward) return;
    this.heading -= Math.PI;
    this.findNeighbours();
  }

  /** Across a wide gap, keeps to the nearer side for as long as turning its stride makes up the difference. */
  private steer(): void {
    const width = this.leftGap + this.rightGap;
    this.rightShare = Number(this.leftGap > this.rightGap);
    if (!this.warps || width < WIDEST_MIX) return;
    if (width >= WIDEST_GAP) {
      const ahead = Math.sign(Math.cos(this.directions[this.right].angle) - Math.cos(this.directions[this.left].angle));
      const lead = (this.leftGap - this.rightGap) / 2 + ahead * FORWARD_BIAS;
      this.rightShare = Math.max(0, Math.min(1, 0.5 + lead / (2 * CHANGE_FADE)));
      const gap = this.rightShare * this.rightGap - (1 - this.rightShare) * this.leftGap;
      if (this.miss > 1e-9) this.turn = gap * Math.min(1, this.margin / CHANGE_FADE);
      return;
    }
    const rightGap = width * Math.max(0, Math.min(1, (this.rightGap - MOST_TURN) / (width - 2 * MOST_TURN)));
    this.turn = this.rightGap - rightGap;
    this.rightGap = rightGap;
    this.leftGap = width - rightGap;
  }

  private findNeighbours(): void {
    this.leftGap = this.rightGap = Infinity;
    for (let i = 0; i < this.directions.length; i++) {
      const gap = (this.directions[i].angle - this.heading + 2 * TURN) % TURN;
      if (gap < this.leftGap) {
        this.leftGap = gap;
        this.left = i;
      }
      if (TURN - gap < this.rightGap) {
        this.rightGap = TURN - gap;
        this.right = i;
      }
    }
    this.miss = this.leftGap + this.rightGap < WIDEST_GAP ? 0 : Math.min(this.leftGap, this.rightGap);
  }

  private directionOf(mover: MovingChild): Direction {
    const angle = Math.atan2(mover.gait.x, mover.gait.z);
    const known = this.directions.find((each) => Math.cos(each.angle - angle) > Math.cos(SAME_WAY));
    return known ?? this.directions[this.directions.push(new Direction(angle, mover, this.idle >= 0)) - 1];
  }
}
