// Legs of other proportions, given the same angles, put their feet elsewhere. So each foot is moved, by as little as
// keeps it planted while the source's is, and above the floor.
import { MathUtils, Quaternion, Vector3 } from 'three';
import { findFootfalls, SLOWEST } from '../clips/footfalls.js';
import { Skeleton } from '../skeleton/skeleton.js';
import { LegReach } from '../stages/leg-reach.js';
import { Goal, type Limb, limbEndingIn } from '../stages/limb.js';
import type { ClipPlayer } from './clip-player.js';
import { type FootPath, type FootSample, offsetsOf, stepOf } from './foot-offsets.js';
import { type Footing, uprightness } from './footing.js';
import { MOST_LIFT, type PoseTransfer } from './pose-transfer.js';

const STEPS_A_SECOND = 60;
const MOST_STEPS = 50_000;
/** In legs. Feet that never stray further than this from the source's are left alone. */
const NEAR_ENOUGH = 0.006;
/** In legs. No foot is moved further than this to keep it planted: the pose matters more. */
const MOST_OFFSET = 0.35;
/** In legs. A clip whose feet end as far apart as they began, to within this, is taken for a loop. */
const LOOP_GAP = 0.03;
/** In legs a second. Feet that drift more slowly than this are shuffling, and not walking. */
const SLOWEST_GAIT = 0.4;
/** In legs. A source that has both feet this far under its floor means it, as on the way down a stair. */
const DEEP = 0.08;
/** The hips dip by at most this share of their height to keep a planted foot in reach, over this many seconds each way. */
const MOST_DIP = 0.015;
const DIP_TIME = 0.25;

/** Both figures at one moment. */
interface Frame {
  readonly source: FootSample[];
  readonly target: FootSample[];
  /** The target's hip joints, and how far each of its legs reaches with ease. */
  readonly hips: Vector3[];
  readonly reaches: number[];
  readonly upright: number;
}

function feetOf(
  { figure, sides, ankleHeight, toesHeight, groundBand, length }: Footing,
  floor: number,
  scale: number,
): FootSample[] {
  return sides.map((leg) => {
    const [ankle, toes] = [figure.at(leg.ankle), figure.at(leg.toes)];
    const [ankleLift, toesLift] = [ankle.y - floor - ankleHeight, toes.y - floor - toesHeight];
    const lift = Math.min(ankleLift, toesLift);
    const underBody = MathUtils.smoothstep((figure.at(leg.hip).y - ankle.y) / length, 0.05, 0.3);
    return {
      ankle: ankle.multiplyScalar(scale),
      toes: toes.multiplyScalar(scale),
      lift: lift * scale,
      low: 1 - MathUtils.smoothstep(lift, groundBand, 4 * groundBand),
      underBody,
      onToes: MathUtils.smoothstep(ankleLift - toesLift, -groundBand / 2, 0),
    };
  });
}

/**
 * How far the target's planted feet go, for each unit that the source's do. Where the ground goes by under a gait that
 * stays in place, the target's legs take strides of their own length. `way` is in legs a second.
 */
function paceOf(paths: readonly FootPath[], way: Vector3, loops: boolean): number {
  if (way.length() < SLOWEST) return 0;
  if (!loops || way.length() < SLOWEST_GAIT) return 1;
  const [source, target] = (['source', 'target'] as const).map((figure) =>
    paths
      .flatMap((path) => path.down.slice(1).map((down, at) => (down ? stepOf(path[figure], at).dot(way) : 0)))
      .reduce((sum, distance) => sum + distance, 0),
  );
  return MathUtils.clamp(target / source || 1, 0.5, 1.5);
}

/** For each moment, how far the hips go down so that the planted feet stay in reach. */
function dipsOf(
  frames: readonly Frame[],
  offsets: Vector3[][],
  paths: readonly FootPath[],
  most: number,
  loops: boolean,
): number[] {
  const needs = frames.map(({ target, hips, reaches }, at) => {
    const lacking = hips.map(
      (hip, side) => hip.distanceTo(offsets[side][at].clone().add(target[side].ankle)) - reaches[side],
    );
    return MathUtils.clamp(Math.max(...lacking.filter((_, side) => paths[side].down[at])), 0, most);
  });
  const [span, last] = [DIP_TIME * STEPS_A_SECOND, frames.length - 1];
  return needs.map((_, at) => {
    let dip = 0;
    for (let off = -span; off <= span; off++) {
      const need = needs[loops ? MathUtils.euclideanModulo(at + off, last) : at + off] ?? 0;
      dip = Math.max(dip, need * (1 - MathUtils.smoothstep(Math.abs(off), 0, span)));
    }
    return dip;
  });
}

/** Keeps the target's feet as the source's are, as a `PoseTransfer` poses it. */
export class Contacts {
  private readonly limbs: readonly Limb[];
  private readonly reaches: readonly LegReach[];
  private readonly goal = Object.assign(new Goal(), { weight: 1 });

