// What a clip's feet do: when each is down, and how fast the ground goes by under it.
import { Vector3 } from 'three';
import type { Stance } from '../skeleton/legs.js';
import type { SkeletonPose } from '../skeleton/pose.js';

/** Seconds. No foot is said to be further than this from its next or last change. */
export const LONGEST_CONTACT = 0.5;

/** In legs a second. Ground that goes by more slowly than this stands still. */
export const SLOWEST = 0.1;

const SAMPLES_A_SECOND = 120;
const MOST_SAMPLES = 100_000;
const HIP_SAMPLES = 12;
/** Seconds. A contact or a lift that is shorter than this is noise. */
const SHORTEST = 0.04;
/** In legs a second. A foot that slips faster than this, and than this share of the ground's speed, is not planted. */
const SLIP = 0.35;
const SLIP_SHARE = 0.7;

/** One foot in one step of a clip. */
interface Sample {
  /** Of its lower joint, over that joint's standing height. */
  readonly height: number;
  /** Of that joint, along the floor. */
  readonly velocity: Vector3;
}

/** A clip's footfalls on one skeleton. */
export interface Footfalls {
  /** The body's velocity over the ground, in the model's space: the opposite of a planted foot's. */
  readonly velocity: Vector3;
  /** The mean way from the right hip to the left. */
  readonly across: Vector3;
  /**
   * For each foot, at even steps through the clip: the seconds to the nearest landing or lifting, which are positive
   * while it is down. Unlike a flag, these blend: two clips' mean lands between their landings.
   */
  readonly contacts: readonly Float32Array[];
}

/** The stretches in which a looped list of flags is set, each as its start and its length. */
export function runsOf(flags: readonly boolean[]): [start: number, length: number][] {
  const count = flags.length;
  if (!flags.includes(false)) return [[0, count]];
  const runs: [number, number][] = [];
  for (let start = 0; start < count; start++) {
    if (!flags[start] || flags.at(start - 1)) continue;
    let length = 1;
    while (flags[(start + length) % count]) length++;
    runs.push([start, length]);
  }
  return runs;
}

function sampleFeet(legs: Stance, duration: number, poseAt: (time: number) => SkeletonPose): Sample[][] {
  const steps = Math.max(1, Math.min(Math.ceil(duration * SAMPLES_A_SECOND), MOST_SAMPLES));
  const joints = legs.sides.flatMap(({ ankle, toes }) => [ankle, toes]);
  const places = Array.from({ length: steps + 1 }, (_, step) => {
    const pose = poseAt((duration * step) / steps);
    return joints.map((joint) => pose.getWorldPosition(joint, new Vector3()));
  });
  return legs.sides.map((_, side) =>
    places.slice(1).map((after, step) => {
      const [ankle, toes] = [legs.ankleHeight, legs.toesHeight].map((standing, part) => {
        const [from, to] = [places[step][2 * side + part], after[2 * side + part]];
        const velocity = to.clone().sub(from).projectOnPlane(legs.up);
        return {
          height: (from.dot(legs.up) + to.dot(legs.up)) / 2 - standing,
          velocity: velocity.multiplyScalar(steps / duration || 0).clampLength(0, 1e9),
        };
      });
      return ankle.height < toes.height ? ankle : toes;
    }),
  );
}

function meanAcross({ sides }: Stance, duration: number, poseAt: (time: number) => SkeletonPose): Vector3 {
  const sum = new Vector3();
  for (let i = 0; i < HIP_SAMPLES; i++) {
    const pose = poseAt((duration * i) / HIP_SAMPLES);
    const [left, right] = sides.map(({ hip }) => pose.getWorldPosition(hip, new Vector3()));
    sum.add(left.sub(right));
  }
  return sum.normalize();
}

function medianOf(samples: readonly Sample[]): Vector3 {
  const middle = (axis: 'x' | 'y' | 'z'): number =>
    samples.map(({ velocity }) => velocity[axis]).sort((a, b) => a - b)[samples.length >> 1] ?? 0;
  return new Vector3(middle('x'), middle('y'), middle('z'));
}

/** Closes the brief lifts of a foot, and then drops its brief contacts. */
function withoutNoise(down: boolean[], shortest: number): boolean[] {
  for (const value of [false, true]) {
    for (const [start, length] of runsOf(down.map((each) => each === value))) {
      if (length < shortest && length < down.length)
        for (let i = 0; i < length; i++) down[(start + i) % down.length] = !value;
    }
  }
  return down;
}

function signedTimes(down: readonly boolean[], step: number): Float32Array {
  const times = new Float32Array(down.length);
  for (const value of [false, true]) {
    for (const [start, length] of runsOf(down.map((each) => each === value))) {
      for (let i = 0; i < length; i++) {
        const seconds = length === down.length ? Infinity : Math.min(i + 0.5, length - i - 0.5) * step;
        times[(start + i) % down.length] = Math.min(seconds, LONGEST_CONTACT) * (value ? 1 : -1);
      }
    }
  }
  return times;
}

/**
 * Finds a clip's footfalls. A foot is down while it is low and goes with the ground: height alone does not tell, as a
 * swinging toe can dip lower than a planted one.
 */
export function findFootfalls(legs: Stance, duration: number, poseAt: (time: number) => SkeletonPose): Footfalls {
  const feet = sampleFeet(legs, duration, poseAt);
  // Clips often stand a little above the floor, and one foot higher than the other.
  const lows = feet.map((samples) => {
    const lowest = samples.reduce((least, { height }) => Math.min(least, height), Infinity);
    const limit = Math.max(0, Math.min(lowest, 2 * legs.groundBand)) + legs.groundBand;
    return samples.map(({ height }) => height < limit);
  });
  // Of two low feet, the lower is the likelier to bear the weight.
  const bearing = feet.flatMap((samples, side) =>
    samples.filter(({ height }, i) => lows[side][i] && (!lows[1 - side][i] || height <= feet[1 - side][i].height)),
  );
  const ground = medianOf(bearing);
  const limit = Math.max(SLIP * legs.length, SLIP_SHARE * ground.length());
  const isPlanted = ({ velocity }: Sample): boolean => {
    const slip = velocity.clone().sub(ground);
    // Few clips keep an even pace. A foot that goes back faster than the ground is still pushing on it.
    if (ground.length() > SLIP * legs.length && slip.dot(ground) > 0) slip.projectOnPlane(ground);
    return slip.length() < limit;
  };
  const step = duration / feet[0].length;
  const down = feet.map((samples, side) =>
    withoutNoise(
      samples.map((sample, i) => lows[side][i] && isPlanted(sample)),
      SHORTEST / step,
    ),
  );
  const planted = feet.flatMap((samples, side) => samples.filter((_, i) => down[side][i]));
  const velocity = planted.reduce(
    (sum, each) => sum.addScaledVector(each.velocity, -1 / planted.length),
    new Vector3(),
  );
  const contacts = down.map((flags) => signedTimes(flags, step));
  return { velocity, contacts, across: meanAcross(legs, duration, poseAt) };
}
