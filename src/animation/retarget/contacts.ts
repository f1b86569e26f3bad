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
import type { PoseTransfer } from './pose-transfer.js';

const STEPS_A_SECOND = 60;
const MOST_STEPS = 50_000;
/** In legs. Feet that never stray further than this from the source's are left alone. */
const NEAR_ENOUGH = 0.006;
/** In legs. A source whose feet go this far under its floor means it, as on the way down a stair. */
const DEEP = 0.1;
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
  { figure, sides, ankleHeight, toesHeight, groundBand }: Footing,
  floor: number,
  scale: number,
): FootSample[] {
  return sides.map((leg) => {
    const [ankle, toes] = [figure.at(leg.ankle), figure.at(leg.toes)];
    const [ankleLift, toesLift] = [ankle.y - floor - ankleHeight, toes.y - floor - toesHeight];
    return {
      ankle: ankle.multiplyScalar(scale),
      toes: toes.multiplyScalar(scale),
      lift: Math.min(ankleLift, toesLift) * scale,
      onToes: MathUtils.smoothstep(ankleLift - toesLift, -groundBand / 2, 0),
    };
  });
}

/** Where the ground goes by under a clip that stays in place, the target's legs take strides of their own length. */
function paceOf(paths: readonly FootPath[], way: Vector3): number {
  const [source, target] = (['source', 'target'] as const).map((figure) =>
    paths
      .flatMap((path) => path.down.slice(1).map((down, at) => (down ? stepOf(path[figure], at).dot(way) : 0)))
      .reduce((sum, distance) => sum + distance, 0),
  );
  return target / source || 0;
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
    const staged = new Skeleton(skeleton.names, skeleton.parents, skeleton.isBone, pose.local.slice(), () => bones);
    staged.rest.setRoot(pose.matrixOf(0));
    const facing = figure.swing(bones.hips, new Quaternion());
    const [left, up, forward] = [0, 1, 2].map((axis) => new Vector3().setComponent(axis, 1).applyQuaternion(facing));
    this.limbs = sides.map(({ ankle }) => limbEndingIn(staged, ankle, { left, up, forward }) as Limb);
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
    const spanOf = ({ source: [left, right] }: Frame): Vector3 => left.ankle.clone().sub(right.ankle);
    const loops = spanOf(frames[0]).distanceTo(spanOf(frames[steps])) < 0.05 * to.length;
    const offsetsAt = (pace: number): Vector3[][] =>
      paths.map((path) => offsetsOf(path, pace, loops).map((offset, at) => offset.multiplyScalar(frames[at].upright)));
    if (this.areAlike(frames, offsetsAt(1))) return follow;

    const offsets = offsetsAt(velocity.length() < SLOWEST * from.length ? 0 : paceOf(paths, velocity));
    const dips = dipsOf(frames, offsets, paths, MOST_DIP * to.height, loops);
    const goesDeep = frames.some(({ source, upright }) =>
      source.some((foot) => upright * foot.lift < -DEEP * to.length),
    );
    return (time) => {
      const place = Math.min(time / duration || 0, 1) * steps;
      const step = Math.min(Math.floor(place), steps - 1);
      const dip = MathUtils.lerp(dips[step], dips[step + 1], place - step);
      follow(time, dip);
      const { source, target, upright } = this.frameNow(floor);
      // A body that lies down has its feet on their sides, lower than they stand.
      const lying = (1 - upright) * Math.max(to.ankleHeight, to.toesHeight);
      for (const [side, list] of offsets.entries()) {
        const offset = list[step].clone().lerp(list[step + 1], place - step);
        const least = MathUtils.clamp(source[side].lift, goesDeep ? -Infinity : 0, to.groundBand) - lying;
        this.moveFoot(side, offset.setY(Math.max(offset.y + dip, least - target[side].lift)).add(target[side].ankle));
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
      reaches: this.reaches.map(({ easy, room }) => easy + room / 4),
      upright: uprightness(from, floor),
    };
  }

  /** Whether the target's feet do all that the source's do as it is, given the offsets that would make them. */
  private areAlike(frames: readonly Frame[], offsets: Vector3[][]): boolean {
    return frames.every(({ source, target, upright }, at) =>
      offsets.every((list, side) => {
        const sunk = upright * (Math.min(0, source[side].lift) - target[side].lift);
        return Math.max(list[at].length(), sunk) < NEAR_ENOUGH * this.transfer.to.length;
      }),
    );
  }

  private moveFoot(side: number, place: Vector3): void {
    const { figure, sides } = this.transfer.to;
    const turn = figure.pose.getWorldQuaternion(sides[side].ankle, new Quaternion());
    this.reaches[side].limit(figure.pose, this.goal.target.copy(place));
    this.limbs[side].solve(figure.pose, this.goal);
    figure.pose.setWorldQuaternion(sides[side].ankle, turn);
  }
}