  /** The target is in its neutral pose. */
  constructor(private readonly transfer: PoseTransfer) {
    const { figure, sides, groundBand } = transfer.to;
    const { skeleton, pose, bones } = figure;
    const standardized = new Skeleton(
      skeleton.names,
      skeleton.parents,
      skeleton.isBone,
      pose.local.slice(),
      () => bones,
    );
    standardized.rest.setRoot(pose.matrixOf(0));
    const facing = figure.swing(bones.hips, new Quaternion());
    const [left, up, forward] = [0, 1, 2].map((axis) => new Vector3().setComponent(axis, 1).applyQuaternion(facing));
    this.limbs = sides.map(({ ankle }) => limbEndingIn(standardized, ankle, { left, up, forward }) as Limb);
    this.reaches = sides.map((leg) => Object.assign(new LegReach(leg), { mostRise: 2 * groundBand }));
  }

  /** Looks through a clip, and gives what poses the target at any time of it. See `PoseTransfer.follow` for the rest. */
  plan(player: ClipPlayer, duration: number, floor: number, lift: number): (time: number) => void {
    const { transfer } = this;
    const { from, to } = transfer;
    const follow = (time: number, dip = 0): void => {
      player.seek(time);
      transfer.follow(floor, lift - dip);
    };
    const steps = Math.max(1, Math.min(Math.ceil(duration * STEPS_A_SECOND), MOST_STEPS));
    const frames = Array.from({ length: steps + 1 }, (_, step) => {
      follow((duration * step) / steps);
      return this.frameNow(floor);
    });
    const stance = { ...from, ankleHeight: from.ankleHeight + floor, toesHeight: from.toesHeight + floor };
    const { contacts, velocity } = findFootfalls(stance, duration, (time) => player.seek(time));
    const paths = contacts.map((times, side) => ({
      source: frames.map(({ source }) => source[side]),
      target: frames.map(({ target }) => target[side]),
      down: frames.map((_, step) => times[Math.min(Math.floor((step / steps) * times.length), times.length - 1)] > 0),
    }));
    const spanOf = ([left, right]: FootSample[]): Vector3 => left.ankle.clone().sub(right.ankle);
    const loops = (['source', 'target'] as const).every(
      (figure) => spanOf(frames[0][figure]).distanceTo(spanOf(frames[steps][figure])) < LOOP_GAP * to.length,
    );
    const offsetsAt = (pace: number): Vector3[][] =>
      paths.map((path) => offsetsOf(path, pace, loops).map((offset) => offset.clampLength(0, MOST_OFFSET * to.length)));
    const deep = floor * transfer.scale - DEEP * to.length;
    const goesDeep = frames.some(({ source }) => source.every(({ ankle, toes }) => Math.min(ankle.y, toes.y) < deep));
    /** How far a foot must rise to be clear of the floor. One that lies on its side may be lower than it stands. */
    const sinkOf = ({ source, target, upright }: Frame, side: number): number => {
      const lowest = goesDeep ? -Infinity : -(1 - upright) * Math.min(to.ankleHeight, 2 * to.groundBand);
      return MathUtils.clamp(source[side].lift, lowest, to.groundBand) - target[side].lift;
    };
    const isNear = (list: Vector3[], side: number): boolean =>
      frames.every((frame, at) => Math.max(list[at].length(), sinkOf(frame, side)) < NEAR_ENOUGH * to.length);
    if (offsetsAt(1).every(isNear)) return follow;

    const offsets = offsetsAt(paceOf(paths, velocity.divideScalar(from.length), loops));
    const dips = dipsOf(frames, offsets, paths, Math.min(MOST_DIP * to.height, MOST_LIFT * to.stature + lift), loops);
    return (time) => {
      const place = Math.min(time / duration || 0, 1) * steps;
      const step = Math.min(Math.floor(place), steps - 1);
      const dip = MathUtils.lerp(dips[step], dips[step + 1], place - step);
      follow(time, dip);
      const frame = this.frameNow(floor);
      for (const [side, list] of offsets.entries()) {
        const offset = list[step].clone().lerp(list[step + 1], place - step);
        this.moveFoot(side, offset.setY(Math.max(offset.y + dip, sinkOf(frame, side))).add(frame.target[side].ankle));
      }
    };
  }

  private frameNow(floor: number): Frame {
    const { from, to, scale } = this.transfer;
    for (const reach of this.reaches) reach.measure(to.figure.pose);
    return {
      source: feetOf(from, floor, scale),
      target: feetOf(to, to.home.y, 1),
      hips: to.sides.map(({ hip }) => to.figure.at(hip)),
      reaches: this.reaches.map(({ freeLength: easy, extraLength: room }) => easy + room / 4),
      upright: uprightness(from, floor),
    };
  }

  private moveFoot(side: number, place: Vector3): void {
    const { figure, sides } = this.transfer.to;
    const turn = figure.pose.getWorldQuaternion(sides[side].ankle, new Quaternion());
    this.reaches[side].limit(figure.pose, this.goal.target.copy(place));
    this.limbs[side].solve(figure.pose, this.goal);
    figure.pose.setWorldQuaternion(sides[side].ankle, turn);
  }
}
